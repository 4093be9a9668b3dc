"""The few sentences that the dashboard's ask box understands. No model reads them."""

import re
from typing import NamedTuple

from django.urls import reverse

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.wording import listing
from reviews.features.drafts.asking import request_drafts
from reviews.features.github.pulls import review_now
from reviews.features.tests import service as testruns
from reviews.features.watches.service import review_branch
from reviews.models import Run, Subject
from watches.models import Watch

MAX_ASK_LENGTH = 400
UNDERSTOOD = (
    "I understand “write tests for PR #58”, “review PR #58” and “run tests for PR #58”. "
    "Say “branch NAME” in place of the pull request, and add “in WATCH” if several have it."
)
SENTENCE = re.compile(
    r"(?:please )?(?:(?P<draft>write|draft)(?: the)? tests? for"
    r"|(?P<test>run)(?: the)? tests? (?:for|on)|review) "
    r"(?:(?:pr |pr|pull request )?#?(?P<number>[0-9]{1,9})|branch (?P<branch>\S+?))"
    r"(?: in (?P<watch>.+?))?[.!?]?",
    re.IGNORECASE,
)


class AskResult(NamedTuple):
    run: Run
    url: str  # where to see it happen


def understand(text: str) -> re.Match[str]:
    said = SENTENCE.fullmatch(" ".join(text.split())) if len(text) <= MAX_ASK_LENGTH else None
    if not said or not said[0].isprintable():
        raise InputError(UNDERSTOOD)
    return said


def ask(text: str, user: User) -> AskResult:
    said = understand(text)
    number, branch = int(said["number"] or 0), said["branch"] or ""
    watch = _watch_of(number, branch, said["watch"] or "")
    if not (said["draft"] or said["test"]):
        run = review_branch(watch, branch, user) if branch else review_now(watch.github, number, user)
        return AskResult(run, run.get_absolute_url())
    subject = watch.subjects.filter(key=_key(number, branch)).first()
    if not subject or not (latest := subject.latest_run):
        raise InputError(f"That has no review yet. Say “review {_name(number, branch)}” first.")
    if said["draft"]:
        request_drafts(latest, user.username)
        return AskResult(latest, reverse("run-drafts", args=[latest.pk]))
    testruns.request_tests(latest, user.username)
    return AskResult(latest, f"{latest.get_absolute_url()}#tests")


def _key(number: int, branch: str) -> str:
    return f"branch:{branch}" if branch else f"pr:{number}"


def _name(number: int, branch: str) -> str:
    return f"branch {branch}" if branch else f"PR #{number}"


def _watch_of(number: int, branch: str, name: str) -> Watch:
    watches = Watch.objects.filter(name__iexact=name) if name else Watch.objects.all()
    if branch:
        found = list(watches.filter(branches__name=branch))
    else:
        on_github = watches.filter(github__isnull=False)
        reviewed = Subject.objects.filter(key=_key(number, branch)).values("watch")
        known = on_github.filter(pk__in=reviewed) | on_github.filter(github__pulls__number=number)
        found = list(known.distinct()) or list(on_github)
    if not found:
        raise InputError(f"No watch{f' named {name}' if name else ''} has {_name(number, branch)}. Check it.")
    if len(found) > 1:
        names = [watch.name for watch in found]
        raise InputError(f"That could be in {listing(names)}. Say which, as in “… in {names[0]}”.")
    return found[0]
