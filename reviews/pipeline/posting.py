"""What the server and the command line share in publishing a review to GitHub."""

from collections.abc import Sequence

from reviews.engine.schema import QaReview, Severity
from reviews.engine.wording import clip
from reviews.render import words
from reviews.render.annotations import annotations
from reviews.render.comment import is_ours
from reviews.render.markdown import blocks, fit_to_limit
from reviews.render.sections import findings, overview
from reviews.render.text import one_line
from watches.forges.github.checks import MAX_STATUS_LENGTH, Check
from watches.forges.github.records import Annotation, Comment
from watches.forges.github.repository import Repository

# GitHub lets only writers edit another's comment, but does not say which of them did.
UNKNOWN_EDITOR = "someone with write access"


def find_comment(repository: Repository, number: int, login: str) -> Comment | None:
    ours = (c for c in repository.comments(number) if c.author.lower() == login.lower() and is_ours(c.body))
    return next(ours, None)


def put_comment(repository: Repository, number: int, existing: Comment | None, body: str) -> Comment:
    if not existing:
        return repository.add_comment(number, body)
    return existing if existing.body == body else repository.edit_comment(existing.id, body)


def files_url(repository: Repository, review: QaReview) -> str:
    return f"{repository.web_url}/blob/{review.head}"


def check_of(
    review: QaReview,
    repository: Repository,
    external_id: str,
    block_on: Severity | None,
    run_url: str = "",
    notices: Sequence[str] = (),
    testing: bool = False,
) -> Check:
    """Takes an assessed review. The check goes on the commit that was reviewed, whatever is checked out."""
    assert review.verdict
    verdict, links = review.verdict, (files_url(repository, review), run_url)
    label = words.VERDICTS[verdict.state]
    if verdict.conclusion == "failure" and verdict.state not in ("failed", "incomplete"):
        label = f"Blocked by a confirmed risk ({block_on} or worse)"
    is_neutral = verdict.conclusion == "neutral" and not testing
    return Check(
        commit=review.head,
        external_id=external_id,
        conclusion=None if testing else verdict.conclusion,
        title="Testing" if testing else clip(one_line(f"{label}: {verdict.reason}"), MAX_STATUS_LENGTH),
        summary=fit_to_limit(lambda fmt: blocks(overview(review, fmt, testing), *notices), *links),
        text=fit_to_limit(lambda fmt: findings(review, fmt), *links),
        url=run_url,
        annotations=[Annotation(**note._asdict()) for note in annotations(review, block_on)],
        shortfall=("error" if verdict.state == "incomplete" else "pending") if is_neutral else None,
    )
