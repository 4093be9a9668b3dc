"""Mocha, node:test, go test, unittest and bare commands, through the real tools."""

import subprocess

import pytest

from reviews.engine.config.suites import Suite
from reviews.pipeline.run_tests import RunOptions, Target
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext
from reviews.runner.frameworks.exit_status import ALL_TESTS
from reviews.runner.prepared import PreparedSuite
from tests.support.runner import CONFIG, logs, project, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

IMPORTS = {
    "mocha": "/* Its words are globals. */",
    "node": 'const { describe, it, before } = require("node:test");',
}
COMMANDS = {"mocha": "mocha --bail --parallel checks/", "node": "node --test checks/*.js"}
TOTALS = """
const assert = require("assert");
const { total } = require("../shop.js");
describe("total", () => {
  it("adds (twice)", () => assert.strictEqual(total([3, 3]), 6));
  it("holds", () => assert.strictEqual(total([]), 0));
  it.skip("waits", () => {});
});
describe("stock", () => {
  before(() => { throw new Error("no shelf"); });
  it("counts", () => {});
});
"""
SHOP = {"shop.js": "exports.total = (prices) => prices.reduce((a, b) => a + b, 0);"}
BROKEN_SHOP = {"shop.js": "exports.total = (prices) => prices[0] ?? 0;"}
both = pytest.mark.parametrize("tool", COMMANDS)


def declared(framework, command, more=""):
    return {CONFIG: f"suites:\n- name: unit\n  framework: {framework}\n  command: {command}\n  {more}\n"}


@pytest.fixture(scope="module")
def working_tree(tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("installed")
    for name, content in project("mocha").items():
        (folder / name).write_bytes(content)
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return str(folder)


@pytest.fixture
def run_scripts(repo, working_tree):
    def run(tool, checks, *targets, after=BROKEN_SHOP):
        files = {f"checks/{name}.js": IMPORTS[tool] + text for name, text in checks.items()}
        change = repo.change(project("mocha") | declared(tool, COMMANDS[tool]) | SHOP | files, after)
        return run_tests(change, *targets, local_path=working_tree)

    return run


@both
def test_a_file_that_throws_or_dies_takes_no_other_with_it(run_scripts, tool):
    checks = {
        "a": 'describe("early", () => { it("is lost", () => {}); require("./gone"); });',
        "b": 'it("exits", () => { if (require("../shop.js").total([1, 1]) < 2) process.exit(0); });',
        "totals": TOTALS,
    }
    result = run_scripts(tool, checks)
    found = verdicts(result)
    assert found.pop("exits" if tool == "mocha" else "checks/b.js") == "change", logs(result)
    assert {case.result for case in result.cases if case.path == "checks/a.js"} == {"not_run"}
    assert {case.title: found[case.title] for case in result.cases if case.path == "checks/totals.js"} == {
        "total › adds (twice)": "change",
        "total › holds": "passed",
        "total › waits": "skipped",
        "stock › counts": "not_run",
    }
    cases = {case.title: case for case in result.cases}
    assert cases["total › adds (twice)"].line == 5
    assert "3 !== 6" in cases["total › adds (twice)"].message
    assert "no shelf" in cases["stock › counts"].message


@both
def test_a_title_narrows_a_command_that_names_its_own_files(run_scripts, tool):
    checks = {"other": 'it("holds", () => {});', "totals": TOTALS.partition('describe("stock"')[0]}
    result = run_scripts(tool, checks, Target("checks/totals.js", ("total › holds",)))
    assert [(case.path, case.title, case.result) for case in result.cases] == [
        ("checks/totals.js", "total › holds", "passed")
    ], logs(result)


GO_SHOP = "package shop\n\nfunc Total(a, b int) int { return a + b }\n"
GO_TESTS = """//go:build shop

package shop

import "testing"

func TestPanics(t *testing.T) { _ = 1 / (Total(1, 1) - 1) }
func TestTotal(t *testing.T) {
	t.Run("of none", func(t *testing.T) {})
	t.Run("of two", func(t *testing.T) {
		if got := Total(3, 3); got != 6 {
			t.Errorf("got %d", got)
		}
	})
}
func TestWaits(t *testing.T) { t.Skip("later") }
"""


def test_go_goes_on_after_a_panic_and_a_package_that_does_not_compile(repo, program):
    program("go")
    files = {
        "go.mod": "module example.com/shop\n\ngo 1.18\n",
        "shop.go": GO_SHOP,
        "shop_test.go": GO_TESTS,
        "tax/tax.go": "package tax\n\nconst Rate = 1\n",
        "tax/tax_test.go": 'package tax\n\nimport "testing"\n\nfunc TestRate(t *testing.T) { _ = Rate }\n',
    }
    change = repo.change(files, {"shop.go": GO_SHOP.replace("a + b", "a"), "tax/tax.go": "package tax\n"})
    context = RunContext(change, git_of(change), RunOptions(sandbox="bubblewrap"))
    suite = Suite(name="go", framework="go", command="go test -vet=off -tags shop ./...")
    with PreparedSuite(context, suite, "head") as side:  # one checkout, as each compiles Go's library
        cases = {case.title or case.path: case for case in side.run([Target("")]).cases}
        chosen = side.run([Target("shop_test.go", ("TestWaits",))]).cases
    assert {name: case.failure or case.result for name, case in cases.items()} == {
        "TestPanics": "error",
        "TestTotal": "assertion",
        "TestTotal › of_none": "passed",
        "TestTotal › of_two": "assertion",
        "TestWaits": "skipped",
        "tax/tax_test.go": "setup",
    }, str(side.log)
    failure = cases["TestTotal › of_two"]
    assert (failure.path, failure.line, failure.summary) == ("shop_test.go", 12, "got 3")
    assert "divide by zero" in cases["TestPanics"].summary
    assert cases["tax/tax_test.go"].summary == "undefined: Rate"
    assert [case.title for case in chosen] == ["TestWaits"]


def test_a_file_narrows_unittest_discovery(repo):
    test = "import unittest\n\nclass Shop(unittest.TestCase):\n    def test_{}(self):\n        pass\n"
    files = {f"tests/test_{name}.py": test.format(name) for name in ("one", "two")}
    change = repo.change(files | declared("unittest", "python -m unittest discover -s tests"), {"a.txt": ""})
    result = run_tests(change, "tests/test_two.py")
    assert verdicts(result) == {"Shop › test_two": "passed"}, logs(result)


@pytest.mark.parametrize(
    ("before", "after", "found", "status"),
    [
        ("exit 0", "exit 0 # still", {ALL_TESTS: "passed"}, "complete"),
        ("exit 0", "exit 2", {ALL_TESTS: "change"}, "complete"),
        ("exit 2", "exit 2 # still", {ALL_TESTS: "not_run"}, "incomplete"),
        ("exit 0", "echo No tests found", {}, "incomplete"),
    ],
)
def test_a_bare_command_is_judged_by_its_status(repo, before, after, found, status):
    change = repo.change({"check.sh": before} | declared("command", "sh check.sh"), {"check.sh": after})
    result = run_tests(change)
    assert (verdicts(result), result.status) == (found, status), logs(result)
