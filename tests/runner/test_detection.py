import json

import pytest

from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.reading import parse_settings
from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.runner.detect import SuiteFinder
from reviews.runner.propose import propose_config
from reviews.runner.sample_env import env_samples
from reviews.runner.suites import Suites
from reviews.runner.toolchain import image_for, satisfies, wanted_version

MONOREPO = {
    "package.json": '{"workspaces": ["apps/*"], "devDependencies": {"vitest": "3"}}',
    "apps/web/package.json": '{"scripts": {"test": "TZ=UTC vitest -c unit.ts", "e2e": "playwright test"}}',
    "apps/web/src/a.test.ts": "it('a', () => {})",
    "apps/web/e2e/a.spec.ts": "import { test } from './fixtures'",
    "apps/web/cypress/a.cy.ts": "cy.visit('/')",
    "apps/old/jest.config.js": "",
    "apps/old/a.test.js": "it('a', () => {})",
    "site/manage.py": "",
    "site/cart/tests.py": "from django.test import TestCase",
    "api/pyproject.toml": "[tool.pytest.ini_options]",
    "api/tests/test_a.py": "def test_a(): pass",
}
WORKFLOW = """
on: push
env: {DEBUG: true}
jobs:
  test:
    defaults: {run: {working-directory: apps/web}}
    services:
      db: {image: "postgres:16"}
      search: {image: elasticsearch}
    env:
      DB: postgres://app:hunter2@localhost/app
      STRIPE_KEY: ${{ secrets.STRIPE_KEY }}
    steps:
      - run: npm ci
      - run: |
          npm run build
          npx prisma migrate deploy
      - run: npm run e2e
"""


def config(text):
    return parse_settings(ReviewConfig, text, "review.yml")


def test_each_package_gets_its_own_suite(repo):
    finder = SuiteFinder(repo.change(MONOREPO, {}).head)
    tests = [path for path in MONOREPO if "/a." in path or "test" in path]
    assert {path: suite and suite.name for path, suite in finder.assign(tests).items()} == {
        "apps/web/src/a.test.ts": "apps/web/vitest",
        "apps/web/e2e/a.spec.ts": "apps/web/playwright",
        "apps/web/cypress/a.cy.ts": None,
        "apps/old/a.test.js": "apps/old/jest",
        "site/cart/tests.py": "site/django",
        "api/tests/test_a.py": "api/pytest",
    }
    unit = finder.assign(["apps/web/src/not-written-yet.test.ts"]).popitem()[1]
    assert (unit.env, unit.config) == ({"TZ": "UTC"}, "unit.ts")


def test_a_declared_suite_replaces_the_detected_one(repo):
    head = repo.change(MONOREPO, {}).head
    declared = config("suites: [{name: shop, folder: site}, {name: ui, framework: playwright}]").suites
    suites = {suite.name: suite.framework for suite in SuiteFinder(head, declared).all()}
    assert (suites["shop"], suites["ui"]) == ("django", "playwright")
    assert suites.keys().isdisjoint({"site/django", "apps/web/playwright"})
    with pytest.raises(InputError, match="give the suite 'web' a `framework`"):
        SuiteFinder(head, config("suites: [{name: web, folder: apps/web}]").suites).all()


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ("folder: ../up", "inside the repository"),
        ("command: make test", "`framework` or the `junit`"),
        ("services: [kafka]", "Give its `command`"),
        ("services: [{name: api, command: serve}]", "`port` or a `ready`"),
        ("image: --privileged", "image name"),
        ("env: {A=B: 1}", "cannot name a variable"),
    ],
)
def test_a_bad_suite_is_refused_with_its_fix(suite, words):
    with pytest.raises(InputError, match=words):
        config(f"suites:\n- name: a\n  {suite}")


def test_the_proposal_follows_the_workflow_and_copies_no_secret(repo):
    text = propose_config(repo.change(MONOREPO | {".github/workflows/ci.yml": WORKFLOW}, {}).head)
    e2e = next(suite for suite in config(text).suites if suite.framework == "playwright")
    assert (e2e.folder, e2e.build, e2e.prepare) == (
        "apps/web",
        ["npm run build"],
        ["npx prisma migrate deploy"],
    )
    assert [service.name for service in e2e.services] == ["postgres"]
    assert e2e.env == {"DEBUG": "true", "DB": "${DATABASE_URL}"}
    assert "STRIPE_KEY" in text
    assert "search" in text
    assert "hunter2" not in text


def test_init_writes_once(repo, localdost):
    repo.commit({"test_a.py": "def test_a(): pass"})
    assert localdost("init", cwd=repo.path).returncode == 0
    assert config((repo.path / ".localdost/review.yml").read_text()).suites[0].framework == "pytest"
    again = localdost("init", cwd=repo.path)
    assert (again.returncode, "exists already" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("version", "versions", "fits"),
    [
        ("20.11.1", "20", True),
        ("20.11.1", "^18.0.0 || >=22", False),
        ("20.11.1", ">=18 <=20", True),
        ("20.11.1", "20.x", True),
        ("20.11.1", "~20.10", False),
        ("3.11.7", ">=3.9,<3.11", False),
        ("3.11.7", "3.1", False),
        ("3.11.7", "~=3.10", True),
        ("3.11.7", "*", True),
    ],
)
def test_version_ranges(version, versions, fits):
    assert satisfies(version, versions) is fits


def test_versions_come_from_the_repositorys_files(repo):
    files = {"web/package.json": json.dumps({"engines": {"node": "22.x"}}), ".python-version": b"3.12.4\r\n"}
    head = repo.change(files, {}).head
    images = [image_for(name, wanted_version(name, head, "web")) for name in ("Node", "Python")]
    assert images == ["node:22", "python:3.12"]


@pytest.mark.parametrize(
    ("suite", "more", "copied"),
    [
        ({"framework": "jest"}, {}, True),
        ({"framework": "jest"}, {"app/.env": "A=2"}, False),
        ({"framework": "jest", "build": "make env"}, {}, False),
        ({"framework": "pytest"}, {}, False),
        ({"framework": "pytest"}, {".github/workflows/ci.yml": "run: cp .env.example .env"}, True),
    ],
)
def test_sample_settings_stand_in_for_a_missing_env_file(repo, suite, more, copied):
    head = repo.change({"app/.env.example": "A=1"} | more, {}).head
    found = env_samples(head, Suite(name="a", folder="app", **suite))
    assert found == ({"app/.env": "app/.env.example"} if copied else {})


@pytest.mark.parametrize(
    ("manage", "required", "name"),
    [
        ("from flask.cli import FlaskGroup", "", "unittest"),
        ("from shop.cli import main", "click", "unittest"),
        ("from shop.cli import main", "Django>=5", "shop/django"),
    ],
)
def test_a_manage_py_is_not_always_djangos(repo, manage, required, name):
    files = {"shop/manage.py": manage, "requirements.txt": required, "shop/tests.py": "import unittest"}
    assert SuiteFinder(repo.change(files, {}).head).assign(["shop/tests.py"])["shop/tests.py"].name == name


def scripts(test, **more):
    return {"package.json": json.dumps({"scripts": {"test": test}, **more})}


def workflow(line):
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  test:\n    steps:\n      - run: {line}\n"}


IT = "it('works', () => {})"
NODE_TEST = f"const {{ it }} = require('node:test');\n{IT}"
UNITTEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass"


@pytest.mark.parametrize(
    ("files", "owned"),
    [
        (
            scripts("mocha test/") | {"test/req.xhr.js": IT, "test/support/env.js": "exports.a = 1"},
            {"mocha": ["test/req.xhr.js"]},
        ),
        ({"package.json": "{}", ".mocharc.yml": "", "spec/cart.js": IT}, {"mocha": ["spec/cart.js"]}),
        (scripts("tsx --test") | {"test.ts": NODE_TEST}, {"node": ["test.ts"]}),
        (
            scripts("mocha", devDependencies={"jest": "29"}) | {"a.test.js": IT, "b.test.js": NODE_TEST},
            {"mocha": ["a.test.js"], "node": ["b.test.js"]},
        ),
        ({"api/go.mod": "module a", "api/x/a_test.go": "package x"}, {"api/go": ["api/x/a_test.go"]}),
        (workflow("python -m unittest") | {"test_a.py": UNITTEST}, {"unittest": ["test_a.py"]}),
        (workflow("python -m unittest") | {"test_a.py": "def test_a(): pass"}, {"pytest": ["test_a.py"]}),
        (
            workflow("python -m django test --settings=tests.settings") | {"tests/test_a.py": UNITTEST},
            {"django": ["tests/test_a.py"]},
        ),
        (scripts("ava") | {"a.test.js": "import test from 'ava';"}, {"command": ["a.test.js"]}),
        (
            workflow("cargo test") | {"src/lib.rs": "", "test_a.py": UNITTEST},
            {"command": [], "pytest": ["test_a.py"]},
        ),
        (workflow("tox") | {"test_a.py": UNITTEST}, {"pytest": ["test_a.py"]}),
        (scripts('echo "Error: no test specified" && exit 1'), {}),
        (scripts("cypress run") | {"cypress/e2e/a.cy.js": "cy.visit('/')"}, {}),
    ],
)
def test_each_test_file_goes_to_the_one_tool_that_runs_it(repo, files, owned):
    suites = Suites(repo.change(files, {}).head, [])
    assert {name: suites.files_of(suite) for name, suite in suites.by_name.items()} == owned


def test_a_detected_command_is_due_only_for_its_own_language(repo):
    suites = Suites(repo.change(workflow("cargo test") | {"src/lib.rs": ""}, {}).head, [])
    assert [bool(suites.commands_for(path)) for path in ("src/lib.rs", "Cargo.lock", "app.py")] == [
        True,
        True,
        False,
    ]


def test_a_file_that_pytest_would_pass_over_goes_to_unittest(repo):
    files = {"tests.py": "import unittest\n", "lib/test_a.py": "import unittest\n"}
    owners = SuiteFinder(repo.change(files, {}).head).assign([*files])
    assert [suite.framework for suite in owners.values()] == ["unittest", "pytest"]


def test_a_declared_suite_takes_its_framework_from_tests_that_no_name_gives_away(repo):
    files = {"package.json": '{"scripts": {"test": "mocha"}}', "test/cart.js": 'it("adds", () => {})\n'}
    [suite] = SuiteFinder(repo.change(files, {}).head, config("suites: [{name: unit}]").suites).declared
    assert suite.framework == "mocha"
