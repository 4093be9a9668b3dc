"""What release 0.1.0 stored counts by today's rules."""

from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.utils import timezone

from reviews.models import Announcement, Run, Subject
from reviews.services.checklist import mark_tested
from reviews.services.evidence import assessed
from reviews.signals import repeat_announcements
from tests.support.changes import AMOUNT, merged, must_test, needs_you, refunds, reviewed


def upgrade():
    for step in import_module("reviews.migrations.0015_join_earlier_merges").Migration.operations:
        step.code(apps, None)
    Announcement.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    repeat_announcements()


def test_a_failure_that_a_push_and_a_merge_hid_needs_a_person_again(site, tester):
    first = reviewed(site, "cards", {"cards.py": refunds(AMOUNT)})
    mark_tested(first, must_test(first), "failed", tester, "Refunded -5")
    reviewed(site, "cards", {"cards.py": refunds(AMOUNT, rounds=True)})
    merge = merged(site, "cards", "squash" if site.watch.source == "github" else "fast-forward")
    Subject.objects.update(merged_into=None, verdict="not_tested")
    Run.objects.exclude(pk=first.pk).update(verdict="not_tested")

    upgrade()
    assert needs_you() == [merge.pk]
    assert "Refunded -5" in [item.result_note for item in assessed(merge).what_to_test]
    assert all(run.verdict == assessed(run).verdict.state for run in Run.objects.all())
