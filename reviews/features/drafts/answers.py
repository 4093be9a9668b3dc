"""Answers the comment that asked for drafts or a pull request, once that work has news."""

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from localdost.base.queue import enqueue
from reviews.features.publishing.replies import news_of, reply
from reviews.features.runs.same_commit import drafts_of
from reviews.models import DraftJob, OutwardAction
from reviews.render.escape import plain


def queue_answers() -> None:
    if any(owing.exists() for owing in _owing()):
        enqueue("reviews.features.drafts.answers.send_answers", queue="chores")


def send_answers() -> None:
    """Each is crossed off before it is posted: the dashboard has the same news, and twice is worse."""
    for owing in _owing():
        for job in owing.select_related("run__subject"):
            if owing.filter(pk=job.pk).update(owes_answer=False):
                reply(job.run, _news_of_drafts(job) if isinstance(job, DraftJob) else news_of(job))


def _owing() -> list[QuerySet[DraftJob] | QuerySet[OutwardAction]]:
    owes = {"replies": True, "owes_answer": True}
    return [DraftJob.objects.filter(**owes), OutwardAction.objects.filter(**owes)]


def _news_of_drafts(job: DraftJob) -> str:
    from reviews.features.drafts.asking import can_merge
    from reviews.render.drafts import listings, results_table

    drafts = [stored.draft for stored in drafts_of(job.run).values()]
    page = settings.LOCALDOST_URL + reverse("run-drafts", args=[job.run_id])
    parts = (
        f"**Drafted tests** for {job.run.head_commit}, also in [the dashboard]({page}).",
        plain(job.cause),
        results_table(drafts) if drafts else "",
        listings(drafts),
        "Comment `/localdost open tests` to get them as a pull request."
        if any(map(can_merge, drafts))
        else "",
    )
    return "\n\n".join(filter(None, parts))
