"""Real runners, in the real sandbox."""

import subprocess
import sys

import pytest

from reviews.demo.repository import build_shop
from reviews.engine.drafts.records import DraftedTest
from reviews.engine.languages.testing.records import NOT_WRITTEN
from reviews.repos.ranges import open_change
from tests.support.drafts import (
    CATCHING,
    GUARDING,
    HEADER,
    NO_GUARD,
    PATH,
    SHOP,
    borrow_environment,
    drafter_for,
    scenario,
    wrote,
)
from tests.support.runner import project
from tests.support.scripted_model import ScriptedModel

pytestmark = pytest.mark.slow

FLAKY = """
import os

def test_sometimes():
    seen = os.path.exists("seen")
    open("seen", "w").close()
    assert seen
"""
WRONG_IMPORT = CATCHING.replace("shop.cart", "shop.basket")


def ran(drafter, path, code):
    unrun = DraftedTest(scenario=scenario(), path=path, code=code, result="cannot_run", reason="")
    return drafter.run(unrun).draft


@pytest.fixture(autouse=True)
def _bubblewrap(program):
    program("bwrap")


@pytest.fixture
def python_shop(repo):
    change = repo.change(SHOP, NO_GUARD | {"shop/tax.py": "RATE = 20\n"})
    folder = borrow_environment(repo)
    return lambda model=None: drafter_for(change, model, local_path=folder)


def installed(repo, name, program):
    repo.write(project(name) | {".gitignore": "node_modules\n"})
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=repo.path, check=True)
    return str(repo.path)


def test_pytest_gives_each_result(python_shop):
    drafts = {
        "catches": CATCHING,
        "covers": "from shop.tax import RATE\n\ndef test_rate():\n    assert RATE == 20\n",
        "guards": GUARDING,
        "fails_on_both": GUARDING.replace("== 1", "== 2"),
        "flaky": FLAKY,
        "cannot_run": WRONG_IMPORT,
        "not_written": GUARDING.replace("def ", "@pytest.mark.skip\ndef "),
    }
    with python_shop() as drafter:
        proved = {result: ran(drafter, PATH, code) for result, code in drafts.items()}
    assert {result: draft.result for result, draft in proved.items()} == {result: result for result in drafts}
    assert "DID NOT RAISE" in proved["catches"].output
    assert "shop.basket" in proved["cannot_run"].output
    assert "basket" not in proved["cannot_run"].reason


def test_an_exception_on_the_head_alone_is_no_catch(python_shop):
    raising = HEADER + (
        "def test_a():\n    cart = []\n    try:\n        add(cart, SimpleNamespace(stock=0), 1)\n"
        "    except ValueError:\n        pass\n    assert [1][len(cart)]\n"
    )
    with python_shop() as drafter:
        draft = ran(drafter, PATH, raising)
    assert (draft.result, "It passes on the base." in draft.reason) == ("cannot_run", True)


def test_a_draft_is_repaired_from_its_error(python_shop):
    model = ScriptedModel(wrote(WRONG_IMPORT), wrote(CATCHING))
    with python_shop(model) as drafter:
        draft = drafter.draft(scenario())
    assert (draft.result, draft.repairs, draft.code) == ("catches", 1, CATCHING)
    assert "No module named 'shop.basket'" in model.prompts[1]


def test_two_repairs_are_all_and_none_may_weaken(python_shop):
    stubborn = ScriptedModel(wrote(WRONG_IMPORT))
    weakening = ScriptedModel(wrote(WRONG_IMPORT), wrote(GUARDING))
    with python_shop(stubborn) as drafter:
        assert (drafter.draft(scenario()).repairs, len(stubborn.requests)) == (2, 3)
    with python_shop(weakening) as drafter:
        draft = drafter.draft(scenario())
    assert (draft.result, draft.code) == ("cannot_run", WRONG_IMPORT)
    assert "turned away" in draft.reason


def test_a_skeleton_imports_what_exists_and_is_skipped(repo, python_shop):
    with python_shop() as drafter:
        draft = drafter.draft(scenario())
    repo.write({draft.path: draft.code})
    done = subprocess.run(
        [".venv/bin/python", "-m", "pytest", "-rs", draft.path], cwd=repo.path, capture_output=True, text=True
    )
    assert "1 skipped" in done.stdout
    assert NOT_WRITTEN in done.stdout


def test_django_catches_a_wrong_cent_in_the_demo(tmp_path):
    build_shop(tmp_path / "shop")
    (tmp_path / "shop/.venv").symlink_to(sys.prefix)
    code = (
        "from decimal import Decimal\nfrom django.test import SimpleTestCase\n"
        "from shop.pricing import discounted\n\n"
        "class Tests(SimpleTestCase):\n    def test_half_a_cent(self):\n"
        '        self.assertEqual(discounted(Decimal("4.25"), 50), Decimal("2.13"))\n'
    )
    model = ScriptedModel(wrote(code, "shop/tests/test_rounding.py"))
    with (
        open_change(str(tmp_path / "shop"), "main", "spring-sale") as change,
        drafter_for(change, model, local_path=str(tmp_path / "shop")) as drafter,
    ):
        assert drafter.draft(scenario(files=["shop/pricing.py"])).result == "catches"
    assert "Django's test runner" in model.prompts[0]


def test_vitest_catches_covers_and_cannot_run(repo, program):
    folder = installed(repo, "unit", program)
    test = 'import { test, expect } from "vitest";\nimport { tax } from "./tax.js";\n'
    test += 'test("taxes", () => expect(tax(10)).toBe(%s));\n'
    before = {"src/tax.js": "export const tax = (price) => price / 5;", "src/old.test.js": test % 2}
    change = repo.change(before, {"src/tax.js": "export const tax = (price) => price / 2;"})
    drafts = (test % 2, test % 5, (test % 2).replace("tax.js", "vat.js"))
    with drafter_for(change, local_path=folder) as drafter:
        results = [ran(drafter, "src/new.test.js", code).result for code in drafts]
    assert results == ["catches", "covers", "cannot_run"]


def test_playwright_catches_in_a_real_browser(repo, program):
    program("chromium")
    folder = installed(repo, "e2e", program)
    spec = 'import { test, expect } from "@playwright/test";\ntest("titles", async ({ page }) => {\n'
    spec += '  await page.goto("/");\n  const title = await page.getByRole("heading").innerText();\n'
    spec += '  expect(title).toBe("Shop");\n});\n'
    before = {
        "home.html": "<h1>Shop</h1>",
        "server.js": 'require("http").createServer((_, reply) => {'
        'reply.setHeader("content-type", "text/html");'
        'reply.end(require("fs").readFileSync("home.html")); }).listen(4100);',
        "playwright.config.js": 'module.exports = { use: { baseURL: "http://localhost:4100" },'
        'webServer: { command: "node server.js", port: 4100 } };',
        "e2e/home.spec.ts": spec,
    }
    change = repo.change(before, {"home.html": "<h1>Shpo</h1>"})
    with drafter_for(change, ScriptedModel(wrote(spec, "e2e/title.spec.ts")), local_path=folder) as drafter:
        draft = drafter.draft(scenario(type="e2e", files=["home.html"]))
    assert (draft.result, "Shpo" in draft.output) == ("catches", True), draft
