"""Where the owner's settings are. Apart from file.py, so that finding none costs no imports."""

from collections.abc import Iterable

FOLDER = ".localdost/"
CONFIG_PATHS = (f"{FOLDER}review.yml", f"{FOLDER}review.yaml")


def settings_files(files: Iterable[str]) -> dict[str, str]:
    """Each by its path in lower case, since Windows and macOS show no fault in `.LocalDost/Review.yml`.

    Of two spellings, the one in lower case counts.
    """
    found = [path for path in files if path[0] == "." and path.lower().startswith(FOLDER)]
    return {path.lower(): path for path in sorted(found)}


def config_path(files: Iterable[str]) -> str | None:
    found = settings_files(files)
    return next((found[path] for path in CONFIG_PATHS if path in found), None)
