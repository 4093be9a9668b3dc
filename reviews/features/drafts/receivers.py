from django.dispatch import receiver

from reviews.models import DraftJob, Run
from reviews.signals import run_queued


@receiver(run_queued)
def stop_drafting_for_older_pushes(run: Run, **details: object) -> None:
    from reviews.features.drafts.jobs import end_jobs

    older = DraftJob.objects.filter(run__subject=run.subject_id, run__lt=run.pk)
    cause = "A newer push or base came before the drafts were finished. Ask again on its run."
    end_jobs(older.exclude(run__in=run.attempts), DraftJob.State.CANCELLED, cause)


@receiver(run_queued)
def outdate_results_from_another_base(run: Run, **details: object) -> None:
    from reviews.features.drafts.asking import outdate_results

    earlier = run.subject.runs.filter(head_commit=run.head_commit, pk__lt=run.pk).order_by("pk").last()
    if earlier and earlier.base_ref != run.base_ref:
        outdate_results(run)
