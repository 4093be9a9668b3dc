"""What the Node recorder sees, through the sandbox and the real tools."""

import subprocess
from collections import defaultdict
from contextlib import contextmanager

import pytest

from reviews.engine.config.suites import Suite
from reviews.runner.context import Tracing
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target
from tests.support.runner import _runner, project

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

SHOP = """exports.price = function (n) {
  if (n > 10) {
    return "big";
  }
  const label = n
    ? "small"
    : "none";
  return label;
};
exports.refund = function () {
  return 0;
};
"""
BODY = {2, 3, 5, 6, 7, 8, 11}
BIG, SMALL, REFUND = {2, 3}, {2, 5, 6, 7, 8}, {11}
FILES = {
    "shop.js": SHOP,
    "rates.txt": "1",
    "cli.js": 'require("./shop.js").refund();',
    "big.test.js": 'const shop = require("./shop.js"); it("big", () => { shop.price(11); });',
    "small.test.js": """const shop = require("./shop.js");
it("small", () => {
  shop.price(1);
  require("fs").readFileSync("rates.txt");
  require("child_process").execSync("node cli.js");
});""",
    "vitest.config.mjs": "export default { test: { globals: true } };",
}


@pytest.fixture(scope="module")
def working_tree(tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("installed")
    for name, content in project("unit").items():
        (folder / name).write_bytes(content)
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return str(folder)


@pytest.fixture
def prepare(repo, working_tree):
    @contextmanager
    def prepare(files, tracing, **settings):
        change = repo.change(project("unit") | files, {"notes.md": "text"})
        with (
            _runner(change, local_path=working_tree) as runner,
            PreparedSuite(runner._context, Suite(name="unit", **settings), "head") as suite,
        ):
            suite.tracing = tracing
            yield suite

    return prepare


def lines_of(suite, path, among):
    found = defaultdict(set)
    for trace in suite.traces:
        found[trace.test] |= {n for n in among if int(trace.lines.get(path, "0"), 16) >> n & 1}
    return {test: lines for test, lines in found.items() if lines}


def gaps(suite):
    return {trace.gap for trace in suite.traces} - {""}


@pytest.mark.parametrize(
    ("framework", "command"),
    [("jest", "jest -i"), ("jest", "NODE_OPTIONS=--no-warnings jest -w2"), ("vitest", "vitest run")],
)
def test_each_file_has_its_lines_reads_and_children(prepare, framework, command):
    with prepare(FILES, Tracing(["shop.js"]), framework=framework, command=command) as suite:
        assert [case.result for case in suite.run([Target("")]).cases] == ["passed"] * 2, str(suite.log)
    assert lines_of(suite, "shop.js", BODY) == {"big.test.js": BIG, "small.test.js": SMALL | REFUND}
    assert lines_of(suite, "shop.js", {1}).keys() == {"big.test.js", "small.test.js"}
    assert not lines_of(suite, "cli.js", {1})
    assert {trace.test for trace in suite.traces if "rates.txt" in trace.reads} == {"small.test.js"}
    assert not gaps(suite)


def test_typescript_has_its_own_lines_and_a_shared_module_counts_for_each_file(prepare):
    typed = "interface Unused {\n  a: 1;\n}\nexport const RATE: number = 2;\n"
    typed += "export function tax(n: number) {\n  return n;\n}\n"
    files = {
        "vitest.config.mjs": FILES["vitest.config.mjs"],
        "tax.ts": typed,
        "a.test.ts": 'import { tax } from "./tax"; it("a", () => { tax(1); });',
        "b.test.ts": 'import { RATE } from "./tax"; it("b", () => expect(RATE).toBe(2));',
    }
    command = "vitest run --pool=threads --no-isolate --no-file-parallelism"
    with prepare(files, Tracing(everything=True), framework="vitest", command=command) as suite:
        suite.run([Target("a.test.ts"), Target("b.test.ts")])
    assert lines_of(suite, "tax.ts", {4, 6}) == {"a.test.ts": {4, 6}, "b.test.ts": {4}}, str(suite.log)


def test_a_killed_server_has_its_lines_and_a_bundle_without_a_map_is_a_gap(prepare):
    server = """require("fs").writeFileSync("bundle.js", "exports.a = 1;");
require("./bundle.js");
require("http").createServer((_, response) => response.end(require("./shop.js").price(11)))
  .listen(0, function () { console.log(this.address().port); });"""
    client = """const server = require("child_process").spawn("node", ["server.js"]);
server.stdout.once("data", (port) =>
  require("http").get({ port: Number(port), agent: false }, () => server.kill("SIGKILL"))
    .on("error", () => {}));"""
    files = {"shop.js": SHOP, "server.js": server, "client.js": client}
    with prepare(files, Tracing(["shop.js"]), framework="command", command="node client.js") as suite:
        suite.run([Target("")])
    assert lines_of(suite, "shop.js", BODY) == {"": BIG}, str(suite.log)
    assert "bundle.js was built without a source map." in gaps(suite)


def test_a_built_file_that_only_hands_on_its_imports_is_no_gap(prepare):
    main = """require("fs").writeFileSync("built.mjs", `import mod from "./shop.js";

export default mod;
export const price = mod.price;`);
import("./built.mjs").then(({ price }) => price(11));"""
    files = {"shop.js": SHOP, "main.js": main}
    with prepare(files, Tracing(["shop.js"]), framework="command", command="node main.js") as suite:
        suite.run([Target("")])
    assert (lines_of(suite, "shop.js", BODY), list(gaps(suite))) == ({"": BIG}, []), str(suite.log)


@pytest.mark.parametrize(
    ("framework", "command"), [("jest", "jest -i"), ("vitest", "vitest run --no-file-parallelism")]
)
def test_files_run_in_the_order_given(prepare, framework, command):
    test = 'it("runs", () => require("fs").appendFileSync("order", "%s"));'
    files = {f"{name}.test.js": test % name + " " * size for size, name in enumerate("abc")}
    files["vitest.config.mjs"] = FILES["vitest.config.mjs"]
    with prepare(files, None, framework=framework, command=command) as suite:
        suite.run([Target(f"{name}.test.js") for name in "bac"])
        with open(f"{suite.installed().root}/order") as order:
            assert order.read() == "bac"


@pytest.mark.parametrize("framework", ["jest", "vitest"])
def test_a_failure_is_written_before_the_tests_end(prepare, framework):
    test = """describe("total", () => { it("adds", () => expect(1).toBe(2)); });
it("outlasts the throttle", () => new Promise((resolve) => setTimeout(resolve, 200)));
it("waits", async () => {
  const fs = require("fs"), news = process.env.LOCALDOST_NEWS;
  while (!fs.existsSync(news)) await new Promise((resolve) => setTimeout(resolve, 20));
  expect(JSON.parse(fs.readFileSync(news, "utf8"))).toMatchObject({ names: ["total", "adds"] });
});"""
    files = {"a.test.js": test, "vitest.config.mjs": FILES["vitest.config.mjs"]}
    with prepare(files, None, framework=framework) as suite:
        cases = suite.run([Target("a.test.js")]).cases
    assert [case.result for case in cases] == ["failed", "passed", "passed"], str(suite.log)
