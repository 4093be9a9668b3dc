"""Commands in a pull request's comments. To add one, write a function under `@command`."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.engine.schema import Claim, Risk
from reviews.features.checklist.not_a_risk import MAX_REASON_LENGTH, dismiss_risk
from reviews.features.checklist.service import mark_tested
from reviews.features.drafts import asking as drafts
from reviews.features.github import pulls
from reviews.features.publishing.replies import answer_text
from reviews.features.runs.evidence import assessed
from reviews.features.tests import service as testruns
from reviews.jobs import outbox
from reviews.models import Run
from reviews.render.escape import code, prose
from reviews.render.text import printable
from reviews.repos.git import GitError
from watches.forges.github.records import Comment
from watches.forges.github.repository import Repository
from watches.models import GitHubLink

CLOCK_SLACK = timedelta(seconds=5)


class Answered(Exception):
    """Its text, which is Markdown already, is the reply."""


class Asked(NamedTuple):
    link: GitHubLink
    repository: Repository
    number: int
    by: str  # a login with write access
    at: datetime

    @property
    def run(self) -> Run:
        """The latest, after catching up with a push of which no event has told yet."""
        pulls.reconcile(self.link, self.repository, self.number)
        subject = pulls.subject_of(self.link, self.number)
        known = self.link.pulls.filter(number=self.number).first()
        if (
            not subject
            or not subject.latest_run
            or (known and known.head_commit != subject.latest_run.head_commit)
        ):
            raise InputError("This push has not been reviewed. Comment `/localdost review` first.")
        return subject.latest_run


# Gets the groups of its pattern. The text of an InputError becomes the reply.
Handler = Callable[..., object]
COMMANDS: list[tuple[str, str, Handler]] = []


def command(usage: str, pattern: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        COMMANDS.append((usage, pattern, handler))
        return handler

    return register


@command("review", r"review")
def _review(asked: Asked) -> None:
    pulls.review_now(asked.link, asked.number, repository=asked.repository)


@command("run [commit]", r"run(?: `?([0-9a-f]{7,40})`?)?")
def _run(asked: Asked, commit: str | None) -> None:
    run = asked.run
    advice = f"Read the change as it is now, then comment `/localdost run {run.head_commit}`."
    if not commit:
        if testruns.waits_for_approval(run):
            raise InputError(f"A fork's tests run only for a commit that you name. {advice}")
        testruns.request_tests(run, by=asked.by)
        return
    commit = commit.lower()
    if not run.head_commit.startswith(commit):
        raise InputError(f"`{commit}` is not the latest push, so nothing was run. {advice}")
    # An author can make two commits that start alike, and swap one for the other.
    alike = run.subject.runs.filter(head_commit__startswith=commit)
    is_plain = alike.filter(created_at__lte=asked.at + CLOCK_SLACK) and not alike.exclude(
        head_commit=run.head_commit
    )
    if commit != run.head_commit and not is_plain:
        raise InputError(f"`{commit}` could stand for another commit, so nothing was run. {advice}")
    testruns.approve(run, by=asked.by)


@command("pages", r"(?:compare )?pages")
def _pages(asked: Asked) -> None:
    testruns.request_pages(asked.run, by=asked.by)


@command("probe", r"probe")
def _probe(asked: Asked) -> None:
    testruns.request_probe(asked.run, by=asked.by)


@command("not a risk r2 <reason>", r"not a risk ([rtk]\d{1,6})\b[\s:,.-]*(.*)")
def _not_a_risk(asked: Asked, risk_id: str, reason: str) -> None:
    run = asked.run
    if not (review := assessed(run)):
        raise InputError("The latest push has no report yet, and may number its risks anew. Wait for it.")
    claims: list[Claim] = [*review.risks, *review.automated_items, *review.tests_at_risk]
    if not (claim := next((claim for claim in claims if claim.id == risk_id.lower()), None)):
        raise InputError(f"The report has no risk {risk_id}, and no such test. The ids are in its tables.")
    if not reason:
        raise InputError(f"Say why, as in `/localdost not a risk {claim.id} the gateway checks this`.")
    if isinstance(claim, Risk):
        dismiss_risk(run, claim.key, reason[:MAX_REASON_LENGTH], by=asked.by)
    else:
        mark_tested(run, claim.key, "skipped", None, reason[:MAX_REASON_LENGTH], by=asked.by)


@command("write tests", r"(?:write|draft) tests?")
def _write_tests(asked: Asked) -> None:
    drafts.request_drafts(asked.run, asked.by, replies=True)


@command("open tests", r"open tests?")
def _open_tests(asked: Asked) -> None:
    action = drafts.request_pull_request(asked.run, asked.by, replies=True)
    if not action.is_active:
        raise Answered(answer_text(action))


def on_comment(link: GitHubLink, repository: Repository, comment: Comment) -> None:
    """Obeys the first line of a comment, once. Strangers get no answer, so they cannot make us post."""
    text = command_in(comment.body)
    obeyed = {"kind": outbox.Kind.EVENT, "key": f"{link.pk}:command:{comment.id}"}
    oldest = max(link.created_at - CLOCK_SLACK, timezone.now() - outbox.KEEP_KEYS / 2)
    if text is None or comment.created_at < oldest:
        return
    if link.watch.outbox.filter(**obeyed).exists():
        return
    allowed = repository.can_write(comment.author)
    asked = Asked(link, repository, comment.number, comment.author, comment.created_at)
    reply = _obey(asked, text) if allowed else ""
    # Before the answer: better that one is lost to a crash than posted twice.
    link.watch.outbox.create(**obeyed, due_at=None)
    if allowed and link.publish:
        if reply:
            repository.add_comment(
                comment.number, f"In answer to [this comment]({comment.html_url}): {reply}"
            )
        else:
            repository.acknowledge(comment.id)


def command_in(body: str) -> str | None:
    """What follows `/localdost` on the first line."""
    name, *words = printable(body.strip()).partition("\n")[0].split() or [""]
    return " ".join(words) if name.lower() == "/localdost" else None


def handler_for(text: str) -> tuple[Handler, tuple[str | None, ...]] | None:
    for _, pattern, handler in COMMANDS:
        if match := re.fullmatch(rf"(?:{pattern})[.!]?", text, re.IGNORECASE | re.ASCII):
            return handler, match.groups()
    return None


def _obey(asked: Asked, text: str) -> str:
    """What to reply, where a thumbs-up does not say it."""
    if not (found := handler_for(text)):
        return "The commands are " + ", ".join(code(f"/localdost {usage}") for usage, _, _ in COMMANDS) + "."
    handler, arguments = found
    try:
        handler(asked, *arguments)
    except Answered as answer:
        return str(answer)
    except GitError:
        raise  # it may pass, and its text may name the server's folders
    except InputError as error:
        return prose(str(error))
    return ""
