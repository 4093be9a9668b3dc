"""A checklist as a file to keep or to pass on."""

import csv
import io
from collections.abc import Iterator

from reviews.engine.schema import Mark, QaReview, TestAtRisk, TestToRun
from reviews.engine.verdict import seen_passing
from reviews.render import escape
from reviews.render.text import printable
from reviews.render.words import VERDICTS, outcome_words

DETAILS = ("Data", "Expected", "Test", "Result", "By", "At", "Commit", "Note")
PLACE = ("Where", "Who")
COLUMNS = ("Id", "Priority", "Type", "Item", "Steps", *DETAILS, "History", *PLACE, "Why")
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # each also in its full-width form


def checklist_csv(review: QaReview) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    writer.writerows([_as_text(row.get(name, "")) for name in COLUMNS] for _, row in _rows(review))
    return "\ufeff" + text.getvalue()  # without the mark, Excel does not read it as UTF-8


def checklist_markdown(review: QaReview, title: str) -> str:
    assert review.verdict
    verdict = (
        f"**{VERDICTS[review.verdict.state]}** at `{review.head[:12]}`. {escape.prose(review.verdict.reason)}"
    )
    lines = [f"# Checklist: {escape.plain(title)}", "", verdict, ""]
    for item, row in _rows(review):
        box = "x" if seen_passing(item) else " "
        lines.append(f"- [{box}] **{row['Priority'].capitalize()}** {escape.prose(row['Item'])}")
        steps = (item.steps or []) if isinstance(item, TestToRun) else []
        lines += [f"  - {name}: {escape.prose(row[name])}" for name in PLACE if row.get(name)]
        lines += [f"  {number}. {escape.prose(step)}" for number, step in enumerate(steps, 1)]
        lines += [f"  - {name}: {escape.prose(row[name])}" for name in (*DETAILS, "Why") if row.get(name)]
        if row["History"]:
            lines += ["  - History:", *(f"    - {escape.prose(_told(mark))}" for mark in item.marks or [])]
    return escape.for_export("\n".join(lines) + "\n")


def _rows(review: QaReview) -> Iterator[tuple[TestToRun | TestAtRisk, dict[str, str]]]:
    differences = {difference.key for difference in review.differences}
    for test in review.what_to_test:
        steps = "\n".join(f"{number}. {step}" for number, step in enumerate(test.steps or [], 1))
        what = {"Priority": test.priority, "Type": test.type, "Item": test.scenario, "Steps": steps}
        how = {"Data": test.data or "", "Expected": test.expected or "", "Test": test.existing_test or ""}
        how |= {"Where": test.where or "", "Who": test.who or "", "Why": test.why or ""}
        yield test, what | how | _outcome(test, test.key in differences)
    for stale in review.tests_at_risk:
        what = {"Priority": "must", "Type": "test at risk", "Item": stale.reason, "Test": stale.label}
        yield stale, what | _outcome(stale)
    for item in review.earlier_items or []:
        what = {"Priority": "earlier", "Item": item.label}
        yield item, what | _outcome(item) | {"Id": "", "Result": "no longer listed"}


def _outcome(item: TestToRun | TestAtRisk, is_difference: bool = False) -> dict[str, str]:
    row = {
        "Id": item.id,
        "Result": outcome_words(item, is_difference) or "not tested",
        "By": item.result_by or "",
        "At": item.result_at or "",
        "Commit": item.result_commit or "",
        "Note": item.result_note or "",
    }
    if item.retest and item.result != "failed" and (last := item.last_mark):
        row |= {"By": last.by, "At": last.at, "Commit": last.commit, "Note": last.note or ""}
        row["Result"] = f"retest, last {last.result} by hand"
    marks = item.marks or []
    is_all_told = len(marks) == 1 and (row["By"], row["At"]) == (marks[0].by, marks[0].at)
    return row | {"History": "" if is_all_told else "\n".join(map(_told, marks))}


def _told(mark: Mark) -> str:
    said = f"{mark.result.capitalize()} by {mark.by}, {mark.at}, at {mark.commit[:7]}"
    return f"{said}: {mark.note}" if mark.note else said


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
