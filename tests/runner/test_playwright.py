import json
import sys
import zipfile

import pytest

from reviews.pipeline.run_tests import Target
from tests.support.repos import Repo
from tests.support.runner import CONFIG, logs, project, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

HEADER = 'import { test, expect } from "@playwright/test";\n'
REVIEW_YML = """
suites:
  - name: e2e
    build: node build.js
    prepare: psql -c "create table items as select 'Lamp' as name"
    services: [postgres]
"""
SHOP = {
    CONFIG: REVIEW_YML,
    "title.txt": "Shop",
    "build.js": """
        const fs = require("fs");
        fs.writeFileSync("built.html", `<h1>${fs.readFileSync("title.txt")}</h1>`);
    """,
    "server.js": """
        const db = new (require("pg").Client)(process.env.DATABASE_URL ?? { host: "127.0.0.1" });
        db.connect().then(() => require("http").createServer(async (request, response) => {
          const { rows } = await db.query("select name from items");
          response.setHeader("content-type", "text/html");
          response.end(require("fs").readFileSync("built.html") + `<p>${rows[0].name}</p>`);
        }).listen(4100));
    """,
    "playwright.config.ts": """
        export default {
          workers: 1,
          expect: { timeout: 1500 },
          use: { baseURL: "http://localhost:4100" },
          webServer: { command: "node server.js", port: 4100 },
          projects: [{ name: "setup", testMatch: "*.setup.ts" }, { name: "shop", dependencies: ["setup"] }],
        };
    """,
    "e2e/seed.setup.ts": HEADER + 'test("seeds", () => require("fs").writeFileSync("seeded", ""));',
    "e2e/items.spec.ts": HEADER
    + """test("lists items", async ({ page }) => {
        await page.goto("/");
        expect(await page.locator("p").innerText()).toBe("Lamp");
    });""",
    "e2e/shop.spec.ts": HEADER
    + """const fs = require("fs");
    test.describe("home", () => {
      test("has its title", async ({ page }) => {
        await page.goto("/");
        await expect(page.getByRole("heading")).toHaveText("Shop");
      });
    });
    test("was already broken", () => expect(1).toBe(2));
    test("is known to fail", () => { test.fail(); expect(1).toBe(2); });
    test.describe.serial("steps", () => {
      let signedIn = false;
      test("signs in", () => { signedIn = fs.existsSync("seeded"); });
      test("is flaky", () => {
        const isRetry = fs.readdirSync(".").some((name) => name.startsWith("localdost.config"));
        const isBase = fs.readFileSync("title.txt", "utf8") !== "Store";
        expect((isRetry || isBase) && signedIn).toBe(true);
      });
      test("comes last", () => {});
    });
    test.describe("own retries", () => {
      test.describe.configure({ retries: 1 });
      test("passes the second time", () => expect(test.info().retry).toBe(1));
    });""",
    **dict.fromkeys(
        ("e2e/orders.$id.spec.ts", "e2e/cart.spec.ts", "e2e/cart.spec.tsx", "admin/e2e/cart.spec.ts"),
        HEADER + 'test("passes", () => {}); test("passes too", () => {});',
    ),
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory, program):
    """One repository and one cache for the module, so that the lockfile is installed once."""
    for name in ("npm", "chromium", "psql"):
        program(name)
    repo = Repo(tmp_path_factory.mktemp("shop"))
    return repo, repo.commit(project("e2e") | SHOP), tmp_path_factory.mktemp("home")


@pytest.fixture
def run(shared, monkeypatch, tmp_path):
    repo, start, home = shared
    monkeypatch.setenv("LOCALDOST_HOME", str(home))

    def run(before, after, *targets, **options):
        repo.git("checkout", "-q", "--detach", start)
        change = repo.change(before, after)
        return run_tests(
            change, *targets, base_scope="main", artifact_folder=str(tmp_path / "kept"), **options
        )

    return run


def test_a_built_app_passes_against_a_real_database(run):
    chosen = ["e2e/items.spec.ts", "e2e/orders.$id.spec.ts", "e2e/cart.spec.ts"]
    result = run({}, {}, *chosen)
    assert {(case.path, case.result) for case in result.cases} == {
        (path, "passed") for path in (*chosen, "e2e/seed.setup.ts")
    }, logs(result)
    assert result.status == "complete"


def test_without_the_database_it_could_not_run(run):
    result = run({CONFIG: "suites: [{name: e2e, build: node build.js}]"}, {}, "e2e/items.spec.ts")
    assert (result.status, result.suites[0].outcome) == ("incomplete", "could_not_run")
    assert verdicts(result) == {"e2e/items.spec.ts": "not_run"}
    assert "config.webServer" in result.cases[0].message


def test_broken_already_broken_and_flaky_are_told_apart(run, tmp_path):
    result = run({}, {"title.txt": "Store"}, "e2e/shop.spec.ts")
    assert verdicts(result) == {
        "seeds": "passed",
        "home › has its title": "change",
        "was already broken": "preexisting",
        "is known to fail": "passed",
        "steps › signs in": "passed",
        "steps › is flaky": "flaky",
        "steps › comes last": "passed",
        "own retries › passes the second time": "flaky",
    }, logs(result)
    artifacts = next(case for case in result.cases if case.cause == "change").artifacts
    files = {artifact.kind: (tmp_path / "kept" / artifact.name).read_bytes() for artifact in artifacts}
    assert files["screenshot"].startswith(b"\x89PNG")
    assert files["trace"].startswith(b"PK")
    assert files.get("video", b"\x1aE").startswith(b"\x1aE")


def test_a_trace_holds_no_test_variable(run, tmp_path):
    test = """test("signs in", async ({ page }) => {
        await page.goto("/?key=" + process.env.KEY);
        await page.setContent("<input>");
        await page.fill("input", process.env.KEY);
        expect(1).toBe(2);
    });"""
    result = run({}, {"e2e/key.spec.ts": HEADER + test}, "e2e/key.spec.ts", variables={"KEY": "blue-heron"})
    [file] = (tmp_path / "kept").glob("trace-*")
    with zipfile.ZipFile(file) as trace:
        texts = {name: trace.read(name) for name in trace.namelist()}
    assert not any(b"blue-heron" in text for text in texts.values()), logs(result)
    events = [
        json.loads(line) for name in texts if name.endswith(".trace") for line in texts[name].splitlines()
    ]
    assert any(event.get("params", {}).get("value") == "[redacted]" for event in events)


def test_one_title_runs_with_its_setup_project(run):
    result = run({}, {}, Target("e2e/cart.spec.ts", ("passes too",)))
    assert verdicts(result) == {"seeds": "passed", "passes too": "passed"}, logs(result)


def test_a_file_that_cannot_load_does_not_hide_the_others(run):
    result = run(
        {},
        {"e2e/items.spec.ts": HEADER + 'throw new Error("boom");'},
        "e2e/items.spec.ts",
        "e2e/cart.spec.ts",
    )
    expected = {"e2e/items.spec.ts": "change", "seeds": "passed", "passes": "passed", "passes too": "passed"}
    assert verdicts(result) == expected, logs(result)


def test_a_python_test_gets_a_browser_too(repo, program, monkeypatch):
    program("chromium")
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    test = """
        from playwright.sync_api import sync_playwright

        def test_browser():
            with sync_playwright() as playwright:
                assert playwright.chromium.launch().new_page().evaluate("1 + 1") == 2
    """
    files = {"test_a.py": test, "requirements.txt": "playwright"}
    result = run_tests(repo.change(files, {}), "test_a.py", local_path=str(repo.path))
    assert verdicts(result) == {"test_browser": "passed"}, logs(result)


def test_a_browser_that_the_machine_lacks_is_left_out_and_named(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    config = """
        import { devices } from "@playwright/test";
        // No Safari yet.
        const names = ["Desktop Chrome", "Desktop Firefox"];
        export default { projects: names.map((name) => ({ name, use: devices[name] })) };
    """
    opens = HEADER + 'test("opens", async ({ page }) => { await page.goto("about:blank"); });'
    result = run({"playwright.config.ts": config, "e2e/opens.spec.ts": opens}, {}, "e2e/opens.spec.ts")
    assert verdicts(result) == {"opens": "passed"}, logs(result)
    assert [note.partition(".")[0] for note in result.notes] == ["e2e did not run in firefox"]
