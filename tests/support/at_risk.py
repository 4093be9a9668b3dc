"""Runs the review's analysis on a small change and returns its tests at risk."""

from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse

NEXT_APP = {"package.json": '{"dependencies": {"next": "15.0.0", "react": "19.0.0"}}'}


def at_risk(repo, facts, before, after):
    analysis = analyse(repo.change(before, after), facts, ReviewOptions())
    for test in analysis.tests_at_risk:
        changed = analysis.scope.by_path[test.evidence.file]
        assert test.evidence.line in changed.citable | {0}
    return analysis.tests_at_risk


def places(tests):
    return [(test.path, test.test_line) for test in tests]


def component(markup, name="Cart", imports=""):
    return f"{imports}\nexport default function {name}() {{\n  return (\n    {markup}\n  );\n}}\n".encode()


def playwright(*lines, address="/cart"):
    """The first of the lines is line 4."""
    start = ['import { test, expect } from "@playwright/test";', 'test("pays", async ({ page }) => {']
    return "\n".join([*start, f'  await page.goto("{address}");', *(f"  {line}" for line in lines), "});\n"])
