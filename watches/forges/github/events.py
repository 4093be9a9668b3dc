"""What happened in a repository, in the same terms whether a webhook or a poll told of it."""

import hashlib
import hmac
from typing import Annotated, Any, Literal

from pydantic import Field

from watches.forges.github.checks import NAME
from watches.forges.github.records import NO_COMMIT, CheckRun, Comment, Pull, Record, Sha, WorkflowRun


class PullChanged(Record):
    """Webhooks come in any order, so this only says which pull request to read again."""

    kind: Literal["pull"] = "pull"
    number: int


class CommentChanged(Record):
    """A poll knows neither the editor nor the body before the edit."""

    kind: Literal["comment"] = "comment"
    comment: Comment
    editor: str = ""
    body_before: str | None = None


class BranchMoved(Record):
    kind: Literal["branch"] = "branch"
    branch: str
    commit: Sha


class CiFinished(Record):
    kind: Literal["ci"] = "ci"
    commit: Sha


class RerunAsked(Record):
    kind: Literal["rerun"] = "rerun"
    commit: Sha
    external_id: str = ""  # empty for "Re-run all checks"


Event = Annotated[
    PullChanged | CommentChanged | BranchMoved | CiFinished | RerunAsked, Field(discriminator="kind")
]


def is_signed(body: bytes, secret: str, signature: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return bool(secret) and hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))


def event_of(name: str, payload: Any) -> Event | None:
    """None for what needs no work. Raises ValueError when a payload is not as GitHub documents it."""
    match name, payload:
        case "pull_request", {"pull_request": pull}:
            return PullChanged(number=Pull.model_validate(pull).number)
        case "issue_comment", {
            "action": "created" | "edited",
            "issue": {"pull_request": _},
            "comment": comment,
        }:
            return _comment_event(Comment.model_validate(comment), payload)
        case "push", {"ref": str(ref), "after": after} if (
            ref.startswith("refs/heads/") and after != NO_COMMIT
        ):
            return BranchMoved(branch=ref.removeprefix("refs/heads/"), commit=after)
        case "workflow_run", {"action": "completed", "workflow_run": run}:
            return CiFinished(commit=WorkflowRun.model_validate(run).head_sha)
        case "check_run", {"action": "rerequested", "check_run": {"name": check_name} as run} if (
            check_name == NAME
        ):
            check = CheckRun.model_validate(run)
            return RerunAsked(commit=check.head_sha, external_id=check.external_id)
        case "check_suite", {"action": "rerequested", "check_suite": {"head_sha": commit}}:
            return RerunAsked(commit=commit)
    return None


def _comment_event(comment: Comment, payload: Any) -> CommentChanged:
    match payload:
        case {"changes": {"body": {"from": str(before)}}, "sender": {"login": str(editor)}}:
            return CommentChanged(comment=comment, editor=editor, body_before=before)
    return CommentChanged(comment=comment)
