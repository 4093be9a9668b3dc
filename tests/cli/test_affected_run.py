"""`affected --run`, with programs that note how they were called."""

import json
import os
import sys

import pytest

RECORDER = f"""#!{sys.executable} -S
import json, os, sys
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps([os.getcwd(), os.path.basename(sys.argv[0]), *sys.argv[1:]]), file=calls)
sys.exit(int(os.environ.get("STATUS", 0)))
"""
PACKAGE = {
    "scripts": {"test": "npm run unit", "unit": "NODE_ENV=test vitest run", "e2e": "playwright test"},
    "devDependencies": {"vitest": "3", "@playwright/test": "1"},
}
PROJECTS = {
    "package.json": '{"scripts": {"e2e": "turbo e2e"}}',
    "api/manage.py": "import django",
    "web/package.json": json.dumps(PACKAGE),
    "old/package.json": '{"scripts": {"test": "jest"}}',
}
TESTS = {
    "api/shop/test_cart.py": "class Cart(TestCase):\n    def test_a(self): pass",
    "api/shop/test_plain one.py": "def test_a(): pass",
    "web/my cart.spec.ts": "import 'vitest'",
    "web/e2e/buy.spec.ts": "import '@playwright/test'",
    "web/e2e/orders.$id.spec.ts": "import '@playwright/test'",
    "old/(shop)/[sku]';$(x).test.js": "",
}
PYTEST = ["shop/test_cart.py", "shop/test_plain one.py"]
JEST = ["--runTestsByPath", "(shop)/[sku]';$(x).test.js"]


@pytest.fixture
def run(repo, localdost, tmp_path):
    programs, log = tmp_path / "bin", tmp_path / "calls"
    programs.mkdir()
    for name in ("pytest", "python", "uv", "npx", "npm", "pnpm", "check"):
        (programs / name).write_text(RECORDER)
        (programs / name).chmod(0o755)
    repo.change(PROJECTS, TESTS)

    def call(*commands, folder="", options=()):
        log.write_text("")
        env = {"PATH": f"{programs}:{os.environ['PATH']}", "CALLS": str(log)}
        words = [word for command in commands for word in ("--run", command)]
        done = localdost("affected", *words, *options, cwd=repo.path / folder, env=env)
        lines = log.read_text().replace(str(repo.path), "TOP").splitlines()
        return done, [json.loads(line) for line in lines]

    return call


@pytest.mark.parametrize("folder", ["", "web/e2e"])
def test_each_runner_gets_its_own_files_in_its_own_folder(run, repo, folder):
    commands = ("python manage.py test", "uv run pytest", "npx vitest run", "npx jest", "npx playwright test")
    done, calls = run(*commands, folder=folder)
    assert (done.returncode, "did not run" in done.stderr) == (0, False)
    assert calls[:4] == [
        ["TOP/api", "python", "manage.py", "test", "shop.test_cart"],
        ["TOP/api", "uv", "run", "pytest", "shop/test_plain one.py"],
        ["TOP/web", "npx", "vitest", "run", "my cart.spec.ts"],
        ["TOP/old", "npx", "jest", *JEST],
    ]
    assert calls[4][:5] == ["TOP/web", "npx", "playwright", "test", "e2e/buy.spec.ts"]
    assert calls[4][5].endswith(r"/web/e2e/orders\.\$id\.spec\.ts$/")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "A='b | c' python -m pytest -k jest",
            [["TOP/api", "python", "-m", "pytest", "-k", "jest", *PYTEST]],
        ),
        ("pytest --cov", [["TOP/api", "pytest", "--cov", "--", *PYTEST]]),
        ("python api/manage.py test", [["TOP", "python", "api/manage.py", "test", "shop.test_cart"]]),
        (
            "npm test",
            [["TOP/old", "npm", "test", "--", *JEST], ["TOP/web", "npm", "test", "--", "my cart.spec.ts"]],
        ),
        ("cd web && pnpm test --", [["TOP/web", "pnpm", "test", "TOP/web/my cart.spec.ts"]]),
    ],
)
def test_wrappers_and_options(run, command, expected):
    assert run(command)[1] == expected


def test_another_program_gets_what_is_left_from_where_it_was_typed(run):
    _, [_, (folder, _, *paths)] = run("pytest", "check", folder="web")
    assert (folder, len(paths)) == ("TOP/web", 4)
    assert {"my cart.spec.ts", f"../old/{JEST[1]}"} < set(paths)


def test_a_script_gets_no_test_of_a_package_that_lacks_it(run):
    assert [call[:4] for call in run("npm run e2e")[1]] == [["TOP/web", "npm", "run", "e2e"]]


def test_tests_without_a_command_are_named(run):
    done, _ = run("pytest", "npm test --", "npx jest")
    assert "2 selected test files did not run" in done.stderr
    assert "web/e2e/buy.spec.ts" in done.stderr


def test_nothing_starts_when_nothing_is_selected(run, repo):
    repo.write({"README.md": "Words"})
    done, calls = run("pytest", "check", options=["--base", "HEAD"])
    assert (done.returncode, calls) == (0, [])
    assert "Only documentation changed" in done.stderr


@pytest.mark.parametrize(("first", "status"), [("STATUS=5 pytest", 5), ("no-such-folder/pytest", 127)])
def test_a_failure_is_passed_on_and_the_other_commands_still_run(run, first, status):
    done, calls = run(first, "npx vitest run")
    assert (done.returncode, calls[-1][2]) == (status, "vitest")
    assert f"failed with status {status}" in done.stderr


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("pytest", ["--base", "mian"], "is not a branch"),
        ("pytest", ["--base", "main", "--head", "main"], "is not checked out"),
        ("pytest", ["--format", "json"], "Leave out --format"),
        ("pytest | tee log", [], "must end with"),
        ("pytest && check", [], "must end with"),
        ("pytest # all", [], "must end with"),
        ("pytest 'a", [], "no closing quotation"),
        (" ", [], "is empty"),
    ],
)
def test_bad_input_ends_with_status_2_and_runs_nothing(run, command, options, cause):
    done, calls = run(command, options=options)
    assert (done.returncode, calls) == (2, [])
    assert cause in done.stderr


def test_the_real_pytest_runs_only_the_reached_test(repo, localdost):
    tests = {
        "my tests/test_pay.py": "import tax\ndef test_a(): assert tax.RATE == 1",
        "test_b.py": "def test_b(): 1",
    }
    repo.change(tests | {"tax.py": "RATE = 1"}, {"tax.py": "RATE = 2"})
    command = f"{sys.executable} -m pytest -q"
    done = localdost(
        "affected", "--run", command, cwd=repo.path / "my tests", env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    )
    assert (done.returncode, done.stdout.splitlines()[-1].split(" in ")[0]) == (1, "1 failed")


def test_mocha_and_node_get_files_and_go_gets_packages(run, repo):
    tests = {
        "app/test/req.xhr.js": "it('works', () => {})",
        "app/a.test.js": "require('node:test')",
        "svc/main_test.go": "package main",
        "svc/tax/a_test.go": "package tax",
        "svc/tax/b_test.go": "package tax",
    }
    repo.commit(tests | {"app/package.json": '{"scripts": {"test": "mocha"}}', "svc/go.mod": "module svc"})
    _, calls = run("npx mocha", "npx tsx --test", "check go test")
    assert calls == [
        ["TOP/app", "npx", "mocha", "test/req.xhr.js"],
        ["TOP/app", "npx", "tsx", "--test", "a.test.js"],
        ["TOP/svc", "check", "go", "test", ".", "./tax"],
    ]
