import ast
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.drafts.placing import DraftPlace
from reviews.engine.drafts.scenarios import function_scenarios
from reviews.engine.drafts.skeleton import write_skeleton
from reviews.engine.languages.syntax import parse
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.model import ModelError
from reviews.pipeline.review import conclude
from tests.support.drafts import GUARDING, NO_GUARD, SHOP, drafter_for, scenario, wrote
from tests.support.repos import Repo
from tests.support.reviews import analysis_of
from tests.support.scripted_model import ScriptedModel

PAGE = "export default function Page() {\n  return <button>Pay</button>;\n}\n"
WEB = {
    "package.json": '{"devDependencies": {"next": "15", "vitest": "3", "@playwright/test": "1"}}',
    "app/cart/page.tsx": PAGE,
    "lib/tax.ts": "export function taxOn(price: number) {\n  return price * 0.2;\n}\n",
    "lib/money.test.ts": 'import { test } from "vitest";\ntest("rounds", () => {});\n',
    "e2e/fixtures.ts": 'export { test } from "@playwright/test";\nexport class CartPage {}\n',
    "e2e/home.spec.ts": 'import { test } from "./fixtures";\n'
    'test("opens", async ({ page }) => { await page.goto("/cart"); });\n',
}
WEB_CHANGE = {
    "app/cart/page.tsx": PAGE.replace("Pay", "Buy"),
    "lib/tax.ts": WEB["lib/tax.ts"].replace("2", "3"),
}
IN_BROWSER = scenario(type="e2e", area="Cart", files=["app/cart/page.tsx"], steps=["Press Buy."])
NOT_HERE = "Nothing runs in this test."


@pytest.fixture(scope="module")
def shop_change(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("shop"))
    (repo.path / "tests").mkdir()
    (repo.path / "tests/linked").symlink_to("../shop")
    return repo.change(SHOP | {".env": "WORD=open-sesame\n"}, NO_GUARD)


@pytest.fixture(scope="module")
def web_change(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("web")).change(WEB, WEB_CHANGE)


def test_a_browser_skeleton_has_the_real_fixtures_route_and_steps(web_change):
    with drafter_for(web_change) as drafter:
        draft = drafter.draft(IN_BROWSER)
    assert (draft.path, draft.result) == ("e2e/stock-respected.spec.ts", "not_written")
    for line in ('from "./fixtures"', 'describe("Cart"', "test.fixme(", 'goto("/cart")', "// 1. Press Buy."):
        assert line in draft.code


def test_a_unit_skeleton_imports_the_changed_function_and_takes_a_free_name(web_change):
    with drafter_for(web_change) as drafter:
        draft = drafter.draft(scenario(files=["lib/tax.ts"]), taken=["lib/tax.test.ts"])
    assert draft.path == "lib/tax-2.test.ts"
    assert draft.code.startswith(
        'import { test } from "vitest";\nimport { taxOn } from "./tax";\n\ntest.skip('
    )


@pytest.mark.parametrize("name", ["test_connection", "setup_module"])
def test_a_skeleton_never_lets_the_runner_take_the_applications_code_for_a_test(repo, name):
    change = repo.change(SHOP, {"shop/probe.py": f"def {name}():\n    open('ran', 'w').close()\n"})
    with drafter_for(change) as drafter:
        draft = drafter.draft(scenario(files=["shop/probe.py"]))
    repo.write({draft.path: draft.code + "def test_next(): ...\n"})
    command = [sys.executable, "-m", "pytest", "-q", draft.path]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=repo.path, env=env, capture_output=True, text=True, check=True)
    assert "1 passed, 1 skipped" in done.stdout
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    ("example", "start"),
    [
        ('import test from "node:test";\ntest("a", () => {});', 'import test from "node:test";\n'),
        ("const { describe, it } = require('node:test');\nit('a', () => {});", "const { it } = require("),
        (
            'import {\n  expect,\n  test,\n} from "@jest/globals";\ntest("a", f);',
            'import { test } from "@jest/',
        ),
        (
            'describe("a", () => {\n  it("b", () => {});\n});',
            'const { fee } = require("../fee.js");\n\nit.skip(',
        ),
    ],
)
def test_a_skeleton_takes_its_runner_from_the_nearest_test(repo, example, start):
    change = repo.change({"test/a.test.js": example}, {"fee.js": "function fee() {}\nexports.fee = fee;\n"})
    with drafter_for(change) as drafter:
        draft = drafter.draft(scenario(files=["fee.js"]))
    assert (draft.result, draft.code[: len(start)]) == ("not_written", start)


def test_among_unittest_tests_a_skeleton_needs_no_pytest(repo):
    example = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): ...\n"
    with drafter_for(repo.change({"tests/test_a.py": example}, {"fee.py": "def fee(): ...\n"})) as drafter:
        draft = drafter.draft(scenario(files=["fee.py"]))
    repo.write({draft.path: draft.code})
    command = [sys.executable, "-S", "-m", "unittest", draft.path]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=False)
    assert "OK (skipped=1)" in done.stderr


def test_a_skeleton_does_not_import_a_second_test(repo):
    change = repo.change(WEB, {"lib/probe.ts": "export function test() {\n  return 1;\n}\n"})
    with drafter_for(change) as drafter:
        assert 'import * as subject from "./probe";' in drafter.draft(scenario(files=["lib/probe.ts"])).code


def test_where_tests_stand_beside_their_code_so_does_the_draft(repo):
    change = repo.change(WEB, {"parts/price/label.ts": "export const label = () => 1;\n"})
    with drafter_for(change) as drafter:
        draft = drafter.draft(scenario(files=["parts/price/label.ts"]))
    assert (draft.path, draft.result) == ("parts/price/__tests__/label.test.ts", "not_written")
    assert 'import { label } from "../label";' in draft.code


def test_a_function_with_a_signal_gets_a_skeleton_only_if_no_test_calls_it(repo, shop_change):
    def titles(change, with_model):
        analysis = analysis_of(change)
        return [
            s.title for s in function_scenarios(analysis, conclude(analysis, ReviewOptions()), with_model)
        ]

    tested = repo.change(SHOP | {"tests/test_add.py": GUARDING}, NO_GUARD)
    assert (
        titles(shop_change, False)
        == titles(tested, True)
        == ["`add` gives the right result where it changed"]
    )
    assert titles(tested, False) == []


@pytest.fixture(scope="module")
def shop_analysis(shop_change):
    return analysis_of(shop_change)


@given(
    st.text() | st.sampled_from(['"); x("', "a\nimport os", "a\u2028b()", "*/ \\", "a\rb"]),
    st.sampled_from(["pytest", "django", "vitest", "jest", "playwright"]),
)
def test_any_words_stay_words_in_a_skeleton(shop_analysis, words, framework):
    path = "tests/test_a.py" if framework in ("pytest", "django") else "tests/a.test.ts"
    told = scenario(title=words, area=words, steps=[words], expected=words, data=words)
    code = write_skeleton(shop_analysis, told, DraftPlace(path, "", "", ""), framework, "")
    assert not parse(path, code).root_node.has_error
    assert read_test_code(path, code).is_skeleton
    if path.endswith(".py"):
        assert len([node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]) == 1


def test_the_model_sees_the_nearest_test_and_its_page_objects_and_may_not_invent_a_locator(web_change):
    code = 'test("buys", async ({ page }) => { await expect(page.getByText("%s")).toBeVisible(); });'
    model = ScriptedModel(*(wrote(code % word, "e2e/buy.spec.ts") for word in ("Purchase", "Buy")))
    with drafter_for(web_change, model, NOT_HERE) as drafter:
        draft = drafter.draft(IN_BROWSER)
    for words in ("Runner: playwright", "### e2e/home.spec.ts", "class CartPage", "<button>Buy"):
        assert words in model.prompts[0]
    assert "No locator 'Purchase'" in model.prompts[1]
    assert (draft.code, draft.reason) == (code % "Buy" + "\n", NOT_HERE)


@pytest.mark.parametrize(
    "answer",
    [
        wrote(GUARDING, ".github/workflows/ci.yml"),
        wrote(GUARDING, "../tests/test_x.py"),
        wrote(GUARDING, "tests/linked/test_x.py"),
        wrote(GUARDING, "tests/test_shop.py"),
        wrote("def test_a():\n    pass\n"),
        wrote(GUARDING + "KEY = 'ghp_" + "a1B2" * 9 + "'\n"),
    ],
)
def test_a_model_that_insists_on_an_unsafe_draft_is_refused(shop_change, answer):
    model = ScriptedModel(answer)
    with drafter_for(shop_change, model, NOT_HERE) as drafter:
        draft = drafter.draft(scenario())
    assert (draft.result, draft.is_offered, len(model.requests)) == ("refused", False, 3)
    assert "ghp_" not in draft.code
    assert "open-sesame" not in model.prompts[0]


@pytest.mark.parametrize(
    ("answer", "result"), [(ModelError("The key is wrong."), "failed"), (wrote(""), "not_written")]
)
def test_no_file_from_the_model_is_no_draft(shop_change, answer, result):
    with drafter_for(shop_change, ScriptedModel(answer)) as drafter:
        draft = drafter.draft(scenario())
    assert (draft.result, draft.is_offered) == (result, False)
    assert draft.reason in ("The key is wrong.", "The model wrote no test. The guard is gone.")
