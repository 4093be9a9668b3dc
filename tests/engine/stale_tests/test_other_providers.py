"""Other files have the value too: did the test get it from the one that changed?"""

import pytest

from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse, conclude
from reviews.render.words import basis_words
from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

PAGE, OTHER, SPEC = "app/cart/page.tsx", "app/account/page.tsx", "e2e/cart.spec.ts"
CLICK = 'await page.getByText("Remove").click();'
BEFORE = {**NEXT_APP, PAGE: component("<b>Remove</b>"), SPEC: playwright(CLICK)}
AFTER = {PAGE: component("<b>Discard</b>")}


@pytest.mark.parametrize(
    "rival", ["<b>Remove</b>", "<b>Remove this address for good</b>", '<b onClick={go("remove")} />']
)
def test_a_page_that_the_test_never_opens_is_no_excuse(repo, facts, rival):
    assert places(at_risk(repo, facts, {**BEFORE, OTHER: component(rival)}, AFTER)) == [(SPEC, 4)]


@pytest.mark.parametrize(
    ("other", "basis", "wording"),
    [("<b />", "script", "proved by script"), ("<b>Remove</b>", "likely", "likely")],
)
def test_a_guess_between_files_is_only_likely(repo, facts, other, basis, wording):
    change = repo.change({**BEFORE, OTHER: component(other)}, AFTER)
    review = conclude(analyse(change, facts, ReviewOptions()), ReviewOptions())
    [found] = review.tests_at_risk
    assert (found.basis, basis_words(found), found.confirmed) == (basis, wording, basis == "script")


def test_a_page_that_the_test_opens_too_may_give_the_value(repo, facts):
    files = {
        OTHER: component("<b>Remove</b>"),
        "e2e/all.spec.ts": playwright('page.goto("/account");', CLICK),
    }
    assert places(at_risk(repo, facts, BEFORE | files, AFTER)) == [(SPEC, 4)]


def test_a_part_of_the_changed_page_may_give_the_value(repo, facts):
    row = 'import Row from "../../ui/row";'
    before = {PAGE: component("<b>Remove<Row /></b>", imports=row), "ui/row.tsx": component("<b>Remove</b>")}
    assert at_risk(repo, facts, BEFORE | before, {PAGE: component("<b><Row /></b>", imports=row)}) == []


def test_a_state_in_the_changed_file_is_not_its_label(repo, facts):
    after = {PAGE: component('<b onClick={() => go("remove")}>Discard</b>')}
    assert places(at_risk(repo, facts, BEFORE, after)) == [(SPEC, 4)]


def test_what_another_test_types_is_no_excuse(repo, facts):
    typing = 'test("types", async ({ page }) => { await page.fill("input", "Remove"); });\n'
    assert places(at_risk(repo, facts, {**BEFORE, SPEC: playwright(CLICK) + typing}, AFTER)) == [(SPEC, 4)]
