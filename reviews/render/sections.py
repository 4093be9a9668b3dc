"""A review as Markdown, in the order a tester needs it: what is broken, what changed, what to test, why."""

from collections.abc import Sequence

from reviews.engine.schema import TITLE_JOIN, Difference, QaReview, Risk, TestCase, TestToRun
from reviews.render import differences, words
from reviews.render.details import folded_details
from reviews.render.escape import table
from reviews.render.items import Box, automated_tests, checklist, result_text, task_box
from reviews.render.markdown import Formatter, blocks, bullets, dotted, fold
from reviews.render.observations import probe_line
from reviews.render.problems import broken_tests, is_broken, problem_line

MAX_DIFFERENCES = 6
MAX_RISK_ROWS = 10
MAX_FAILURE_ROWS = 10
MAX_LINES = 5  # of reasons and the like

ICONS = {"failed": "🔴", "incomplete": "⚪", "needs_testing": "🟠", "not_tested": "🟡", "passed": "🟢"}
TESTING = "⏳ **Testing.** The review is below; the verdict follows when the tests have run."
UNLIMITED = Formatter()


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
    return f"{ICONS[state]} **{label}** {fmt.prose(problem_line(review))}"


def overview(review: QaReview, fmt: Formatter, testing: bool = False) -> str:
    assert review.verdict
    run, executed = review.test_run, words.executed_words(review)
    facts = dotted(
        f"Head `{review.head[:12]}`",
        f"tests: {words.run_counts(run)}" if run else "" if testing else "no tests were run here",
    )
    gaps = [*review.coverage.missing, *review.missing_evidence]
    gaps = [gap for gap in dict.fromkeys(gaps) if gap != review.verdict.reason]
    lines = [TESTING if testing else verdict_line(review, fmt), executed and f"{executed}.", facts]
    return blocks(
        "\\\n".join(filter(None, lines)),
        bullets([f"**Missing:** {fmt.prose(gap)}" for gap in fmt.some(gaps, MAX_LINES)]),
        fmt.rest(gaps, MAX_LINES),
    )


def findings(review: QaReview, fmt: Formatter, box: Box = task_box) -> str:
    cases = review.test_run.cases if review.test_run else []
    others = [case for case in cases if words.is_notable(case) and not is_broken(case)]
    changed = _differences(review, fmt, box)
    return blocks(
        _failures("What is broken", broken_tests(review), fmt),
        changed if review.differences else "",
        checklist(review, fmt, box),
        _risks(review, fmt),
        _failures("Other failing tests", sorted(others, key=lambda case: not case.doubt), fmt),
        "" if review.differences else changed,
        automated_tests(review, fmt),
        f"> {fmt.prose(review.summary)}" if review.summary.strip() else "",
        probe_line(review, fmt),
        folded_details(review, fmt),
    )


def _failures(title: str, failed: Sequence[TestCase], fmt: Formatter) -> str:
    def row(case: TestCase) -> list[str]:
        name = TITLE_JOIN.join(filter(None, (fmt.code(case.path, in_table=True), fmt.plain(case.title))))
        return [name, words.case_words(case)]

    rows = [row(case) for case in fmt.some(failed, MAX_FAILURE_ROWS)]
    listed = blocks(table(["Test", "Result"], rows), fmt.rest(failed, MAX_FAILURE_ROWS))
    return blocks(f"#### {title}", listed) if rows else ""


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
            return box(claim, dotted(must, text, result_text(claim, fmt, is_difference=True)))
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
