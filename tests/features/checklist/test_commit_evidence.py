"""What a run showed belongs to its commit."""

import pytest
from django.core.files.base import ContentFile

from reviews.engine import evidence, schema
from reviews.features.checklist.not_a_risk import dismiss_risk, restore_risk
from reviews.features.checklist.service import mark_tested
from reviews.features.runs import artifacts
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.runs.service import rerun
from reviews.features.runs.test_jobs import open_job
from reviews.features.tests.service import cancel_job
from reviews.models import Run, TestJob
from tests.support import claims, scripted_model
from tests.support.changes import AMOUNT, BROKEN, compared, item_of, refunds, reviewed, run_of, since
from tests.support.scripted_model import cited, finds, rules_on

ROUNDING = {"cards.py": refunds(rounds=True)}


@pytest.fixture
def first(folder):
    return reviewed(folder, "sale", ROUNDING)


@pytest.fixture
def again(folder):
    def review_again(run):
        rerun(run.subject)
        folder.settle()
        return run_of(run.head_commit)

    return review_again


def test_results_pages_the_probe_and_a_catch_outlive_review_again(first, again, client, tester):
    probe = schema.Probe(not_tried=1)
    add_evidence(first, compared())
    add_evidence(first, evidence.Probed(probe=probe))
    add_evidence(first, evidence.TestResults(run=claims.run(claims.case("passed"))))
    add_evidence(first, evidence.Unfinished(stage="tests", reason="It was cancelled."))
    artifacts.keep(first, "before.png", ContentFile(b"picture"))
    second = again(first)
    add_evidence(first, evidence.AddedItems(risks=[claims.risk(key="caught", basis="ran")]))  # it ended late

    review = assessed(second)
    assert [risk.key for risk in review.risks] == ["fault", "caught"]
    assert (review.probe, len(review.page_comparison.pages)) == (probe, 2)
    second.refresh_from_db()
    assert (second.attempt, second.tests_passed, second.high_risks) == (2, 1, 2)
    assert "cancelled" not in second.verdict_reason
    client.force_login(tester)
    assert client.get(f"/runs/{second.pk}/artifacts/before.png").getvalue() == b"picture"
    assert 'id="probe"' in client.get(second.get_absolute_url()).text


def test_test_results_hold_only_for_the_base_that_they_ran_with(folder, first):
    add_evidence(first, compared())
    add_evidence(first, evidence.TestResults(run=claims.run(claims.case("passed"))))
    reviewed(folder, "sale", {"README.md": "A fine shop\n"})
    reviewed(folder, "main", {"NOTES.md": "Moved on\n"})
    folder.repo.git("branch", "-f", "sale", first.head_commit)
    folder.settle()
    review = assessed(run_of(first.head_commit))
    assert (Run.objects.filter(head_commit=first.head_commit).count(), review.test_run) == (2, None)
    assert review.page_comparison


def test_results_of_a_run_that_was_cut_off_do_not_pass_for_a_later_one_s(first, again):
    add_evidence(first, evidence.TestResults(run=claims.run(claims.case("passed"), under_way=True)))
    assert assessed(again(first)).test_run is None


def test_a_proved_risk_stays_when_a_second_reading_misses_it(folder, backend, again, settings):
    backend.server.play(finds(scripted_model.risk(cited("cards.py", 8), title="Rounds a refund")), rules_on())
    first = reviewed(folder, "sale", ROUNDING)
    [risk] = assessed(first).risks
    add_evidence(first, evidence.Proof(key=risk.key, reason="A drafted test fails."))
    backend.server.play(finds())
    folder.watch.memories.create(kind="convention", text="Refunds are rounded.")
    second = again(first)
    assert second.stored_review.review.risks == []
    assert [(each.title, each.basis) for each in assessed(second).risks] == [(risk.title, "ran")]


def test_a_broken_page_is_fixed_only_once_it_opens_and_a_page_s_mark_holds(folder, first, tester):
    add_evidence(first, compared())
    mark_tested(first, "look", "passed", tester)
    second = reviewed(folder, "sale", {"README.md": "A fine shop\n"})

    def state():
        return since(second), item_of(second, "look").result

    job = open_job(second, TestJob.Kind.PAGES)
    assert state() == ({"unknown": [BROKEN]}, "passed")
    cancel_job(job)
    assert state() == ({"unknown": [BROKEN]}, "passed")
    for outcome, fate in (("not_visited", "unknown"), ("broken", "still_open"), ("same", "fixed")):
        add_evidence(second, compared(outcome))
        assert state() == ({fate: [BROKEN]}, "passed")

    third = reviewed(folder, "sale", {"shop.css": "p { color: red }\n"})
    add_evidence(third, compared())
    assert item_of(third, "look").retest


def test_a_dismissal_reaches_other_branches_with_who_and_when(folder, first, client, tester, owner):
    earlier = reviewed(folder, "earlier", ROUNDING | {"README.md": "One\n"})
    for run in (first, earlier):
        add_evidence(run, compared())
    dismiss_risk(first, "fault", "The page is retired", tester)
    later = reviewed(folder, "later", ROUNDING | {"README.md": "Two\n"})
    add_evidence(later, compared())

    client.force_login(owner)
    for run in Run.objects.all():
        assert (run.risks, run.risks_dismissed) == (0, 1)
        row = client.get(run.get_absolute_url()).text.partition('<div class="outcome">\n    <p')[2]
        assert ("tester, <time" in row, "The page is retired" in row) == (True, True)
    restore_risk(later, "fault", owner)
    assert [run.risks for run in Run.objects.all()] == [1, 1, 1]


def test_what_was_folded_into_a_dismissed_risk_does_not_come_back(folder, backend, tester):
    twin = scripted_model.risk(cited("cards.py", 2), title="Refunds can be negative", severity="medium")
    backend.server.play(lambda prompt: (rules_on() if "Rule once on each" in prompt else finds(twin))(prompt))
    first = reviewed(folder, "sale", {"cards.py": refunds(AMOUNT)})
    [risk] = assessed(first).risks
    assert risk.folded
    dismiss_risk(first, risk.key, "The form checks it", tester)
    assert assessed(reviewed(folder, "sale", {"README.md": "A fine shop\n"})).shown_risks == []


def test_what_a_whole_run_brings_is_marked_and_dismissed_like_any_other(folder, first, again, tester):
    silenced = claims.risk(key="silenced", file="cards.py", line=8, basis="ran", title="It silences a test")
    unsteady = claims.item(key="unsteady-1", basis="ran", type="manual", area_id="")
    early = evidence.TestResults(run=claims.run(claims.case("passed"), under_way=True))
    clean = evidence.TestResults(run=claims.run(claims.case("passed"), extent="whole"))
    whole = clean.model_copy(update={"risks": [silenced], "what_to_test": [unsteady]})
    for entry in (early, whole):
        add_evidence(first, entry)
    mark_tested(first, unsteady.key, "failed", tester, "A race in the refund")
    dismiss_risk(first, silenced.key, "It is meant", tester)

    def state(run):
        return item_of(run, unsteady.key).result_note, [risk.dismissed for risk in assessed(run).risks]

    second = again(first)
    add_evidence(second, early)
    assert state(second) == ("A race in the refund", ["It is meant"])
    third = reviewed(folder, "sale", {"README.md": "A fine shop\n"})
    for entry, risks in ((early, []), (whole, ["It is meant"]), (clean, [])):
        add_evidence(third, entry)
        assert (state(third), third.verdict) == (("A race in the refund", risks), "failed")
        assert "fixed" not in since(third)


def test_a_risk_that_a_run_found_is_fixed_only_with_its_whole_file(folder):
    run = reviewed(folder, "sale", {"cards.py": refunds(rounds=True, tail="    skip()\n")})
    found = claims.risk(file="cards.py", line=8, basis="ran")
    results = evidence.TestResults(run=claims.run(claims.case("passed"), extent="whole"), risks=[found])
    for text, fate in ((refunds(tail="    skip()\n"), "unknown"), (refunds(), "fixed")):
        add_evidence(run, results)
        run = reviewed(folder, "sale", {"cards.py": text, "README.md": fate})
        assert since(run) == {fate: [found.title]}
