"""A watch's test settings: reading and saving what an admin types, and the suites to choose from."""

import json
import re
from collections.abc import Mapping
from typing import Any

from django.core.cache import cache
from django.db import transaction

from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.config.location import config_path
from reviews.engine.errors import InputError
from reviews.features.runs.repositories import repository
from reviews.repos.ranges import change_between
from reviews.runner.suites import Suites
from watches.models import Watch

MODES = [("run", "Run here"), ("ci", "Read from CI"), ("off", "Off")]
MAX_HOSTS_LENGTH = 10_000
MAX_VARIABLES_LENGTH = 64_000
VARIABLE = re.compile(
    r"""(?:export[ \t]+)?(?P<name>[A-Za-z_]\w*)[ \t]*=[ \t]*"""
    r"""(?:(?P<quote>["'])(?P<quoted>.*?)(?P=quote)[ \t]*(?:\#[^\n]*)?|(?!["' \t])(?P<bare>[^\n]*))$""",
    re.ASCII | re.DOTALL | re.MULTILINE,
)
SKIPPED = re.compile(r"(?:\s+|#[^\n]*)*")
HOST = re.compile(r"[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?(?::(\d{1,5}))?", re.ASCII)


def parse_variables(text: str) -> dict[str, str]:
    """NAME=value lines, as in a .env file. No error repeats a value."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if "\0" in text:
        raise InputError("The text holds a null character, which no variable can. Save it as UTF-8.")
    variables, position = {}, 0
    while (skipped := SKIPPED.match(text, position)) and skipped.end() < len(text):
        if not (found := VARIABLE.match(text, skipped.end())):
            line = text.count("\n", 0, skipped.end()) + 1
            raise InputError(f"Line {line} is not NAME=value. Put a value of several lines in quotes.")
        bare = re.split(r"(?<=[ \t])#", found["bare"] or "")[0].strip()
        variables[found["name"]] = found["quoted"] or bare
        position = found.end()
    return variables


def change_variables(watch: Watch, changes: Mapping[str, str | None]) -> None:
    """Does not save. With nothing to change, values that cannot be decrypted are kept."""
    if changes:
        merged = {**watch.variables, **changes}
        document = json.dumps({name: value for name, value in merged.items() if value is not None})
        if len(document) > MAX_VARIABLES_LENGTH:
            raise InputError(
                f"The variables are over {MAX_VARIABLES_LENGTH:,} characters in all. Remove some."
            )
        watch.test_variables = document


@transaction.atomic
def save_settings(
    watch: Watch,
    changes: Mapping[str, Any],
    variables: Mapping[str, str | None] | None = None,
    modes: Mapping[str, str] | None = None,
) -> None:
    """Variables and suites that are not named stay as they are stored now. None removes a variable."""
    watch.refresh_from_db(from_queryset=Watch.objects.select_for_update(no_key=True))
    for name, value in changes.items():
        setattr(watch, name, value)
    change_variables(watch, variables or {})
    chosen = {**watch.suite_modes, **(modes or {})}
    watch.suite_modes = {suite: mode for suite, mode in chosen.items() if mode != "run"}  # the default
    watch.save(update_fields=[*changes, "suite_modes", "test_variables"])


def parse_hosts(text: str) -> list[str]:
    hosts = text.removeprefix("\ufeff").lower().replace(",", " ").split()
    for number, host in enumerate(hosts, 1):
        found = HOST.fullmatch(host)
        if not found or not 0 < int(found[1] or 1) < 65536:
            raise InputError(f"Entry {number} is not a host. Write npm.example.com or npm.example.com:8443.")
    return list(dict.fromkeys(hosts))


def suite_names(watch: Watch) -> list[str]:
    """Those of the default branch and any that has a mode. Raises InputError if the branch cannot be read."""
    commit = _default_commit(watch)
    found = commit and cache.get_or_set(f"suites:{commit}", lambda: _suites_in(_tree(watch, commit)), 3600)
    return list(dict.fromkeys([*(found or ()), *watch.suite_modes]))


def _suites_in(base: Change) -> list[str]:
    return list(Suites(base.head, load_config(base).suites).by_name)


def current_config(watch: Watch) -> str:
    """The default branch's review.yml, as a start for a trial."""
    base = _tree(watch, commit) if (commit := _default_commit(watch)) else None
    path = config_path(base.head.files) if base else None
    return (base.head.text(path) or "") if base and path else ""


def _tree(watch: Watch, commit: str) -> Change:
    return change_between(repository(watch), commit, commit)


def _default_commit(watch: Watch) -> str | None:
    """As last fetched. A GitHub watch holds only the commits of its runs."""
    tip = watch.branches.filter(name=watch.default_branch).values_list("commit", flat=True).first()
    reviewed = watch.runs.filter(stored_review__isnull=False).exclude(subject__key__startswith="range:")
    return tip or reviewed.order_by("-id").values_list("base_commit", flat=True).first()
