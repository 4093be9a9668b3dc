import subprocess

import pytest

from reviews.pipeline.run_tests import Target
from tests.support.runner import logs, project, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

TESTS = """
const fs = require("fs");
const { total } = require("./shop.js");
describe("total", () => {
  it("holds", () => expect(total([])).toBe(0));
  it("adds (twice)", () => expect(total([3, 3])).toBe(6));
});
it("was already broken", () => expect(1).toBe(2));
it("is flaky", () => {
  const seen = fs.existsSync("seen");
  fs.writeFileSync("seen", "");
  expect(seen).toBe(true);
});
"""
SHOP = {"shop.js": "exports.total = (prices) => prices.reduce((a, b) => a + b, 0);"}
BROKEN_SHOP = {"shop.js": "exports.total = (prices) => prices[0] ?? 0;"}
CONFIGS = {
    "jest": {"jest.config.js": "module.exports = { transform: {} };"},
    "vitest": {"vitest.config.mjs": "export default { test: { globals: true } };"},
}
PASSES = 'it("passes", () => expect(1).toBe(1));'
both = pytest.mark.parametrize("tool", CONFIGS)


@pytest.fixture(scope="module")
def working_tree(tmp_path_factory, program):
    """One install for the whole module, reused as a developer's own would be."""
    folder = tmp_path_factory.mktemp("installed")
    for name, content in project("unit").items():
        (folder / name).write_bytes(content)
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return str(folder)


@pytest.fixture
def run(repo, working_tree):
    def run(tool, before, after, *targets):
        change = repo.change(project("unit") | CONFIGS[tool] | before, after)
        result = run_tests(change, *targets, local_path=working_tree)
        assert [suite.framework for suite in result.suites] == [tool]
        assert "npm ci" not in logs(result)
        return result

    return run


@both
def test_broken_already_broken_and_flaky_are_told_apart(run, tool):
    result = run(tool, SHOP | {"shop.test.js": TESTS}, BROKEN_SHOP, "shop.test.js")
    assert verdicts(result) == {
        "total › holds": "passed",
        "total › adds (twice)": "change",
        "was already broken": "preexisting",
        "is flaky": "flaky",
    }, logs(result)
    assert result.status == "complete"


@both
def test_one_title_runs_alone(run, tool):
    result = run(tool, SHOP | {"shop.test.js": TESTS}, {}, Target("shop.test.js", ("total › adds (twice)",)))
    assert verdicts(result) == {"total › adds (twice)": "passed"}, logs(result)


@both
def test_exactly_the_selected_files_have_results(run, tool):
    chosen = ["app/(shop)/[sku]/page.test.js", "unit/a.test.js"]
    files = dict.fromkeys([*chosen, "web/unit/a.test.js", "unit/a.test.jsx", "unit/a.check.js"], PASSES)
    result = run(tool, files, {}, *chosen, *(["unit/a.check.js"] if tool == "vitest" else []))
    expected = dict.fromkeys(chosen, "passed") | ({"unit/a.check.js": "not_run"} if tool == "vitest" else {})
    assert {case.path: case.result for case in result.cases} == expected, logs(result)
    assert result.status == ("incomplete" if tool == "vitest" else "complete")


@both
def test_a_file_that_throws_on_import_fails_by_name(run, tool):
    files = SHOP | {"a.test.js": 'require("./shop.js");' + PASSES}
    result = run(tool, files, {"shop.js": 'throw new Error("no tax table");'}, "a.test.js")
    assert verdicts(result) == {"a.test.js": "change"}, logs(result)
    assert "no tax table" in result.cases[0].message


def test_an_unhandled_rejection_is_no_pass(run):
    test = (
        'it("passes", async () => { Promise.reject(new Error("stray")); await new Promise(setImmediate); });'
    )
    result = run("vitest", {"a.test.js": test}, {}, "a.test.js")
    assert (result.status, result.suites[0].outcome) == ("incomplete", "could_not_run")
    assert "stray" in result.suites[0].log


def test_a_test_that_already_fails_hides_no_unhandled_rejection(run):
    stray = {"shop.js": SHOP["shop.js"] + 'Promise.reject(new Error("stray"));'}
    result = run("vitest", SHOP | {"shop.test.js": TESTS}, stray, "shop.test.js")
    assert verdicts(result)["was already broken"] == "preexisting"
    assert (result.status, result.suites[0].outcome) == ("incomplete", "could_not_run")


@both
def test_a_test_that_already_fails_hides_no_failing_hook_or_earlier_check(run, tool):
    tests = """
        const shop = require("./shop.js");
        afterAll(() => shop.close());
        it("was already broken", () => expect(1).toBe(2));
        it("breaks sooner", () => {
          expect(shop.open).toBe(true);
          expect(false).toBe(true);
        });
    """
    before = {"shop.js": "exports.open = true; exports.close = () => {};", "shop.test.js": tests}
    result = run(tool, before, {"shop.js": "exports.open = false;"}, "shop.test.js")
    assert verdicts(result) == {
        "shop.test.js": "change",
        "was already broken": "preexisting",
        "breaks sooner": "change",
    }


def test_a_test_that_already_fails_hides_no_group_that_cannot_start(run):
    tests = """
        const shop = require("./shop.js");
        describe("till", () => {
          beforeAll(() => shop.open());
          it("rings", () => {});
        });
        it("was already broken", () => expect(1).toBe(2));
    """
    before = {"shop.js": "exports.open = () => {};", "shop.test.js": tests}
    result = run("vitest", before, {"shop.js": "exports.shut = true;"}, "shop.test.js")
    assert verdicts(result)["shop.test.js"] == "change"
    assert "shop.open is not a function" in next(case.message for case in result.cases if not case.title)


@both
def test_a_file_that_takes_the_tool_down_is_found_and_the_others_run(run, tool):
    files = {"a.test.js": PASSES, "b.test.js": 'it("pays", () => require("./shop.js").pay());'}
    ending = "process.exit(1)" if tool == "jest" else 'process.kill(process.pid, "SIGKILL")'
    after = {"shop.js": f"exports.pay = () => {ending};"}
    result = run(tool, files | {"shop.js": "exports.pay = () => {};"}, after, *files)
    assert {case.path: case.cause or case.result for case in result.cases} == {
        "a.test.js": "passed",
        "b.test.js": "change",
    }, logs(result)
