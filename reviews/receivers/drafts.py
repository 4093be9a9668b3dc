from django.dispatch import receiver

from reviews.models import DraftJob, Run
from reviews.signals import run_queued


@receiver(run_queued)
def stop_drafting_for_older_pushes(run: Run, **details: object) -> None:
    from reviews.services.drafts.jobs import end_jobs

    older = DraftJob.objects.filter(run__subject=run.subject_id, run__lt=run.pk)
    cause = "A newer push came before the drafts were finished. Ask again on its run."
    end_jobs(older.exclude(run__head_commit=run.head_commit), DraftJob.State.CANCELLED, cause)
