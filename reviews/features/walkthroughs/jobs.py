"""A Tour's or a Guide's job: asked for, cancelled or failed."""

import re
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.jobs.lifecycle import end, lock, wake_worker
from reviews.llm.choice import EFFORTS, MODEL_BACKENDS, RULES, backend_named, check_readiness, choose_backend
from reviews.models import Run, Walkthrough
from watches.models import Watch

MODEL_NAME = re.compile(r"[A-Za-z0-9][\w.:/@\[\]-]{0,99}", re.ASCII)


class Order(NamedTuple):
    """All that a person chooses. The server builds every command from it."""

    kind: str
    backend: str = ""  # empty for the watch's own
    model: str = ""
    effort: str = ""


def usual_backend(watch: Watch) -> str:
    choice = choose_backend(watch.backend)
    return choice.name if choice else RULES


def offered_backends(watch: Watch, user: User) -> list[str]:
    """By their settings alone: nothing is contacted or started until a person chooses a backend."""
    allowed = _allowed(watch, user)
    return [RULES, *(b for b in allowed if not backend_named(b).missing_setup(_usual_model(watch, b)))]


def start(run: Run, user: User, order: Order) -> Walkthrough:
    """While one of its kind is under way for this run, that one is the answer."""
    if order.kind not in Walkthrough.Kind.values:
        raise InputError(f"There is no kind {order.kind!r}. Choose tour or guide.")
    if run.state != Run.State.DONE:
        raise InputError(f"A {order.kind} needs a finished review, and this run is {run.state}.")
    backend, model, effort = _settings(run.watch, user, order)
    with transaction.atomic():
        lock(run)
        if active := run.walkthroughs.filter(kind=order.kind, state__in=Walkthrough.ACTIVE).first():
            return active
        job = run.walkthroughs.create(
            kind=order.kind, backend=backend, model=model, effort=effort, requested_by=user
        )
        wake_worker("reviews")
    return job


def cancel(job: Walkthrough) -> None:
    end(Walkthrough.objects.filter(pk=job.pk), Walkthrough.State.CANCELLED)
    job.refresh_from_db()


def fail(jobs: QuerySet[Walkthrough], cause: str) -> list[Walkthrough]:
    return end(jobs, Walkthrough.State.FAILED, error=cause)


def opens_now(job: Walkthrough, user: User) -> bool:
    """True once, for the person who asked, when the job is done."""
    waiting = Walkthrough.objects.filter(pk=job.pk, requested_by=user, opened=False)
    return job.state == Walkthrough.State.DONE and bool(waiting.update(opened=True))


def _settings(watch: Watch, user: User, order: Order) -> tuple[str, str, str]:
    backend = order.backend or usual_backend(watch)
    if order.effort not in ("", *EFFORTS):
        raise InputError(f"There is no effort level {order.effort!r}. Choose one of {', '.join(EFFORTS)}.")
    if order.model and not MODEL_NAME.fullmatch(order.model):
        raise InputError("That is no model name. Use letters, digits and the marks . : / @ - _ only.")
    if backend == RULES:
        return RULES, "", ""
    model = order.model or _usual_model(watch, backend)
    if backend not in _allowed(watch, user):
        offered = ", ".join(offered_backends(watch, user))
        raise InputError(f"The backend {backend!r} is not yours to choose. Choose one of {offered}.")
    ready, detail = check_readiness(backend, model)
    if not ready:
        advice = detail if user.is_admin else "Ask an admin to run `localdost doctor`."
        raise InputError(f"The backend {backend!r} is not ready. {advice}")
    return backend, model, order.effort


def _allowed(watch: Watch, user: User) -> list[str]:
    """Only an admin decides where code is sent. A key that happens to be set is no such decision."""
    return [name for name in MODEL_BACKENDS if user.is_admin or name == usual_backend(watch)]


def _usual_model(watch: Watch, backend: str) -> str:
    choice = choose_backend(backend, watch.model if backend == usual_backend(watch) else "")
    return choice.model if choice else ""
