"""Where a watch's commits come from: a folder or a git URL, its token, and the base branch."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import IntegrityError, transaction

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.features.runs.repositories import open_folder
from reviews.features.watches.polling import poll
from reviews.jobs.polls import queue_poll
from reviews.repos.branches import list_branches
from reviews.repos.commits import has_commit
from reviews.repos.git import Git
from reviews.repos.mirror import check_access, is_url, move_mirror, remove_mirror, split_credentials
from watches.locations import identity, watch_of
from watches.models import Watch

MAX_LOCATION_LENGTH = 1000
MAX_TOKEN_LENGTH = 4000
MAX_BRANCH_LENGTH = 300
TIPS_COMPARED = 20
ANY_USER = "x-access-token"  # most servers look only at the token
FIELDS = ["source", "location", "credentials", "base_branch"]


def locate(watch: Watch, location: str, token: str | None = None) -> None:
    """Tests the address and sets it, unsaved. No message repeats a URL before its credentials are out."""
    before = watch.location
    if location.startswith(("/", "~")):
        _locate_folder(watch, location, token)
    else:
        _locate_remote(watch, location, token)
    is_elsewhere = not before or identity(watch.location) != identity(before)
    if is_elsewhere and (other := watch_of(watch.location)):
        raise InputError(f"This repository is watched already, as {other.name}. Open it under Watches.")


@contextmanager
def refusing_duplicates() -> Iterator[None]:
    """For two requests that found the same address free."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise InputError("This repository is watched already. Open it under Watches.") from None


def poll_now(watch: Watch) -> None:
    if watch.source == Watch.Source.LOCAL:
        poll(watch)
    else:
        queue_poll(watch.pk)
    watch.refresh_from_db()


def change_source(watch: Watch, changes: Mapping[str, str], user: User) -> None:
    """Takes any of `location`, `token` and `base_branch`. The runs stay. An empty token removes it."""
    if watch.source == Watch.Source.GITHUB:
        raise InputError("A GitHub watch follows its repository, and gets its token from its connection.")
    before = {name: getattr(watch, name) for name in FIELDS}
    watch.base_branch = changes.get("base_branch", watch.base_branch)
    locate(watch, changes.get("location", watch.location), changes.get("token"))
    changed = {name: getattr(watch, name) for name in FIELDS if getattr(watch, name) != before[name]}
    if "location" in changed:
        changed["credentials"] = watch.credentials  # even one that cannot be decrypted is left behind
        if not user.is_owner:
            changed["trusted"] = False  # the owner trusted the code at the old address
    with refusing_duplicates():
        Watch.objects.filter(pk=watch.pk).update(**changed, error="", next_poll_at=None)
    if "location" in changed:
        if watch.source == Watch.Source.GIT:
            move_mirror(before["location"], watch.location)
        remove_mirror(before["location"])
    poll_now(watch)


def _locate_folder(watch: Watch, path: str, token: str | None) -> None:
    if token:
        raise InputError("A folder needs no token. Leave the token out, or give an https URL.")
    git = open_folder(os.path.realpath(os.path.expanduser(path)))
    if git.line("rev-parse", "--is-inside-git-dir") == "true":
        git = Git(git.line("rev-parse", "--absolute-git-dir"))
    list_branches(git, watch.base_branch, watch.default_branch)
    if watch.pk and git.folder != watch.location and not _shares_commits(git, watch):
        raise InputError(
            f"{git.folder} has no commit that this watch has seen. Check the path, or add it as a new watch."
        )
    watch.source, watch.location, watch.credentials = Watch.Source.LOCAL, git.folder, ""


def _shares_commits(git: Git, watch: Watch) -> bool:
    """A slip of the finger would close every open change."""
    tips = watch.branches.order_by("is_ahead", "committed_at").values_list("commit", flat=True)[
        :TIPS_COMPARED
    ]
    return not tips or any(has_commit(git, commit) for commit in tips)


def _locate_remote(watch: Watch, typed: str, token: str | None) -> None:
    url, credentials = split_credentials(re.sub(r"^\w+(?=://)", lambda scheme: scheme[0].lower(), typed))
    if not is_url(url):
        raise InputError("Give a folder's full path, or a git URL that starts with https://, ssh:// or git@.")
    if re.search(r"[?#]|^http.*@|://[^@]*:.*@", url):
        raise InputError(
            "This URL holds a password or a query that would be stored unprotected. "
            "Use an SSH key, or https://user:token@host/path with any / in the token written as %2F."
        )
    if token and not url.startswith(("http://", "https://")):
        raise InputError("Only an https URL takes a token. Leave the token out, or give that URL.")
    # A stored token goes only to the server that it was given for.
    stored = watch.credentials if _server(url) == _server(watch.location) else ""
    if token:
        credentials = _with_user(token, credentials or stored)
    elif token is None:
        credentials = credentials or stored
    check_access(url, credentials)
    watch.source, watch.location, watch.credentials = Watch.Source.GIT, url.rstrip("/"), credentials


def _server(url: str) -> list[str]:
    return url.lower().split("/")[:3]


def _with_user(token: str, earlier: str) -> str:
    """A token alone takes the place of the earlier one, which may have stood where the user does."""
    if ":" in token:
        return token
    user, _, password = earlier.partition(":")
    if earlier and not password:
        return f"{token}:"
    return f"{user or ANY_USER}:{token}"
