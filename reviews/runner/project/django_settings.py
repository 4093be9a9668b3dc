"""Chooses Django's settings where neither `manage.py` nor the test command does."""

import re

from reviews.engine.change import Snapshot
from reviews.engine.paths import as_folder
from reviews.runner.manifests import join
from reviews.runner.project.files import read_dotenv, read_text, relative

VARIABLE = "DJANGO_SETTINGS_MODULE"
PURPOSES = ("test", "tests", "testing", "ci", "dev", "development", "local", "")  # the fittest first
MODULE = re.compile(r"(?:\w+/){0,3}(?:(\w+)_settings|settings(?:[_/](\w+))?)\.py")


def settings_variable(snapshot: Snapshot, folder: str, command: str) -> dict[str, str]:
    script = read_text(snapshot, join(folder, "manage.py"))
    is_chosen = re.search(rf"{VARIABLE}|\bsettings\b", script) or "--settings" in command
    if not script or is_chosen or VARIABLE in read_dotenv(snapshot, join(folder, ".env")):
        return {}
    paths = (relative(path, folder) for path in snapshot.under(as_folder(folder)) if "settings" in path)
    found = [
        (PURPOSES.index(purpose), match[0].count("/"), match[0])
        for match in filter(None, map(MODULE.fullmatch, paths))
        if (purpose := match[1] or match[2] or "") in PURPOSES
    ]
    return {VARIABLE: min(found)[2].removesuffix(".py").replace("/", ".")} if found else {}
