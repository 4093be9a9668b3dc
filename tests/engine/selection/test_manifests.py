import json

import pytest

from reviews.engine.selection.affected import find_affected

MANIFEST = {"version": "1.0.0", "scripts": {"test": "jest", "lint": "eslint"}, "dependencies": {"zod": "3"}}
LOCK = 'zod@3:\n  version "3.0.0"\n'
PYPROJECT = '[project]\nversion = "1"\ndependencies = ["django"]\n'
SETTINGS = "INSTALLED_APPS = []\n"
FILES = {
    "package.json": json.dumps(MANIFEST, indent=2),
    "yarn.lock": LOCK,
    "cart.js": "export const total = 1",
    "cart.test.js": "import './cart'",
    "other.test.js": "",
    "pyproject.toml": PYPROJECT,
    "requirements.txt": "django==5.1\n",
    "shop/settings.py": SETTINGS,
    "shop/tax.py": "RATE = 1",
    "shop/mail.py": "SENDER = getattr(settings, 'SENDER', '')",
    "tests/test_tax.py": "import shop.tax\ndef test_it(): pass",
    "tests/test_other.py": "def test_it(): pass",
}
CODE = {
    "cart.js": "export const total = 2",
    "shop/tax.py": "RATE = settings.VAT, settings.TIME_ZONE, settings.SENDER",
}


def manifest(**keys):
    return {"package.json": json.dumps(MANIFEST | keys, indent=2)}


NEW_LIBRARY = manifest(dependencies={"zod": "3", "ms": "2"})
ADDITIONS = {
    "a version": manifest(version="1.1.0"),
    "a lint script": manifest(scripts={"test": "jest", "lint": "biome"}),
    "a new library": NEW_LIBRARY | {"yarn.lock": f'ms@2:\n  version "2.0.0"\n{LOCK}'},
    "a new Python library": {"pyproject.toml": PYPROJECT.replace('"]', '", "httpx"]').replace('"1"', '"2"')},
    "a new requirement": {"requirements.txt": "# pinned\ndjango==5.1\nhttpx==1\n"},
    "a setting of the project's own": {"shop/settings.py": f"{SETTINGS}VAT = 20\n"},
}
FAR_REACHING = {
    "the test script": manifest(scripts={"test": "jest --ci", "lint": "eslint"}),
    "a new hook": manifest(scripts=MANIFEST["scripts"] | {"pretest": "make"}),
    "an upgrade": manifest(dependencies={"zod": "4"}),
    "a dropped library": manifest(dependencies={}),
    "the runner's settings": manifest(jest={"testEnvironment": "jsdom"}),
    "a broken manifest": {"package.json": "{"},
    "an upgrade beside a new library": NEW_LIBRARY | {"yarn.lock": LOCK.replace("3.0.0", "3.1.0")},
    "a lockfile without its manifest": {"yarn.lock": f'{LOCK}ms@2:\n  version "2.0.0"\n'},
    "a runner's plugin": {"requirements.txt": "django==5.1\npytest-randomly\n"},
    "an upgraded requirement": {"requirements.txt": "django==5.2\n"},
    "a tool's settings": {"pyproject.toml": f"{PYPROJECT}[tool.coverage]\nbranch = true\n"},
    "a setting of Django's": {"shop/settings.py": f"{SETTINGS}TIME_ZONE = 'UTC'\n"},
    "a setting that only a library reads": {"shop/settings.py": f"{SETTINGS}CORS_ALLOW_ALL = True\n"},
    "a setting that unchanged code reads": {"shop/settings.py": f"{SETTINGS}SENDER = 'a'\n"},
}


@pytest.fixture
def unrelated_tests(repo, facts):
    return lambda edit: [
        t.path for t in find_affected(repo.change(FILES, edit), facts).tests if "other" in t.path
    ]


@pytest.mark.parametrize("name", FAR_REACHING)
def test_an_edit_beside_code_selects_the_suite(unrelated_tests, name):
    assert unrelated_tests(FAR_REACHING[name] | CODE)


@pytest.mark.parametrize("name", ADDITIONS)
def test_an_addition_selects_the_suite(unrelated_tests, name):
    assert unrelated_tests(ADDITIONS[name])
