import pytest

from reviews.engine.evidence import NotARisk, Tick
from reviews.engine.schema import ReleaseNotesImpact
from reviews.features.runs.evidence import add_evidence
from reviews.models import Run
from tests.support.github.sample_reviews import HEAD, failing, sample_risk

MERGE = f"merge:{HEAD}"
CRITICAL = [sample_risk(text="A total is rounded twice", severity="critical", area_id="a1")]
PASSED = [Tick(key="test-1", result="passed")]
BREAKING = ReleaseNotesImpact(breaking=True)

PUSHED = {
    "a test that the change breaks": ({"evidence": [failing("pays")]}, "test_failure", "normal"),
    "a confirmed critical risk": ({"risks": CRITICAL}, "critical_risk", "high"),
    "a merged high risk with no passing test": ({"key": MERGE}, "breaking_merge", "normal"),
    "a breaking merge, even when tested": (
        {"key": MERGE, "evidence": PASSED, "release_notes_impact": BREAKING},
        "breaking_merge",
        "normal",
    ),
}
QUIET = {
    "a high risk before the merge": {"release_notes_impact": BREAKING},
    "a critical risk that nobody confirmed": {"risks": [sample_risk(severity="critical", basis="none")]},
    "a critical risk with a passing test": {"risks": CRITICAL, "evidence": PASSED},
    "a dismissed critical risk": {"risks": CRITICAL, "evidence": [NotARisk(key="risk-1", reason="Meant")]},
    "a merged high risk that was tested": {"key": MERGE, "evidence": PASSED},
    "a breaking merge with a mild risk": {
        "key": MERGE,
        "risks": [sample_risk(severity="medium")],
        "release_notes_impact": BREAKING,
    },
}


@pytest.mark.parametrize("case", PUSHED)
def test_what_is_pushed_unless_the_watch_excludes_it(case, phone, finish, shop):
    review, rule, urgency = PUSHED[case]
    finish(**review)
    assert [request.headers["Urgency"] for request in phone.received] == [urgency]

    shop.notify_when.remove(rule)
    shop.save()
    finish(**review)
    assert len(phone.received) == 1


def test_what_stays_quiet(phone, finish):
    for case, review in QUIET.items():
        finish(**review)
        assert not phone.received, case
        Run.objects.all().delete()


def test_a_test_that_fails_on_the_base_too_stays_quiet(phone, finish):
    results = failing("pays")
    results.run.cases[0] = results.run.cases[0].model_copy(update={"cause": "preexisting"})
    finish(evidence=[results])
    assert not phone.received


def test_the_payload_names_the_risk_and_links_to_the_checklist(phone, finish, shop):
    run = finish(risks=CRITICAL, head=HEAD)
    assert phone.payloads == [
        {
            "title": "PR #58 Checkout: 1 critical risk unconfirmed by tests. Test 1 flow before merge.",
            "body": "shop: A total is rounded twice",
            "path": f"/runs/{run.pk}/#what-to-test",
            "tag": f"qa:{shop.pk}:{HEAD}",
            "urgency": "high",
        }
    ]
    assert b"rounded" not in phone.received[0].body


def test_a_commit_is_pushed_once(phone, finish, work):
    run = finish(risks=CRITICAL, head=HEAD)
    add_evidence(run, failing("pays"))
    finish(risks=CRITICAL, head=HEAD)
    assert len(phone.received) == 1
    finish(risks=CRITICAL)
    assert len(phone.received) == 2


def test_it_waits_for_the_tests_and_repeats_none_of_their_output(phone, finish, work):
    run = finish(risks=CRITICAL, run={"is_testing": True})
    assert not phone.received
    Run.objects.update(is_testing=False)
    add_evidence(run, failing("pays"))
    work()
    [payload] = phone.payloads
    assert "Failed: tests/cart.spec.ts › pays" in payload["body"]
    assert "PRIVATE" not in str(payload)


def test_late_results_of_a_replaced_push_stay_quiet(phone, finish, work):
    older = finish()
    finish()
    add_evidence(older, failing("pays"))
    work()
    assert not phone.received


def test_the_longest_wording_fits_every_service(phone, finish):
    finish(risks=[sample_risk(text="🧨" * 5000, severity="critical")], evidence=[failing("🧨" * 5000)])
    assert len(phone.received[0].body) <= 4096
    assert len(phone.payloads[0]["title"]) < 120
