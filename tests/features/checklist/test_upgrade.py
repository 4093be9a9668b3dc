"""What release 0.1.0 stored counts by today's rules."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from reviews.features.checklist.service import mark_tested
from reviews.features.runs.evidence import assessed
from reviews.models import Announcement, Run, Subject
from reviews.signals import repeat_announcements
from tests.support.changes import AMOUNT, CLOSED, merged, must_test, needs_you, refunds, reviewed


def upgrade():
    for step in import_module("reviews.migrations.0015_join_earlier_merges").Migration.operations:
        step.code(apps, None)
    import_module("reviews.migrations.0017_failures_wait_for_a_person").note_merges(apps, None)
    Announcement.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    repeat_announcements()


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
