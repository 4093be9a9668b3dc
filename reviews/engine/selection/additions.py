"""Edits to a manifest, lockfile or settings module that leave all existing code running as it did.

A feature often adds a library or a setting. Its users are in the change, and lead to their own tests.
"""

import re
from typing import Any

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index.graph import Graph
from reviews.engine.languages.references import SETTINGS
from reviews.engine.limits import MAX_CONFIG_BYTES
from reviews.engine.needles import Needles
from reviews.engine.paths import name_of
from reviews.engine.selection.lines import edited_lines

LOCKFILES = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
LOCKFILES_OF_PYTHON = ("uv.lock", "poetry.lock", "pdm.lock")
DESCRIPTIVE = {
    *("version", "description", "keywords", "author", "authors", "contributors", "maintainers", "license"),
    *("homepage", "repository", "bugs", "funding", "urls", "classifiers", "readme"),
}
DEPENDENCY_LISTS = ("dependencies", "devDependencies", "optional-dependencies", "dependency-groups")
# Scripts that never run around a test.
IDLE_SCRIPT = r"(?:lint|format|fmt|prettier|clean|docs|release|deploy|publish|storybook)\b.*"
# Runners load these as soon as they are installed.
PLUGIN = r"(?i)pytest|jest|vitest|playwright|cypress|plugin|preset"
REQUIREMENT = r"\s*(?:#.*|--hash=.*|[\w.\[\],-]+\s*(?:[=~<>!]=?.*)?)?"
DJANGO_SETTING = (
    r"(?:ABSOLUTE|ADMINS|ALLOWED|APPEND|AUTH|AUTHENTICATION|CACHES?|CSRF|DATA|DATABASES?|DATE|DATETIME|DEBUG"
    r"|DECIMAL|DEFAULT|DISALLOWED|FILE|FIRST|FIXTURE|FORCE|FORMAT|FORMS?|IGNORABLE|INSTALLED|INTERNAL|LANGUAGES?"
    r"|LOCALE|LOGGING|LOGIN|LOGOUT|MANAGERS|MEDIA|MESSAGE|MIDDLEWARE|MIGRATION|MONTH|NUMBER|PASSWORD|PREPEND"
    r"|ROOT|SECRET|SECURE|SERVER|SESSION|SHORT|SIGNED|SIGNING|SILENCED|STATIC|STATICFILES|STORAGES|TASKS"
    r"|TEMPLATES|TEST|THOUSAND|TIME|URLIZE|USE|[AW]SGI|X|YEAR)(?:_.*)?|SITE_ID"
    r"|EMAIL_(?:BACKEND|FILE|HOST|PORT|SSL|SUBJECT|TIMEOUT|USE).*"
)
MANIFESTS = ("package.json", "pyproject.toml")
DEEP_KEY = r"(?m)^[^=\n#]{2000}"  # a TOML parser needs quadratic memory for it
NEW_SETTING = r"([A-Z][A-Z0-9_]*) = .+"


def only_adds(change: Change, changed: ChangedPath, graph: Graph) -> bool:
    name = name_of(changed.path)
    is_settings = name.endswith(".py") and bool(graph.marks(changed.path, SETTINGS))
    is_requirements = "requirements" in changed.path and name.endswith((".txt", ".in"))
    is_lockfile = name in LOCKFILES or name in LOCKFILES_OF_PYTHON
    is_manifest = name in MANIFESTS
    if changed.status != "modified" or not (is_settings or is_requirements or is_lockfile or is_manifest):
        return False
    before, after = change.base.text(changed.path), change.head.text(changed.path)
    is_read_by_code = not is_settings and any(
        not user.endswith((".txt", ".in")) for user in graph.clauses(changed.path)
    )
    if before is None or after is None or is_read_by_code:
        return False
    lost, gained = map(_code, edited_lines(change, changed))
    if is_settings:
        return not lost and _are_own_settings(gained, before, change)
    if any(re.search(PLUGIN, line) for line in gained):
        return False
    if is_manifest:
        return _manifest_only_adds(name, before, after)
    if is_requirements:
        return not lost and _are_new_requirements(gained, before)
    # A lockfile alone can move a package to another version by gaining lines; with a manifest, that says why.
    with_manifest = any(name_of(other.path) in MANIFESTS for other in change.paths)
    return with_manifest and all(line.startswith("content-hash") for line in lost)


def _code(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip()[:1] not in ("", "#")]


def _manifest_only_adds(name: str, *sides: str) -> bool:
    """False for one that cannot be read."""
    if any(len(text) > MAX_CONFIG_BYTES for text in sides):
        return False
    if name == "package.json":
        from json import loads
    elif any(re.search(DEEP_KEY, text) for text in sides):
        return False
    else:
        from tomllib import loads  # type: ignore[assignment]
    try:
        old, new = map(loads, sides)
        return isinstance(old, dict) and isinstance(new, dict) and _is_same_but_for_additions(old, new)
    except (ValueError, RecursionError):
        return False


def _is_same_but_for_additions(old: dict[str, Any], new: dict[str, Any]) -> bool:
    for key in (old.keys() | new.keys()) - DESCRIPTIVE:
        was, now = old.get(key), new.get(key)
        if was == now:
            continue
        if key in DEPENDENCY_LISTS:
            is_same = _has_all(now, was)
        elif not (isinstance(was, dict) and isinstance(now, dict)):
            is_same = False
        elif key == "scripts":
            edited = (name for name in was if was[name] != now.get(name))
            hooks = (name for name in now.keys() - was if name.startswith(("pre", "post", "install")))
            is_same = all(re.fullmatch(IDLE_SCRIPT, name) for name in (*edited, *hooks))
        else:
            is_same = key in ("project", "tool", "poetry") and _is_same_but_for_additions(was, now)
        if not is_same:
            return False
    return True


def _has_all(now: Any, was: Any) -> bool:
    if isinstance(was, dict) and isinstance(now, dict):
        return all(_has_all(now.get(name), entry) for name, entry in was.items())
    if isinstance(was, list) and isinstance(now, list):
        return set(map(repr, was)) <= set(map(repr, now))
    return was is None or bool(was == now)


def _are_new_requirements(lines: list[str], before: str) -> bool:
    names = [name for line in lines for name in re.findall(r"^\w[\w.-]*", line)]
    known = set(re.findall(r"(?m)^\w[\w.-]*", before.lower()))
    is_plain = all(re.fullmatch(REQUIREMENT, line) for line in lines)
    return is_plain and known.isdisjoint(map(str.lower, names))


def _are_own_settings(lines: list[str], before: str, change: Change) -> bool:
    """Each is new, unknown to Django, and read by changed files alone."""
    settings = [re.fullmatch(NEW_SETTING, line) for line in lines]
    names = [setting[1] for setting in settings if setting and not re.fullmatch(DJANGO_SETTING, setting[1])]
    needles = Needles(names)
    if not lines or len(names) < len(lines) or needles.found_in(before):
        return False
    changed = {edit.path for edit in change.paths}
    texts = change.head.texts(path for path in change.head.files if path.endswith(".py"))
    naming = [path for path, text in texts.items() if needles.found_in(text)]
    read = {name for path in naming for name in re.findall(r"settings\.(\w+)", texts[path])}
    return changed.issuperset(naming) and read.issuperset(names)
