"""An assessed review as terminal text. Everything goes in as Text, so nothing is read as markup."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from reviews.engine.areas.build import MAX_AREA_TESTS
from reviews.engine.redact import redact
from reviews.engine.schema import (
    CodeRef,
    Difference,
    ImpactArea,
    QaReview,
    Risk,
    TestAtRisk,
    TestCase,
    TestGap,
    TestToRun,
)
from reviews.engine.scope.records import ChangeScope
from reviews.engine.wording import clip, count, listing
from reviews.render import differences, words
from reviews.render.observations import probe_counts
from reviews.render.problems import broken_tests, is_broken, problem_line, problems
from reviews.render.text import one_line, printable

T = TypeVar("T")
Row = tuple[Text, list[Text]]

WIDEST = 110
MOST_ROWS = 12
MOST_EXCERPT_LINES = 4
COLOURS = {
    **dict.fromkeys(("failed", "critical", "high"), "red"),
    **dict.fromkeys(
        ("incomplete", "needs_testing", "medium", "must", "flaky", "changed", "unnoticed"), "yellow"
    ),
    **dict.fromkeys(("not_tested", "should"), "cyan"),
    **dict.fromkeys(("passed", "guarded"), "green"),
}


def print_review(review: QaReview, scope: ChangeScope, console: Console) -> None:
    assert review.verdict, "assess the review first"
    state = review.verdict.state
    verdict = _line(f"● {words.VERDICTS[state]}", f"bold {COLOURS[state]}")
    if words.is_harmless(review) and state != "incomplete":
        pages = "".join(f" {sentence}" for sentence in differences.in_short(review))
        probe = f" Probe: {probe_counts(review.probe)}." if review.probe else ""
        tests = ""
        if run := review.test_run:
            sentences = [review.verdict.reason] if run.cases else run.notes
            tests = "".join(f" {sentence}" for sentence in sentences)
        console.print(verdict + _line(f"  {review.summary}{tests}{pages}{probe}"), soft_wrap=True)
        return
    changed = list(_differences(review))
    blocks: list[RenderableType] = [
        verdict + _line(f"  {problem_line(review)}", "bold"),
        *(_line(f"{executed}.") for executed in [words.executed_words(review)] if executed),
        *_section("What is broken", broken_tests(review), _case),
        *(changed if review.differences else ()),
        *_section("What to test", differences.other_items(review), _manual_item),
        *(line for said in [words.no_items_words(review)] if said for line in (Text(), _line(said))),
        *_section("Risks", review.shown_risks, lambda risk: _risk(risk, scope)),
        *_test_run(review),
        *_section("Tests at risk", review.tests_at_risk, _test_at_risk),
        *_section("Tests to run", review.automated_items, _automated_item),
        *(() if review.differences else changed),
        *_probe(review),
        *_section("Test gaps", review.test_gaps, _gap),
        *_section("Impact", review.impact_areas, _area),
        *_section("Review", list(_details(review)), lambda row: (_line(row[0], "dim"), [_line(row[1])])),
    ]
    for block in blocks:
        for line in console.render_lines(block, console.options.update(max_width=min(console.width, WIDEST))):
            text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
            text.rstrip()
            console.print(text, soft_wrap=True)


def _line(text: str, style: str = "") -> Text:
    return Text.assemble((one_line(text), style))


def _tag(word: str) -> Text:
    return _line(word.replace("_", " "), COLOURS.get(word, "dim"))


def _facts(*parts: object) -> Text:
    return _line(" · ".join(str(part) for part in parts if part), "dim")


def _section(
    title: str, items: Sequence[T], row: Callable[[T], Row], always: Sequence[Row] = ()
) -> Iterator[RenderableType]:
    """The rows in `always` come last, however many items there are."""
    if not (items or always):
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for tag, lines in (*_first_rows(items, row), *always):
        table.add_row(tag, Text("\n").join(line for line in lines if line))
    yield Text()
    yield _line(title, "bold underline")
    yield Padding(table, (0, 0, 0, 2))


def _first_rows(items: Sequence[T], row: Callable[[T], Row]) -> Iterator[Row]:
    yield from map(row, items[:MOST_ROWS])
    if len(items) > MOST_ROWS:
        yield Text(), [_line(f"and {len(items) - MOST_ROWS:,} more: --format json has them all", "dim")]


def _risk(risk: Risk, scope: ChangeScope) -> Row:
    return _tag(risk.severity), [
        _line(risk.title, "bold"),
        _facts(risk.id, listing([str(ref) for ref in risk.evidence]), words.basis_words(risk)),
        *_excerpt(risk.evidence[0], scope),
        _line(f"{risk.why} {risk.user_impact}"),
        _line(f"Fails: {listing(risk.failed_tests)}" if risk.failed_tests else "", "red"),
    ]


def _excerpt(ref: CodeRef, scope: ChangeScope) -> Iterator[Text]:
    file = scope.by_path.get(ref.file)
    hunk = next((hunk for hunk in file.hunks if ref.line in hunk.anchors), None) if file else None
    if not hunk or not ref.line:
        return
    last = ref.line_end or ref.line
    # In a long rewrite, the first removed lines need not be the ones that the cited line replaces.
    removed = hunk.removed if hunk.is_deletion or len(hunk.removed) <= MOST_EXCERPT_LINES else ()
    added = [text for number, text in hunk.added_lines() if ref.line <= number <= last]
    sides = [[text for text in side if text.strip()][:MOST_EXCERPT_LINES] for side in (removed, added)]
    indent = min((len(text) - len(text.lstrip()) for side in sides for text in side), default=0)
    for sign, colour, side in zip("-+", ("red", "green"), sides, strict=True):
        for text in side:
            yield _line(f"{sign} {clip(redact(text[indent:]), 160)}", colour)


def _test_at_risk(test: TestAtRisk) -> Row:
    changed = test.evidence and f"changed at {test.evidence}"
    return _line(test.id, "dim"), [
        _line(test.label, "bold") + _line(f"  {test.title or ''}"),
        _line(test.reason),
        _facts(changed, words.outcome_words(test) or words.basis_words(test)),
    ]


def _manual_item(item: TestToRun) -> Row:
    why = [item.why or listing(item.files), item.risk_ids and f"for {listing(item.risk_ids)}"]
    return _tag(item.priority), [
        _line(item.scenario, "bold"),
        _line(
            " · ".join(
                f"{label}: {text}" for label, text in (("Where", item.where), ("As", item.who)) if text
            )
        ),
        *(_line(f"{number}. {step}") for number, step in enumerate(item.steps or (), 1)),
        *(
            _line(f"{label}: {text}")
            for label, text in (("Data", item.data), ("Expect", item.expected))
            if text
        ),
        _line("Why: ", "dim") + _facts(*why) if any(why) else Text(),
        _facts(words.outcome_words(item)),
    ]


def _automated_item(test: TestToRun) -> Row:
    named = "" if (test.existing_test or "") in test.scenario else test.existing_test
    risks = test.risk_ids and f"for {listing(test.risk_ids)}"
    return _tag(test.priority), [
        _line(test.scenario),
        _facts(test.type, named, risks, words.outcome_words(test)),
    ]


def _gap(gap: TestGap) -> Row:
    return _tag(gap.type), [_line(gap.missing), _facts(gap.evidence, gap.proved and words.basis_words(gap))]


def _area(area: ImpactArea) -> Row:
    more = " or more" if len(area.tests) >= MAX_AREA_TESTS else ""
    reach = area.tests and f"reached by {count(len(area.tests), 'test file')}{more}"
    return _line(clip(area.area, 24), "bold"), [
        _line(listing(area.routes or area.user_flows, 4)),
        _facts(listing(area.files, 2), reach),
    ]


def _test_run(review: QaReview) -> Iterator[RenderableType]:
    if not (run := review.test_run):
        return
    rows: list[Row] = [(_line("total", "dim"), [_line(words.run_counts(run), "bold")])]
    rows += [
        (_line(words.SUITE_OUTCOMES[suite.outcome], "yellow"), [_line(f"{suite.name}: {suite.detail}")])
        for suite in run.suites
        if suite.outcome != "ran"
    ]
    rows += [(_line("error", "dim"), [_line(f"{s.name}: {s.error}")]) for s in run.suites if s.error]
    others = [case for case in run.cases if words.is_notable(case) and not is_broken(case)]
    rows += map(_case, sorted(others, key=lambda case: not case.doubt))
    said = " ".join(f"{suite.name}: {suite.detail}" for suite in run.suites if suite.detail)
    rows += [(_line("note", "dim"), [_line(note)]) for note in (*run.missing, *run.notes) if note not in said]
    yield from _section("Tests", rows, lambda row: row)


def _case(case: TestCase) -> Row:
    message = [line for line in printable(case.message or "").split("\n") if line.strip()]
    return _tag(case.result), [
        _line(str(case), "bold"),
        *(_line(clip(line, 200)) for line in message[:MOST_EXCERPT_LINES]),
        _facts(words.case_words(case), case.selected_because),
    ]


def _differences(review: QaReview) -> Iterator[RenderableType]:
    if not (comparison := review.page_comparison):
        return
    total = [_line(differences.counts(review), "bold"), _facts(differences.effort(comparison))]
    rows: list[Row] = [(_line("total", "dim"), total)]
    rows += [(_line("note", "dim"), [_line(note)]) for note in (*comparison.missing, *comparison.notes)]
    rows += _first_rows(differences.gaps(comparison), lambda gap: (_tag("not compared"), [_line(gap)]))
    musts = {item.key for item in review.what_to_test if item.priority == "must"}
    yield from _section(
        "What changed for users",
        review.differences,
        lambda found: _difference(found, found.key in musts),
        rows,
    )


def _difference(found: Difference, is_must: bool) -> Row:
    def shown(sign: str, text: str, style: str) -> Iterator[Text]:
        lines = [line for line in printable(text).split("\n") if line.strip()]
        return (_line(f"{sign}{clip(line, 160)}", style) for line in lines[:MOST_EXCERPT_LINES])

    where, summary = differences.clipped(found)
    return _tag(found.severity or ("must" if is_must else "changed")), [
        _line(f"{where}:", "bold") + _line(f" {summary}"),
        *shown("- ", found.before, "red"),
        *shown("+ ", found.after, "green"),
        *shown("", "\n".join(differences.further_details(found)), "dim"),
        _facts(found.cause, differences.spread(found), *found.tests[:1]),
        _facts(*(f"{pictures.screen}: {pictures.marked}" for pictures in found.pictures)),
    ]


def _probe(review: QaReview) -> Iterator[RenderableType]:
    if not (probe := review.probe):
        return
    rows: list[Row] = [(_line("total", "dim"), [_line(probe_counts(probe), "bold")])]
    rows += [(_line("note", "dim"), [_line(note)]) for note in probe.missing]
    rows += [
        (_tag(hunk.outcome), [_line(str(hunk.place), "bold"), _line(hunk.detail), _facts(hunk.guard)])
        for hunk in probe.hunks
    ]
    yield from _section("Probe", rows, lambda row: row)


def _details(review: QaReview) -> Iterator[tuple[str, str]]:
    yield "Summary", review.summary
    yield "Change", f"{review.base[:8]}..{review.head[:8]} · {words.size_words(review)}"
    if review.verdict and problems(review):
        yield "Verdict", review.verdict.reason
    for gap in review.coverage.missing:
        yield "Incomplete", gap
    yield "Regression", f"{review.regression_scope.level}: {review.regression_scope.reason}"
    if review.affected_tests and not review.test_run:
        yield "Tests", f"{count(len(review.affected_tests), 'test file')} reached, none run: add --run-tests"
    for note in review.line_coverage.notes if review.line_coverage else ():
        yield "Not recorded", note
    if review.release_notes_impact.note:
        yield "Release note", review.release_notes_impact.note
    if review.below_threshold:
        yield "Hidden", f"{count(review.below_threshold, 'risk')} below {review.show_from}: see --format json"
    for done in review.passes:
        yield done.role.capitalize(), words.pass_words(done)
    for note in review.notes:
        yield "Note", note
