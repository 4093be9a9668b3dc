"""What release 0.1.0 stored counts by today's rules."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps

from reviews.features.checklist.service import mark_tested
from reviews.features.runs.evidence import assessed
from reviews.jobs import outbox
from reviews.models import OutboxMessage, Run, Subject
from tests.support.changes import AMOUNT, CLOSED, merged, must_test, needs_you, refunds, reviewed


def announcement(run_id, signal):
    """What migration 0019 makes of one."""
    return OutboxMessage(kind="signal", run_id=run_id, payload=signal)


announcement.objects = OutboxMessage.objects


def get_model(app, name):
    return announcement if name == "Announcement" else apps.get_model(app, name)


def upgrade():
    for step in import_module("reviews.migrations.0015_join_earlier_merges").Migration.operations:
        step.code(SimpleNamespace(get_model=get_model), None)
    import_module("reviews.migrations.0017_failures_wait_for_a_person").note_merges(apps, None)
    outbox.deliver_due()


def test_a_failure_that_a_push_and_a_merge_hid_needs_a_person_again(site, tester):
    first = reviewed(site, "cards", {"cards.py": refunds(AMOUNT)})
    mark_tested(first, must_test(first), "failed", tester, "Refunded -5")
    reviewed(site, "cards", {"cards.py": refunds(AMOUNT, cleans=True)})
    merge = merged(site, "cards", "squash" if site.watch.source == "github" else "fast-forward")
    Subject.objects.update(merged_into=None, is_merged=False, has_failure=False, verdict="not_tested")
    Run.objects.exclude(pk=first.pk).update(verdict="not_tested")

    upgrade()
    assert needs_you() == [merge.pk]
    assert "Refunded -5" in [item.result_note for item in assessed(merge).what_to_test]
    assert all(run.verdict == assessed(run).verdict.state for run in Run.objects.all())


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_an_earlier_merge_is_found_by_what_it_changed(folder, tester, how):
    branch, other = (
        reviewed(folder, name, {"cards.py": refunds(check)})
        for name, check in (("cards", AMOUNT), ("other", CLOSED))
    )
    for run in (branch, other):
        mark_tested(run, must_test(run), "failed", tester, f"Wrong in {run.head_ref}")
    merge = merged(folder, "cards", how)
    Subject.objects.update(merged_into=None, is_merged=False, has_failure=False)
    if how == "squash":
        Subject.objects.update(closed_at=None)

    upgrade()
    assert needs_you() == [merge.pk, other.pk]
    assert [item.result_note for item in assessed(merge).what_to_test if item.result] == ["Wrong in cards"]
    assert list(Subject.objects.filter(is_merged=True)) == [branch.subject]
