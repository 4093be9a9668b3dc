from dataclasses import replace

import pytest

from reviews.engine.analysis import Draft
from reviews.engine.merge import merge
from reviews.engine.options import Dismissal, ReviewOptions
from reviews.engine.schema import CodeRef, QaReview, VerifierNote
from tests.support.claims import findings, item, risk
from tests.support.reviews import analysis_of

REFUTED = VerifierNote(status="refuted", reason="Line 2 prevents it.")


@pytest.fixture
def analysis(repo):
    return analysis_of(repo.change({}, {"shop/cart.py": "price = 1\ntotal = price * 2\nshow(total)\n"}))


@pytest.fixture
def merged(analysis):
    def run(options=None, **fields):
        return merge(replace(analysis, signals=[]), Draft(**findings(**fields)), options or ReviewOptions())

    return run


def test_a_refuted_risk_is_dropped_and_its_test_is_no_longer_a_must(merged):
    review = merged(risks=[risk(verifier=REFUTED)], what_to_test=[item(risk_ids=["r1"])])

    assert review.risks == []
    assert review.dropped_by_verifier[0].title == "The total rounds twice"
    assert (review.what_to_test[0].priority, review.what_to_test[0].risk_ids) == ("should", [])


@pytest.mark.parametrize("fields", [{"basis": "script"}, {"kind": "prompt_injection"}])
def test_the_verifier_can_neither_drop_nor_bury_a_protected_risk(merged, fields):
    note = REFUTED.model_copy(update={"severity": "low"})
    (shown,) = merged(risks=[risk(verifier=note, confidence=0.1, **fields)]).shown_risks

    assert shown.verifier.status == "uncertain"


@pytest.mark.parametrize(("asked", "severity", "hidden"), [("low", "low", 1), ("critical", "high", 0)])
def test_the_verifier_may_only_lower_severity(merged, asked, severity, hidden):
    review = merged(risks=[risk(verifier=VerifierNote(status="confirmed", reason="Yes.", severity=asked))])

    assert (review.risks[0].severity, review.below_threshold) == (severity, hidden)


def test_a_lens_raises_the_floor(merged, analysis):
    lens = max(analysis.lenses, key=lambda lens: lens.confidence_floor)
    confidence = lens.confidence_floor - 0.01
    risks = [risk(source=f"lens:{lens.name}", confidence=confidence), risk(2, id="r2", confidence=confidence)]
    review = merged(ReviewOptions(min_confidence=0.1), risks=risks)

    assert [(below.id, below.floor) for below in review.below_floor] == [("r1", lens.confidence_floor)]
    assert [kept.evidence[0].line for kept in review.risks] == [2]


def test_risks_on_one_line_fold_into_the_worst_with_their_signals_and_tests(merged):
    review = merged(
        risks=[risk(id="a", severity="medium", signals=["s1"]), risk(id="b", signals=["s2"])],
        what_to_test=[item(risk_ids=["a"])],
    )

    assert [(kept.id, kept.severity, kept.signals) for kept in review.risks] == [("r1", "high", ["s2", "s1"])]
    assert review.what_to_test[0].risk_ids == ["r1"]


def test_a_risk_in_a_test_file_becomes_evidence_for_the_top_product_risk(merged):
    skipped = risk(4, "tests/test_cart.py", id="r2", title="A test is switched off", basis="script")
    (kept,) = merged(risks=[skipped, risk(basis="script")]).risks

    assert kept.evidence[1] == CodeRef(file="tests/test_cart.py", line=4)
    assert kept.why.endswith("Also: A test is switched off.")


def test_a_proved_risk_never_folds_into_an_unconfirmed_one(merged):
    review = merged(risks=[risk(severity="critical"), risk(id="r2", basis="script")])

    assert [kept.basis for kept in review.risks] == ["none", "script"]
    assert len({kept.key for kept in review.risks}) == 2


def test_a_dismissed_risk_stays_out_of_sight(merged):
    options = ReviewOptions(dismissals=(Dismissal("risk", "Rounding", "shop/cart.py", "Meant"),))

    assert merged(options, risks=[risk()]).shown_risks == []


def test_a_derived_key_survives_new_wording(merged):
    keys = {merged(risks=[risk(key="", title=title)]).risks[0].key for title in ("One", "Another")}

    assert len(keys) == 1


def test_what_was_not_read_or_answered_makes_the_review_incomplete(analysis):
    record = merge(analysis, Draft(**findings(undelivered=["shop/cart.py:1-3"])), ReviewOptions()).coverage

    assert (record.status, record.hunks, record.hunks_delivered) == ("incomplete", 1, 0)
    assert "shop/cart.py:1-3" in record.missing[0]
    assert "got no answer" in record.missing[1]


def test_the_stored_form_is_redacted_and_reads_back(merged):
    review = merged(risks=[risk(why="It logs ghp_" + "a1B2" * 9)])
    stored = review.model_dump_json()

    assert "ghp_" not in stored
    assert '"source":null' in stored
    assert "lineEnd" not in stored
    assert QaReview.model_validate_json(stored) == review
