"""Drafted tests as GitHub Markdown. A test's output is never part of it."""

from collections.abc import Sequence

from reviews.engine.drafts.records import DraftedTest
from reviews.render.escape import code, fenced, plain, prose, table

MAX_CODE_IN_COMMENT = 40_000


def results_table(drafts: Sequence[DraftedTest]) -> str:
    rows = (
        (
            prose(draft.scenario.title, in_table=True),
            code(draft.path, in_table=True),
            f"**{draft.label}.** {plain(draft.reason)}",
        )
        for draft in drafts
    )
    return table(("Scenario", "File", "Result"), rows)


def listings(drafts: Sequence[DraftedTest]) -> str:
    """The code, if all of it fits in a comment."""
    offered = [draft for draft in drafts if draft.is_offered]
    if sum(len(draft.code) for draft in offered) > MAX_CODE_IN_COMMENT:
        return "The code is too long to show here. Read it in the dashboard."
    return "\n\n".join(map(_listing, offered))


def _listing(draft: DraftedTest) -> str:
    return code(draft.path) + "\n\n" + fenced(draft.code.removesuffix("\n"), draft.path)
