"""Answers on a pull request to a command whose work took a while."""

import logging

from reviews.models import OutboxMessage, OutwardAction, Run
from reviews.render.escape import plain
from watches.connections import repository_of
from watches.forges.github.errors import GitHubError
from watches.models import GitHubLink

logger = logging.getLogger(__name__)


def is_pull_request(run: Run) -> bool:
    return run.subject.kind == "pr" and GitHubLink.objects.filter(pk=run.watch_id).exists()


def pull_number(run: Run) -> int:
    return int(run.subject.key.removeprefix("pr:"))


def reply(run: Run, markdown: str) -> None:
    """The dashboard has the same news, so an answer that is lost is only logged."""
    if link := GitHubLink.objects.filter(pk=run.watch_id, publish=True).first():
        try:
            repository_of(link).add_comment(pull_number(run), markdown)
        except GitHubError as error:
            logger.warning("The answer to a command on %s was not posted: %s", run.subject, error)


def answer_action(message: OutboxMessage) -> None:
    action = OutwardAction.objects.select_related("run__subject").get(pk=message.payload)
    reply(action.run, answer_text(action))


def answer_text(action: OutwardAction) -> str:
    if action.state == OutwardAction.State.DONE:
        return f"The tests are in {action.url}"
    if action.state == OutwardAction.State.WAITING:
        return "The pull request waits for an admin's approval in localdost's inbox."
    return f"No pull request was opened. {plain(action.reason)}"
