from dataclasses import replace

import pytest
from django_q.models import OrmQ

from reviews import signals, tasks
from reviews.features.runs import service as runs
from reviews.features.watches.service import review_branch
from reviews.jobs.lifecycle import claim
from reviews.jobs.sweeper import sweep
from reviews.models import Run, StoredReview
from tests.support.jobs import go_silent
from watches.triggers import branch_trigger, fire


def state_of(run):
    run.refresh_from_db()
    return run.state


def test_a_run_records_its_stages_and_its_verdict(run):
    assert (run.verdict, run.risks) == ("needs_testing", 1)
    assert [stage.name for stage in run.stages.all()][:3] == ["fetch", "scope", "impact"]
    assert {stage.state for stage in run.stages.all()} == {"done"}


def test_a_task_delivered_twice_reviews_once(queued, listen, half_way):
    finished = []
    listen(signals.run_finished, lambda run, **_: finished.append((run.state, run.verdict)))
    half_way(lambda run: tasks.review(run.pk))
    tasks.review(queued.pk)
    tasks.review(queued.pk)
    assert finished == [("done", "needs_testing")]
    assert queued.stages.filter(name="fetch").count() == 1


def test_a_stored_review_never_changes(run):
    with pytest.raises(TypeError, match="never changes"):
        StoredReview.objects.get().save()


def test_a_newer_push_supersedes_and_a_late_trigger_does_not(queued, watch, repo):
    first = branch_trigger(watch.branches.get(name="change"), watch.branches.get(name="main"), "pr_check")
    fire(watch, first)
    assert Run.objects.count() == 1

    repo.commit({"more.py": "x = 1\n"})
    newer = review_branch(watch, "change")
    fire(watch, replace(first, is_current=False))
    assert (state_of(queued), state_of(newer), Run.objects.count()) == ("superseded", "queued", 2)

    fire(watch, first)  # a force push back to the first commit
    assert state_of(newer) == "superseded"
    assert Run.objects.latest("id").attempt == 2


def test_a_run_cancelled_half_way_stores_nothing(queued, work, half_way):
    half_way(lambda run: runs.cancel(run))
    work()
    assert (state_of(queued), queued.verdict) == ("cancelled", "")
    assert not StoredReview.objects.exists()

    again = runs.rerun(queued.subject)
    assert again.attempt == 2
    assert runs.rerun(queued.subject) == again


def test_a_failure_is_recorded_with_its_cause(watch, repo, work):
    repo.commit({".localdost/review.yml": "arias: []\n"})
    repo.branch("change")
    repo.commit({"new.py": "x = 1\n"})
    run = review_branch(watch, "change")
    work()
    assert (state_of(run), run.verdict) == ("failed", "incomplete")
    assert "arias" in run.error
    assert run.stages.last().state == "failed"


def test_a_receiver_that_raises_does_not_lose_the_review(queued, work, listen):
    listen(signals.run_finished, lambda **_: 1 / 0)
    work()
    assert state_of(queued) == "done"


def test_an_abandoned_run_is_tried_once_more_and_then_fails(queued):
    lost = claim(Run, queued.pk)
    sweep()
    assert state_of(queued) == "running"

    go_silent(queued)
    sweep()
    assert claim(Run, queued.pk)
    assert not lost.held.exists()

    go_silent(queued)
    sweep()
    assert state_of(queued) == "failed"
    assert "stopped twice" in queued.error


def test_a_run_that_the_queue_lost_is_queued_again(queued, work):
    OrmQ.objects.all().delete()
    sweep()
    work()
    assert state_of(queued) == "done"
