"""The part of LOCALDOST_HOME that a backup holds. Mirrors and caches are made again when needed."""

import os
from collections.abc import Iterator
from pathlib import Path

from localdost.base.paths import home
from reviews.engine.errors import InputError

FOLDERS = ("keys", "demo-shop")
DEMO_MARKER = "demo-offered"


def saved_files() -> Iterator[str]:
    """Names under LOCALDOST_HOME. A link within one of the folders is neither followed nor listed."""
    if os.path.exists(home(DEMO_MARKER)):
        yield DEMO_MARKER
    for top in FOLDERS:
        for folder, _, names in os.walk(home(top)):
            for path in (Path(folder, name) for name in sorted(names)):
                if path.is_file() and not path.is_symlink():
                    yield str(path.relative_to(home()))


def place_of(name: str) -> Path:
    """Where a file from a backup belongs. Refuses a name that leads anywhere else, also through a link."""
    top, *rest = name.split("/")
    if ((top in FOLDERS and rest) or name == DEMO_MARKER) and is_plain(name):
        place = Path(os.path.realpath(home(top)), *rest)
        if place.resolve() == place:
            return place
    raise never_saved(name)


def is_plain(name: str) -> bool:
    return not {"", ".", ".."}.intersection(name.split("/"))


def never_saved(name: str) -> InputError:
    return InputError(f"This backup holds {name[:200]!r}, which localdost never saves. Nothing was changed.")
