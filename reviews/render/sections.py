"""A review as Markdown, in the order a tester needs it: the verdict, what to test, then why."""

from collections.abc import Callable, Sequence

from reviews.engine.schema import PRIORITIES, TITLE_JOIN, Difference, QaReview, Risk, TestCase, TestToRun
from reviews.engine.verdict import seen_passing
from reviews.render import differences, words
from reviews.render.details import folded_details
from reviews.render.escape import table
from reviews.render.markdown import Formatter, blocks, bullets, dotted, fold
from reviews.render.observations import probe_line

MAX_CHECKLIST_ITEMS = 12
MAX_DIFFERENCES = 6
MAX_RISK_ROWS = 10
MAX_FAILURE_ROWS = 10
MAX_LINES = 5  # of reasons, steps and the like

ICONS = {"failed": "🔴", "incomplete": "⚪", "needs_testing": "🟠", "not_tested": "🟡", "passed": "🟢"}
# Beside an empty box, "proved" or "not checked" would read as the item's result.
ORIGINS = {
    "ran": "found by a run",
    "script": "found by script",
    "likely": "likely",
    "verifier": "the verifier agrees",
    "none": "suggested",
}
TESTING = "⏳ **Testing.** The review is below; the verdict follows when the tests have run."
UNLIMITED = Formatter()

# Writes one checklist line from its item and its text.
Box = Callable[[TestToRun, str], str]


def task_box(item: TestToRun, text: str) -> str:
    return f"- [{'x' if seen_passing(item) else ' '}] {text}"


def report(
    review: QaReview,
    fmt: Formatter = UNLIMITED,
    box: Box = task_box,
    notices: Sequence[str] = (),
    testing: bool = False,
) -> str:
    """Takes an assessed review. `notices` are Markdown. Test output never appears: it may hold anything."""
    if is_one_line(review):
        compared = map(fmt.prose, differences.in_short(review))
        line = " ".join([verdict_line(review, fmt), *compared, f"Head `{review.head[:12]}`"])
        return blocks(line, probe_line(review, fmt), *notices)
    return blocks("### QA review", overview(review, fmt, testing), *notices, findings(review, fmt, box))


def is_one_line(review: QaReview) -> bool:
    return bool(review.verdict and review.verdict.state == "passed" and words.is_harmless(review))


def verdict_line(review: QaReview, fmt: Formatter) -> str:
    assert review.verdict
    state = review.verdict.state
    label = "Review incomplete:" if state == "incomplete" else f"{words.VERDICTS[state]}."
    return f"{ICONS[state]} **{label}** {fmt.prose(review.verdict.reason)}"


def overview(review: QaReview, fmt: Formatter, testing: bool = False) -> str:
    assert review.verdict
    run, scope = review.test_run, review.regression_scope
    areas = [fmt.plain(area.area) for area in review.impact_areas if area.id in scope.area_ids]
    facts = dotted(
        f"Head `{review.head[:12]}`",
        words.size_words(review),
        f"regression scope: {scope.level}" + (f" ({', '.join(areas)})" if 0 < len(areas) <= 3 else ""),
        f"tests: {words.run_counts(run)}" if run else "" if testing else "no tests were run here",
    )
    executed = words.executed_words(review)
    gaps = [*review.coverage.missing, *review.missing_evidence]
    gaps = [gap for gap in dict.fromkeys(gaps) if gap != review.verdict.reason]
    return blocks(
        "\\\n".join(
            filter(
                None, [TESTING if testing else verdict_line(review, fmt), executed and f"{executed}.", facts]
            )
        ),
        f"> {fmt.prose(review.summary)}" if review.summary.strip() else "",
        probe_line(review, fmt),
        bullets([f"**Missing:** {fmt.prose(gap)}" for gap in fmt.some(gaps, MAX_LINES)]),
        fmt.rest(gaps, MAX_LINES),
    )


def findings(review: QaReview, fmt: Formatter, box: Box = task_box) -> str:
    return blocks(
        _failures(review, fmt),
        _differences(review, fmt, box),
        _checklist(review, fmt, box),
        _risks(review, fmt),
        folded_details(review, fmt),
    )


def _failures(review: QaReview, fmt: Formatter) -> str:
    cases = review.test_run.cases if review.test_run else []
    failed = sorted(
        filter(words.is_notable, cases), key=lambda case: (case.cause != "change", not case.doubt)
    )

    def row(case: TestCase) -> list[str]:
        name = TITLE_JOIN.join(filter(None, (fmt.code(case.path, in_table=True), fmt.plain(case.title))))
        return [name, words.case_words(case)]

    rows = [row(case) for case in fmt.some(failed, MAX_FAILURE_ROWS)]
    listed = blocks(table(["Test", "Result"], rows), fmt.rest(failed, MAX_FAILURE_ROWS))
    return blocks("#### Failing tests", listed) if rows else ""


def _differences(review: QaReview, fmt: Formatter, box: Box) -> str:
    """One that is a checklist item has its box here."""
    if not (comparison := review.page_comparison):
        return ""
    claims = {claim.key: claim for claim in review.claims()}
    wrong = {item.key for item in review.what_to_test if item.result == "failed"}
    found = sorted(review.differences, key=lambda difference: difference.key not in wrong)

    def line(difference: Difference) -> str:
        claim, text = claims.get(difference.key), differences.as_markdown(difference, fmt)
        if isinstance(claim, TestToRun):
            must = "**Must**" if claim.priority == "must" else ""
            return box(claim, dotted(must, text, _result_text(claim, fmt, is_difference=True)))
        if isinstance(claim, Risk):
            text = dotted(text, "not a risk" if claim.dismissed else f"**{claim.severity}** risk {claim.id}")
        return f"- {text}"

    shown = fmt.some(found, MAX_DIFFERENCES)
    asks = any(isinstance(claims.get(difference.key), TestToRun) for difference in shown)
    intro = [
        f"{differences.counts(review)}.",
        "Tick what is as intended." if asks else "",
        f"[Before and after]({fmt.run_url}#pages)" if fmt.run_url and found else "",
    ]
    gaps = differences.gaps(comparison)
    return blocks(
        "#### What changed for users",
        " ".join(filter(None, intro)),
        "\n".join(map(line, shown)),
        fmt.rest(found, MAX_DIFFERENCES),
        "Not compared:" if gaps else "",
        bullets([fmt.prose(gap) for gap in fmt.some(gaps, MAX_LINES)]),
        fmt.rest(gaps, MAX_LINES),
    )


def _checklist(review: QaReview, fmt: Formatter, box: Box) -> str:
    others = differences.other_items(review)
    items = sorted(others, key=lambda t: (t.result != "failed", PRIORITIES.index(t.priority)))
    if not (shown := fmt.some(items, MAX_CHECKLIST_ITEMS)):
        return ""
    return blocks(
        "#### What to test",
        "\n".join(box(item, _item_text(item, fmt)) for item in shown),
        fmt.rest(items, MAX_CHECKLIST_ITEMS),
        fold("Steps and expected results", *(_steps(item, fmt) for item in shown)),
    )


def _item_text(item: TestToRun, fmt: Formatter) -> str:
    what = dotted(item.type, fmt.prose(item.scenario))
    if item.existing_test:
        title = f"{TITLE_JOIN}{fmt.plain(item.existing_title)}" if item.existing_title else ""
        what = f"run {fmt.code(item.existing_test)}{title}"
    risks = f"for {', '.join(map(fmt.plain, item.risk_ids[:3]))}" if item.risk_ids else ""
    basis = "" if item.result else f"<sub>{ORIGINS[item.basis]}</sub>"
    return dotted(f"**{item.priority.capitalize()}**", what, risks, _result_text(item, fmt), basis)


def _result_text(item: TestToRun, fmt: Formatter, is_difference: bool = False) -> str:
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


def _steps(item: TestToRun, fmt: Formatter) -> str:
    steps = item.steps or []
    if item.existing_test or not (steps or item.expected or item.data):
        return ""
    numbered = enumerate(fmt.some(steps, MAX_LINES), 1)
    given = (("Data", item.data), ("Expected", item.expected))
    return blocks(
        f"**{item.priority.capitalize()}** · {fmt.prose(item.scenario)}",
        "\n".join(f"{number}. {fmt.prose(step)}" for number, step in numbered),
        fmt.rest(steps, MAX_LINES),
        "\\\n".join(f"{label}: {fmt.prose(text)}" for label, text in given if text),
    )


def _risks(review: QaReview, fmt: Formatter) -> str:
    risks = review.shown_risks
    if not (shown := fmt.some(risks, MAX_RISK_ROWS)):
        return ""
    rows = [
        [
            f"{risk.severity} · {risk.likelihood}",
            f"**{risk.id}** {fmt.prose(risk.title, in_table=True)}",
            "".join(fmt.place(ref, in_table=True) for ref in risk.evidence[:1]),
            words.basis_words(risk) + ("; its test fails" if risk.failed_tests else ""),
        ]
        for risk in shown
    ]
    ran = [
        f"**{risk.id}** was {words.BASES['ran']}: {fmt.prose(risk.verifier.reason)}"
        for risk in shown
        if risk.basis == "ran"
    ]
    return blocks(
        "#### Risks",
        table(["Severity", "Risk", "Where", "Basis"], rows),
        fmt.rest(risks, MAX_RISK_ROWS),
        *ran,
        fold("Risk details", *(_risk_details(risk, fmt) for risk in shown)),
    )


def _risk_details(risk: Risk, fmt: Formatter) -> str:
    note = risk.verifier
    lines = {
        "Why": risk.why,
        "User impact": risk.user_impact,
        "The verifier could not confirm": (note.missing or note.reason) if note.status == "uncertain" else "",
    }
    said = [f"{label}: {fmt.prose(text)}" for label, text in lines.items() if text.strip()]
    failing = [f"Fails: {fmt.code(test)}" for test in fmt.some(risk.failed_tests, 1)]
    return "\\\n".join([f"**{risk.id}** {fmt.prose(risk.title)}", *said, *failing])
