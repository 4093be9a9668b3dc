import subprocess

import pytest

from reviews.engine.schema import OUTSIDE_ANY_TEST
from reviews.pipeline.run_tests import Target
from tests.support.runner import logs, project, reviewed, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

TESTS = """
const fs = require("fs");
const { total } = require("./shop.js");
describe("total", () => {
  it("holds", () => expect(total([])).toBe(0));
  it("adds (twice)", () => expect(total([3, 3])).toBe(6));
});
it("was already broken", () => expect(1).toBe(2));
it("fails when fresh", () => {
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
def test_broken_and_already_broken_are_told_apart(run, tool):
    result = run(tool, SHOP | {"shop.test.js": TESTS}, BROKEN_SHOP, "shop.test.js")
    assert verdicts(result) == {
        "total › holds": "passed",
        "total › adds (twice)": "change",
        "was already broken": "preexisting",
        "fails when fresh": "preexisting",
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
    assert (result.status, verdicts(result)[OUTSIDE_ANY_TEST]) == ("incomplete", "not_run")
    assert "stray" in result.suites[0].log


def test_a_test_that_already_fails_hides_no_unhandled_rejection(run):
    stray = {"shop.js": SHOP["shop.js"] + 'Promise.reject(new Error("stray"));'}
    result = run("vitest", SHOP | {"shop.test.js": TESTS}, stray, "shop.test.js")
    assert verdicts(result)["was already broken"] == "preexisting"
    assert verdicts(result)[OUTSIDE_ANY_TEST] == "change"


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


@pytest.fixture
def whole(repo, facts, working_tree):
    def whole(tool, before, after, **options):
        change = repo.change(project("unit") | CONFIGS[tool] | before, after)
        return reviewed(change, facts, local_path=working_tree, **options)

    return whole


ADDS = 'const { total } = require("./shop.js");\nit("holds", () => expect(total([])).toBe(0));\n'
TWICE = 'it("adds", () => expect(total([3, 3])).toBe(6));\n'
BY_A_BUILT_PATH = 'it("adds", () => expect(require("../" + ["shop", "js"].join(".")).total([3, 3])).toBe(6));'


@both
def test_the_other_files_follow_and_each_runs_once(whole, tool):
    files = SHOP | {"shop.test.js": ADDS, "far/sum.test.js": BY_A_BUILT_PATH, "idle.test.js": PASSES}
    said = []
    review = whole(tool, files, BROKEN_SHOP, on_line=said.append)
    assert verdicts(review.test_run) == {"holds": "passed", "adds": "change", "passes": "passed"}
    assert "» No break in the 1 test that it reaches; 2 test files still running" in said
    assert [line for line in said if ": running" in line][:2] == [
        f"» {tool}: running {n}" for n in ("1 file", "2 files")
    ]


@both
def test_only_reached_counts_the_files_that_the_tool_knows(whole, tool):
    files = SHOP | {"shop.test.js": ADDS, "far/sum.test.js": BY_A_BUILT_PATH}
    verdict = whole(tool, files, BROKEN_SHOP, only_reached=True).verdict
    assert (verdict.state, verdict.reason.endswith("1 of 2 test files ran.")) == ("passed", True)


@both
def test_a_second_wrong_value_is_seen_in_a_test_that_already_fails(whole, tool):
    many = "a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9"
    test = (
        f'it("bills", () => expect({{{many}, x: 1, sum: total([3, 3])}}).toEqual({{{many}, x: 2, sum: 6}}));'
    )
    review = whole(tool, SHOP | {"shop.test.js": ADDS + test}, BROKEN_SHOP)
    assert review.verdict.state in ("failed", "needs_testing"), logs(review.test_run)


@both
@pytest.mark.parametrize("left", ["", TWICE.replace("it(", "it.skip("), 'it("adds", () => {});'])
def test_a_silenced_test_is_run_as_the_base_has_it(whole, tool, left):
    review = whole(tool, SHOP | {"shop.test.js": ADDS + TWICE}, BROKEN_SHOP | {"shop.test.js": ADDS + left})
    assert [(risk.severity, risk.basis) for risk in review.risks] == [("high", "ran")], logs(review.test_run)


@both
def test_a_test_that_left_with_its_function_is_no_risk(whole, tool):
    before = {
        "shop.js": SHOP["shop.js"] + "\nexports.gift = () => 5;",
        "shop.test.js": ADDS + 'it("gives", () => expect(require("./shop.js").gift()).toBe(5));\n',
    }
    review = whole(tool, before, SHOP | {"shop.test.js": ADDS})
    assert (review.verdict.state, review.shown_risks) == ("passed", []), logs(review.test_run)


@both
def test_a_failure_that_needs_another_file_is_repeated_with_it(whole, tool):
    """Either file fails if the other came first, and passes alone."""
    test = 'it("starts clean", () => require("./shop.js").open());'
    files = {"shop.js": "exports.open = () => {};", "a.test.js": test, "b.test.js": test}
    review = whole(tool, files, {"shop.js": 'exports.open = () => require("fs").mkdirSync("lock");'})
    assert review.verdict.state in ("failed", "needs_testing"), logs(review.test_run)


def test_an_error_that_holds_a_circle_does_not_cost_jests_report(run):
    throws = """
        const error = new Error("refused");
        error.request = { error };
        it("asks", () => { if (!require("./up.js")) throw error; });
    """
    files = {"up.js": "module.exports = true;", "a.test.js": throws}
    result = run("jest", files, {"up.js": "module.exports = false;"}, "a.test.js")
    assert verdicts(result) == {"asks": "change"}, logs(result)


def test_a_program_under_jest_does_not_see_our_flags(run):
    reads = 'it("has no arguments", () => expect(process.argv.slice(2)).toEqual([]));'
    result = run("jest", {"a.test.js": reads}, {}, "a.test.js")
    assert verdicts(result) == {"has no arguments": "passed"}, logs(result)
