"""A commit's check run, or its status where the credentials cannot write checks. Both are safe to repeat."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from watches.forges.github.records import Annotation, CheckRun, Status
from watches.forges.github.repository import WRITE_CHECKS, WRITE_STATUSES, Repository

NAME = "localdost"
TESTING = f"{NAME}/testing"
ANNOTATIONS_PER_REQUEST = 50
MAX_STATUS_LENGTH = 140

Conclusion = Literal["success", "neutral", "failure", "cancelled"]
# A status has no neutral. Like neutral, success lets the merge go ahead; TESTING keeps it from looking green.
STATES = {
    None: "pending",
    "success": "success",
    "neutral": "success",
    "failure": "failure",
    "cancelled": "error",
}


class Check(NamedTuple):
    commit: str
    external_id: str  # one check run for each
    conclusion: Conclusion | None  # None while in progress
    title: str
    summary: str
    text: str = ""
    url: str = ""
    annotations: Sequence[Annotation] = ()
    # What a neutral conclusion lacks: a person's tests (pending), or the rest of the review (error).
    shortfall: Literal["pending", "error"] | None = None


def put_check_run(repository: Repository, check: Check) -> None:
    """GitHub only ever appends annotations. To lose one, the check run gives way to a new one of its name."""
    api, path = repository.api, f"{repository.path}/check-runs"
    runs = api.pages(
        CheckRun,
        f"{repository.path}/commits/{check.commit}/check-runs",
        WRITE_CHECKS,
        {"check_name": NAME, "filter": "all"},
        "check_runs",
    )
    run = max((run for run in runs if run.external_id == check.external_id), key=lambda r: r.id, default=None)
    if run and run.status == "completed" and not check.conclusion:
        run = None  # a finished check run is not reopened; GitHub shows the newest of a name
    wanted = {annotation.identity: annotation for annotation in check.annotations}
    sent = set()
    if run and run.annotations_count:
        sent = {note.identity for note in api.pages(Annotation, f"{path}/{run.id}/annotations", WRITE_CHECKS)}
    if run and check.conclusion and sent - wanted.keys():
        if run.status != "completed":
            api.call("PATCH", f"{path}/{run.id}", WRITE_CHECKS, body=_body(check, ()))
        run, sent = None, set()

    unsent = [annotation for identity, annotation in wanted.items() if identity not in sent]
    for start in range(0, len(unsent) or 1, ANNOTATIONS_PER_REQUEST):
        body = _body(check, unsent[start : start + ANNOTATIONS_PER_REQUEST])
        if run:
            api.call("PATCH", f"{path}/{run.id}", WRITE_CHECKS, body=body)
        else:
            run = api.call("POST", path, WRITE_CHECKS, body=body | {"head_sha": check.commit}).one(CheckRun)


def _body(check: Check, annotations: Sequence[Annotation]) -> dict[str, object]:
    """Every batch carries the conclusion, so a failure between two leaves nothing pending."""
    output = {"title": check.title, "summary": check.summary, "text": check.text}
    body: dict[str, object] = {
        "name": NAME,
        "external_id": check.external_id,
        "status": "completed" if check.conclusion else "in_progress",
        "output": output | {"annotations": [annotation.model_dump() for annotation in annotations]},
    }
    optional = {"conclusion": check.conclusion, "details_url": check.url}
    return body | {name: value for name, value in optional.items() if value}


def put_status(repository: Repository, check: Check) -> None:
    """TESTING is written first, so that a failure between the two leaves nothing all green."""
    # GitHub rejects four-byte characters in a description.
    description = "".join(letter for letter in check.title if letter <= "\uffff")[:MAX_STATUS_LENGTH]
    shown, state = _statuses(repository, check.commit), STATES[check.conclusion]
    wanted = {NAME: state}
    if check.shortfall or TESTING in shown:  # a status cannot be removed
        wanted = {TESTING: check.shortfall or state} | wanted
    for context, state in wanted.items():
        status = Status(context=context, state=state, description=description)
        if shown.get(context) != status:
            _post(repository, check.commit, status, check.url)


def end_pending_statuses(repository: Repository, commit: str, why: str) -> None:
    for context, status in _statuses(repository, commit).items():
        if context in (NAME, TESTING) and status.state == "pending":
            _post(repository, commit, Status(context=context, state="error", description=why))


def _statuses(repository: Repository, commit: str) -> dict[str, Status]:
    found = repository.api.pages(
        Status, f"{repository.path}/commits/{commit}/status", WRITE_STATUSES, key="statuses"
    )
    return {status.context: status for status in found}


def _post(repository: Repository, commit: str, status: Status, url: str = "") -> None:
    body = status.model_dump() | {"target_url": url or None}
    repository.api.call("POST", f"{repository.path}/statuses/{commit}", WRITE_STATUSES, body=body)
