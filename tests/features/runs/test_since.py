from reviews.engine.keys import APP_START
from reviews.engine.schema import CodeRef, ComparedPage, Difference, PageComparison
from reviews.engine.since import since
from tests.support.claims import at_risk, case, item, review, risk, run


def counts(*pushes):
    return {name: len(found) for name, found in since(*pushes)._asdict().items() if found}


def test_a_risk_whose_line_was_edited_is_still_open():
    assert counts(review(risks=[risk()]), review(risks=[risk(key="edited")])) == {"still_open": 1}


def test_a_dismissed_or_milder_risk_is_not_fixed():
    assert counts(review(risks=[risk()]), review(risks=[risk(dismissed="Meant")])) == {}
    assert counts(review(risks=[risk()]), review(risks=[risk(severity="low")])) == {}


def test_what_is_no_longer_found_is_fixed_only_if_its_lines_came_back():
    earlier = review(risks=[risk()], tests_at_risk=[at_risk(evidence=CodeRef(file="shop/cart.py", line=1))])
    assert counts(earlier, review()) == {"unknown": 2}
    assert counts(earlier, review(missing=["Not read."])) == {"unknown": 2}
    assert counts(earlier, review(), lambda ref, at_base: True) == {"fixed": 2}


def test_a_test_at_risk_is_fixed_once_it_passes():
    earlier = review(tests_at_risk=[at_risk()])
    assert counts(earlier, review(test_run=run(case("passed")))) == {"fixed": 1}
    assert counts(earlier, review(test_run=run(case("passed", path="test_other.py")))) == {"unknown": 1}


def test_an_app_that_did_not_start_is_fixed_once_a_page_opens():
    earlier = review(risks=[risk(key=APP_START, basis="ran")])
    for outcome, fate in (("not_visited", "unknown"), ("same", "fixed")):
        pages = PageComparison(pages=[ComparedPage(address="/", outcome=outcome)])
        assert counts(earlier, review(page_comparison=pages), lambda ref, at_base: True) == {fate: 1}


def test_a_risk_that_the_tests_showed_is_fixed_once_its_places_are_compared_without_it():
    lost = Difference(key="lost", kind="field", where="GET /tags/", summary="", places=["GET /tags/"])
    earlier = review(risks=[risk(key="lost", basis="ran")], differences=[lost])
    for places, found, fate in (
        (["GET /tags/"], [], "fixed"),
        (["GET /users/"], [], "unknown"),
        (["GET /tags/"], [lost.model_copy(update={"key": "another field"})], "unknown"),
    ):
        later = review(page_comparison=PageComparison(places=places), differences=found)
        assert counts(earlier, later) == {fate: 1}


def test_a_broken_test_is_fixed_only_once_it_passes():
    broken = review(test_run=run(case("failed", "change")))
    assert counts(review(), broken) == {"new": 1}
    assert counts(broken, broken) == {"still_open": 1}
    assert counts(broken, review(test_run=run(case("passed")))) == {"fixed": 1}
    assert counts(broken, review(test_run=run(case("skipped")))) == {"unknown": 1}
    assert counts(broken, review()) == {"unknown": 1}


def test_a_risk_that_a_person_tested_is_not_open():
    tested = item(risk_ids=["r1"], result="passed", result_source="manual")
    assert counts(review(risks=[risk()]), review(risks=[risk()], what_to_test=[tested])) == {}


def test_a_broken_test_that_was_weakened_until_it_passed_is_not_fixed():
    broken, passing = review(test_run=run(case("failed", "change"))), run(case("passed"))
    silenced = risk(file="test_cart.py", basis="ran")
    assert counts(broken, review(test_run=passing, risks=[silenced])) == {"new": 1, "unknown": 1}
    meant = silenced.model_copy(update={"dismissed": "The total is meant to change."})
    assert counts(broken, review(test_run=passing, risks=[meant])) == {"fixed": 1}
