from django.db import transaction
from django.dispatch import receiver

from reviews.models import Run
from reviews.signals import announce, evidence_added, summary_outdated


@receiver(summary_outdated)
@transaction.atomic
def assess_again(run: Run, **details: object) -> None:
    from reviews.features.runs.evidence import lock_change, refresh_summary
    from reviews.features.runs.history import refresh_failures

    lock_change(run)
    refresh_failures(run.subject)
    before = run.verdict, run.verdict_reason
    refresh_summary(run)
    if (run.verdict, run.verdict_reason) != before and run.subject.latest_run_id == run.pk:
        announce(evidence_added, run)
