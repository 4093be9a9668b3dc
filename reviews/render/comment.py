"""The one comment on a pull request, and how to read it back.

A hidden line records the boxes as localdost wrote them. A box that differs was changed by a person, even
when that person owns localdost's token, and whatever crashed in between.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from reviews.engine.schema import QaReview, TestToRun
from reviews.engine.verdict import seen_passing
from reviews.render.items import task_box
from reviews.render.markdown import Formatter, blocks, dotted, fit_to_limit, fold
from reviews.render.sections import is_one_line, report

MARKER = "<!-- localdost:pr-summary -->"
REPORT_START, REPORT_END = "<!-- localdost:report -->", "<!-- localdost:end -->"
STATE_LINE = re.compile(
    r"^<!-- localdost:state head=([0-9a-f]{40}) revision=(\w+) boxes=([\w:,]*) -->$", re.M
)
BOX_LINE = re.compile(r"^[-*] \[([ xX])\] (.*) <!-- qa:t:([0-9a-f]{6}) -->[ \t]*$", re.M)
MAX_CHECKED_EARLIER = 12

# Why a box was written as it was.
BY_HAND, BY_A_RUN, RETEST, FAILED, GONE = "hand", "run", "retest", "failed", "gone"

OUT_OF_DATE = (
    "⏳ **Out of date:** a new review is under way, and will replace what stands here. "
    "Still waiting after 15 minutes? Comment `/localdost review`."
)


class Posted(NamedTuple):
    """A comment of ours, as it stands."""

    head: str  # the commit that was reviewed
    revision: str  # new whenever localdost writes
    written: dict[str, str]  # box id to why it was written so
    ticked: dict[str, bool]
    texts: dict[str, str]

    @property
    def ticked_as_written(self) -> dict[str, bool]:
        return {box: self.written.get(box) in (BY_HAND, BY_A_RUN, GONE) for box in self.ticked}

    @property
    def ticked_by_hand(self) -> list[str]:
        return [box for box, ticked in self.ticked.items() if ticked and self.written.get(box) != BY_A_RUN]


def box_id(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:6]


def is_ours(body: str) -> bool:
    """A reply that quotes the comment holds the marker too, but not at the start. Check the author too."""
    return body.startswith(MARKER)


def read_comment(body: str) -> Posted:
    body = _with_newlines(body)
    state, boxes = STATE_LINE.search(body), BOX_LINE.findall(body)
    return Posted(
        head=state[1] if state else "",
        revision=state[2] if state else "",
        written=dict(re.findall(r"\b(\w++):(\w+)", state[3])) if state else {},
        ticked={box: mark != " " for mark, _, box in boxes},
        texts={box: text for _, text, box in boxes},
    )


def render_comment(
    review: QaReview,
    *,
    earlier: str = "",
    files_url: str = "",
    run_url: str = "",
    notices: Sequence[str] = (),
    testing: bool = False,
    site: str = "",
) -> str:
    """`earlier` is the comment that this one replaces. Its ticks must be in the review already."""
    posted = read_comment(earlier)

    def write(fmt: Formatter) -> str:
        reasons: dict[str, str] = {}

        def box(item: TestToRun, text: str) -> str:
            reasons[box_id(item.key)] = _reason(item)
            return f"{task_box(item, text)} <!-- qa:t:{box_id(item.key)} -->"

        text = report(review, fmt, box, notices, testing)
        link = f"[open run]({run_url})" if run_url else ""
        if is_one_line(review) and not notices:
            text = dotted(text, "localdost", link)
        else:
            kept = _checked_earlier(review, posted, reasons, fmt)
            text = blocks(text, kept, f"<sub>{dotted('localdost', link)}</sub>")
        return (
            f"{MARKER}\n{_state_line(review.head, posted.revision, reasons)}\n"
            f"<!-- localdost:qa-review head={review.head[:12]} -->\n{REPORT_START}\n\n{text}\n\n{REPORT_END}"
        )

    return _revised(fit_to_limit(write, files_url, run_url, site), earlier, posted.revision)


def with_notice(earlier: str, notice: str) -> str:
    """The comment while no report is current: the notice, and the earlier report folded beneath it."""
    earlier = _with_newlines(earlier)
    start, end = earlier.find(f"\n{REPORT_START}\n"), earlier.rfind(f"\n{REPORT_END}")
    if not 0 <= start < end:
        return f"{MARKER}\n\n{notice}"
    posted, text = read_comment(earlier), earlier[start + 1 : end + 1] + REPORT_END
    by_people = {
        box: "" if was_ticked else BY_HAND
        for box, was_ticked in posted.ticked_as_written.items()
        if was_ticked != posted.ticked[box]
    }
    state = [_state_line(posted.head, posted.revision, posted.written | by_people)] if posted.head else []
    body = blocks("\n".join([MARKER, *state]), notice, fold("Earlier report", text))
    return _revised(body, earlier, posted.revision)


def _with_newlines(body: str) -> str:
    """GitHub's editor saves CRLF, and Markdown ends a line at a lone CR too."""
    return body.replace("\r\n", "\n").replace("\r", "\n")


def _state_line(head: str, revision: str, reasons: dict[str, str]) -> str:
    boxes = ",".join(f"{box}:{reason}" for box, reason in reasons.items() if reason)
    return f"<!-- localdost:state head={head} revision={revision} boxes={boxes} -->"


def _revised(body: str, earlier: str, revision: str) -> str:
    """Each of our writes has a revision of its own, so that none is taken for a person's edit."""
    if body == earlier:
        return body
    fresh = hashlib.sha256((earlier + body).encode()).hexdigest()[:10]
    return body.replace(f" revision={revision} ", f" revision={fresh} ", 1)


def failure_notice(head: str, run_url: str = "") -> str:
    """The cause stays on the server: it may name folders and hosts that the public should not learn."""
    page = f"[The run's page]({run_url})" if run_url else "The run's page in localdost"
    return (
        f"⚪ **Review incomplete:** localdost could not review `{head[:12]}`. {page} says why. "
        "To try again, comment `/localdost review`."
    )


def not_reviewed_notice(reason: str) -> str:
    because = f", because {reason}" if reason else ""
    return (
        f"⏳ **Out of date:** the latest push was not reviewed{because}. "
        "To review it, comment `/localdost review`."
    )


def replaced_by(url: str) -> str:
    """The whole of a comment that an earlier connection wrote. It has no marker, and no box to tick."""
    return f"⏳ **Out of date:** localdost now reports in [another comment]({url})."


def approval_notice(head: str) -> str:
    return f"To run this fork's tests, someone with write access comments `/localdost run {head}`."


def _reason(item: TestToRun) -> str:
    if seen_passing(item):
        return BY_HAND if item.result_source == "manual" else BY_A_RUN
    if item.result == "failed":
        return FAILED
    return RETEST if item.retest else ""


def _checked_earlier(review: QaReview, posted: Posted, reasons: dict[str, str], fmt: Formatter) -> str:
    """Ticks whose items have left the list. Adds them to `reasons`."""
    current = {box_id(item.key): _reason(item) for item in review.what_to_test}
    kept = {
        box: current.get(box, GONE)
        for box in posted.ticked_by_hand
        if box not in reasons and current.get(box, GONE) in (BY_HAND, GONE)
    }
    lines = []
    for box, reason in list(kept.items())[:MAX_CHECKED_EARLIER]:
        # The line is Markdown that was escaped when it was first written, so it cannot be cut.
        text = posted.texts[box] if len(posted.texts[box]) <= 3 * (fmt.length or 0) else "An earlier item"
        lines.append(f"- [x] {text} <!-- qa:t:{box} -->")
        reasons[box] = reason
    return fold(f"Checked earlier ({len(lines)})", "\n".join(lines))
