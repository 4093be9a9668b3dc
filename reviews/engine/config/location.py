"""Where the owner's settings are. Apart from file.py, so that finding none costs no imports."""

from collections.abc import Container

CONFIG_PATHS = (".localdost/review.yml", ".localdost/review.yaml")


def config_path(files: Container[str]) -> str | None:
    return next((path for path in CONFIG_PATHS if path in files), None)
