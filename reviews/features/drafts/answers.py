"""Answers the comment that asked for drafts, once their job has ended."""

from django.conf import settings
from django.urls import reverse

from reviews.features.drafts.asking import can_merge
from reviews.features.publishing.replies import reply
from reviews.features.runs.same_commit import drafts_of
from reviews.models import DraftJob, OutboxMessage
from reviews.render.drafts import listings, results_table
from reviews.render.escape import plain


def answer(message: OutboxMessage) -> None:
    job = DraftJob.objects.select_related("run__subject").get(pk=message.payload)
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
    reply(job.run, "\n\n".join(filter(None, parts)))
