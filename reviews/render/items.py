"""The checklist and the automated tests, as Markdown."""

from collections.abc import Callable

from reviews.engine.schema import PRIORITIES, TITLE_JOIN, CodeRef, QaReview, TestAtRisk, TestToRun
from reviews.engine.verdict import open_must_tests, open_tests_at_risk, seen_passing
from reviews.render import differences, words
from reviews.render.escape import table
from reviews.render.markdown import Formatter, blocks, bullets, dotted, fold
from reviews.render.places import place_markdown

MAX_CHECKLIST_ITEMS = 12
MAX_STEPS = 8
MAX_TEST_ROWS = 10
MAX_NAMES = 3

# Beside an open item, "proved" or "not checked" would read as its result.
ORIGINS = {
    "ran": "found by a run",
    "script": "found by script",
    "likely": "likely",
    "verifier": "the verifier agrees",
    "none": "suggested",
}

# Writes one checklist line from its item and its text.
Box = Callable[[TestToRun, str], str]


def task_box(item: TestToRun, text: str) -> str:
    return f"- [{'x' if seen_passing(item) else ' '}] {text}"


def checklist(review: QaReview, fmt: Formatter, box: Box) -> str:
    others = differences.other_items(review)
    items = sorted(others, key=lambda t: (t.result != "failed", PRIORITIES.index(t.priority)))
    if not (shown := fmt.some(items, MAX_CHECKLIST_ITEMS)):
        return words.no_items_words(review)
    lines = [line for item in shown for line in (box(item, _title(item, fmt)), *_how(item, fmt))]
    return blocks(
        "#### What to test",
        "\n".join(lines),
        fmt.rest(items, MAX_CHECKLIST_ITEMS),
        fold("Why", bullets([_why(item, fmt) for item in shown])),
    )


def _title(item: TestToRun, fmt: Formatter) -> str:
    return dotted(f"**{item.priority.capitalize()}**", fmt.prose(item.scenario), result_text(item, fmt))


def _how(item: TestToRun, fmt: Formatter) -> list[str]:
    """The lines under an item's box. One that has passed needs none."""
    if seen_passing(item):
        return []
    steps = item.steps or []
    start = dotted(
        f"Where: {place_markdown(item.where, fmt)}" if item.where else "",
        f"As: {fmt.prose(item.who)}" if item.who else "",
    )
    ends = (
        fmt.rest(steps, MAX_STEPS),
        item.data and f"Data: {fmt.prose(item.data)}",
        item.expected and f"Expect: {fmt.prose(item.expected)}",
    )
    return [
        *([f"  - {start}"] if start else []),
        *(f"  {number}. {fmt.prose(step)}" for number, step in enumerate(fmt.some(steps, MAX_STEPS), 1)),
        *(f"  - {text}" for text in ends if text),
    ]


def _why(item: TestToRun, fmt: Formatter) -> str:
    return dotted(
        f"<b>{fmt.prose(item.scenario)}</b>",
        fmt.prose(item.why or ""),
        ", ".join(map(fmt.code, item.files[:MAX_NAMES])),
        _for_risks(item, fmt),
        f"<sub>{ORIGINS[item.basis]}</sub>",
    )


def _for_risks(item: TestToRun, fmt: Formatter) -> str:
    return f"for {', '.join(map(fmt.plain, item.risk_ids[:MAX_NAMES]))}" if item.risk_ids else ""


def result_text(item: TestToRun | TestAtRisk, fmt: Formatter, is_difference: bool = False) -> str:
    if item.retest and item.result != "failed":
        return "**retest**: its files changed since it was last checked"
    if not (outcome := words.outcome_words(item, is_difference)):
        return ""
    who = fmt.plain((item.ci_job if item.result_source == "ci" else item.result_by) or "")
    if who and item.ci_url and fmt.files_url:
        who = f"[{who}]({item.ci_url})"
    emphasis = "**" if item.result == "failed" else "_"
    note = f": {fmt.plain(item.result_note)}" if item.result_note else ""
    return f"{emphasis}{outcome}{emphasis}{f' ({who})' if who else ''}{note}"


def automated_tests(review: QaReview, fmt: Formatter) -> str:
    """They have no box: a run or CI gives their results."""

    def to_run(test: TestToRun) -> list[str]:
        name = [fmt.code(test.existing_test or "", in_table=True), fmt.plain(test.existing_title or "")]
        why = dotted(f"**{test.priority.capitalize()}**", _for_risks(test, fmt))
        return [test.id, TITLE_JOIN.join(filter(None, name)), why, result_text(test, fmt) or "not run"]

    def at_risk(test: TestAtRisk) -> list[str]:
        place = fmt.place(CodeRef(file=test.path, line=test.test_line or 0), in_table=True)
        why = dotted(fmt.prose(test.reason, in_table=True), words.basis_words(test))
        return [test.id, place, why, result_text(test, fmt) or "not run"]

    def folded(title: str, total: list[TestToRun] | list[TestAtRisk], rows: list[list[str]]) -> str:
        listed = table(["Id", "Test", "Why", "Result"], rows) if rows else ""
        return fold(f"{title} ({len(total):,})", listed, fmt.rest(total, MAX_TEST_ROWS))

    stale, tests = review.tests_at_risk, review.automated_items
    waiting = [
        *(test.id for test in open_tests_at_risk(review)),
        *(test.id for test in open_must_tests(review) if test.is_automated),
    ]
    return blocks(
        folded("Tests at risk", stale, [at_risk(test) for test in fmt.some(stale, MAX_TEST_ROWS)]),
        folded("Tests to run", tests, [to_run(test) for test in fmt.some(tests, MAX_TEST_ROWS)]),
        f"<sub>To dismiss a test that cannot run: `/localdost not a risk {waiting[0]} REASON`</sub>"
        if waiting and fmt.run_url
        else "",
    )
