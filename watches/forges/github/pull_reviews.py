"""A pull request's reviews: one text, with comments on lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from watches.forges.github.records import Record, Text
from watches.forges.github.repository import READ_PULLS, WRITE_PULLS, Repository


class Review(Record):
    body: Text = ""
    html_url: str


class LineComment(NamedTuple):
    path: str
    removed: bool  # then the numbers are those at the base
    line: int
    line_end: int
    body: str


def reviews_of(repository: Repository, number: int) -> Iterator[Review]:
    return repository.api.pages(Review, f"{repository.path}/pulls/{number}/reviews", READ_PULLS)


def add_review(
    repository: Repository, number: int, commit: str, body: str, comments: Sequence[LineComment]
) -> Review:
    """It neither approves nor asks for changes. GitHub rejects all of it if one line is not in its diff."""
    review = {"commit_id": commit, "event": "COMMENT", "body": body, "comments": [*map(_fields, comments)]}
    path = f"{repository.path}/pulls/{number}/reviews"
    return repository.api.call("POST", path, WRITE_PULLS, body=review).one(Review)


def _fields(comment: LineComment) -> dict[str, object]:
    side = "LEFT" if comment.removed else "RIGHT"
    start = {"start_line": comment.line, "start_side": side} if comment.line < comment.line_end else {}
    return {"path": comment.path, "body": comment.body, "line": comment.line_end, "side": side, **start}
