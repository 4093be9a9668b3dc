"""A watch's model, through the worker and a real client."""

from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from reviews.engine.evidence import NotARisk
from reviews.features.runs import service as runs
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.models import Run
from tests.support.model_servers import Fail, Say
from tests.support.scripted_model import cited, finds, risk, rules_on
from tests.support.testruns import HARMLESS_EDIT, fresh
from tests.support.web import CART_WITHOUT_GUARD
from watches.models import Watch

FOUND = finds(risk(cited("cart.py", 3), title="The message hides the stock"))


def reviewer_then_verifier(prompt):
    return (rules_on() if "Rule once on each of" in prompt else FOUND)(prompt)


@pytest.fixture
def review(model, push, work):
    Watch.objects.update(run_tests=False)
    model.play(reviewer_then_verifier)

    def read(files=HARMLESS_EDIT, branch="change"):
        run = push(files, branch)
        work()
        return fresh(run)

    return read


def test_the_watchs_models_words_and_memory_reach_the_reviewer(shop, model, review):
    Watch.objects.update(mission="Sell only what is there", must_not="Never oversell")
    shop.memories.create(kind="convention", text="Stock is counted in boxes")
    run = review()
    assert [request.body["model"] for request in model.requests] == ["reader", "checker"]
    for words in ("Sell only what is there", "Never oversell", "Stock is counted in boxes"):
        assert words in model.requests[0].text
    assert assessed(run).risks[0].basis == "verifier"
    assert run.cost_usd == pytest.approx(sum(done.cost_usd for done in assessed(run).passes), abs=1e-5)
    assert run.cost_usd > 0


def test_the_same_input_is_paid_for_once(model, review, work):
    again = runs.rerun(review().subject)
    work()
    assert (len(model.requests), fresh(again).cost_usd, fresh(again).risks) == (2, 0, 1)


def test_a_new_push_brings_the_earlier_items(model, review):
    key = assessed(review()).risks[0].key
    review({"more.py": "def more():\n    return 1\n"})
    assert key in model.requests[2].text


def test_a_dismissal_holds_across_the_watch_until_it_is_taken_back(model, review, tester):
    first = review()
    key = assessed(first).risks[0].key
    add_evidence(first, NotARisk(key=key, reason="Support asked for this wording"), tester)
    assert review({}, "other").risks == 0
    assert "Support asked for this wording" in model.requests[2].text
    add_evidence(first, NotARisk(key=key, reason=None), tester)
    assert review({}, "third").risks == 1


def test_the_ceiling_of_a_run(model, review):
    Watch.objects.update(max_run_cost_usd=0.0001)
    run = review()
    assert (run.verdict, model.requests) == ("incomplete", [])
    assert "cost ceiling" in run.verdict_reason


def test_the_ceiling_of_a_day(model, review):
    Watch.objects.update(max_daily_cost_usd=5)
    first = review()
    assert first.verdict != "incomplete"
    Run.objects.update(cost_usd=5)
    assert (
        "cost ceiling" in review({"cart.py": HARMLESS_EDIT["cart.py"].replace("many", "much")}).verdict_reason
    )
    Run.objects.update(started_at=timezone.now() - timedelta(hours=25))
    assert review({"cart.py": HARMLESS_EDIT["cart.py"].replace("many", "big")}).verdict != "incomplete"


def test_a_cancelled_review_still_counts_what_it_spent(model, review):
    def cancel_and_answer(prompt):
        runs.cancel(Run.objects.get())
        connections.close_all()
        return FOUND(prompt)

    model.play(cancel_and_answer)
    run = review()
    assert (run.state, len(model.requests)) == ("cancelled", 1)
    assert run.cost_usd > 0


@pytest.mark.parametrize("failure", [Fail(401), Say("I would rather chat.")])
def test_a_backends_failure_leaves_the_rules_review(model, review, failure):
    model.play(failure)
    run = review({"cart.py": CART_WITHOUT_GUARD})
    assert (run.state, run.verdict) == ("done", "incomplete")
    assert "Only the rules ran" in run.verdict_reason
    assert assessed(run).risks[0].kind == "guard_removed"


@pytest.mark.parametrize("setting", [{"backend": "nonesuch"}, {"tool_mode": "read"}])
def test_so_does_a_setting_that_cannot_work(review, setting):
    Watch.objects.update(**setting)
    run = review({"cart.py": CART_WITHOUT_GUARD})
    assert (run.state, run.verdict, run.risks) == ("done", "incomplete", 1)
