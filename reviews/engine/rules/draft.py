"""The review that scripts alone can write. A keyword gives a suggestion at most, never a risk."""

from collections.abc import Iterator, Sequence

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.checklist.build import build_checklist
from reviews.engine.checklist.phrases import address_of, quoted
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.records import Suggestion
from reviews.engine.checklist.untested import with_untested
from reviews.engine.index.classes import is_fixture
from reviews.engine.keys import make_key
from reviews.engine.rules import overview
from reviews.engine.rules.conflicts import unresolved_conflicts
from reviews.engine.rules.existing_tests import find_gaps, tests_to_run
from reviews.engine.rules.flags import flipped_flags
from reviews.engine.rules.guards import removed_guards
from reviews.engine.rules.leftovers import leftovers
from reviews.engine.rules.migrations import unsafe_migrations
from reviews.engine.rules.missing_migrations import missing_migrations
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import Subjects
from reviews.engine.rules.weakened_tests import weakened_tests
from reviews.engine.schema import (
    SEVERITIES,
    CodeRef,
    DroppedSignal,
    Priority,
    Risk,
    Signal,
    SignalKind,
    TestToRun,
    at_least,
)
from reviews.engine.signals.hits import WEAK

MAX_EVIDENCE = 6
MAX_RISKS_WITH_CHECKS = 10
MAX_LINES = 20  # ranges, kept with an item
NEAR_LINES = 3
SCRIPT_CONFIDENCE = 0.9
NO_FAULT_SHOWN = "No script can show a fault here, and no model read it."
REASONS: dict[SignalKind, str] = {
    "selector_drift": "Listed under tests at risk.",
    "uncovered_lines": "A gap in the tests, not a fault.",
    "tests_untouched": "A gap in the tests, not a fault.",
    "large_change": "Taken into the regression scope.",
    "test_disabled": "The skip is conditional, or the test did not run before either.",
    "assertion_removed": "It moved, was replaced, or went with the code that it checked.",
    "guard_removed": "No script can show that a refusal is gone while the code behind it stays.",
    "route_changed": "No link to the old address was found in the product's code.",
}
SignalsByPlace = dict[tuple[str, int | None], list[Signal]]  # no line: it stands for its whole file


def draft_from_rules(analysis: Analysis) -> Draft:
    subjects = Subjects(analysis)
    findings = _apply_rules(analysis, subjects)
    by_place: SignalsByPlace = {}
    for signal in analysis.signals:
        line = None if signal.kind == "migration" else signal.line
        by_place.setdefault((signal.file, line), []).append(signal)
    risks = [_risk(f"r{number}", finding, by_place, subjects) for number, finding in enumerate(findings, 1)]
    explained = {signal for risk in risks for signal in risk.signals}
    reading = subjects.reading
    of_risks = list(_checks_of(findings[:MAX_RISKS_WITH_CHECKS], risks, subjects))
    listed, reserve = build_checklist(reading, risks, len(of_risks))
    items = [_item(each, subjects) for each in listed]
    first = sum(each.identity[0] == "intent" for each in listed)
    tests = [*items[:first], *of_risks, *items[first:], *tests_to_run(analysis, subjects, risks)]
    tests = [test.model_copy(update={"id": f"t{number}"}) for number, test in enumerate(tests, 1)]
    if_untested = [_item(each, subjects) for each in reserve]
    tests = with_untested(tests, if_untested, analysis.line_coverage)
    by_hand = [test for test in tests if not test.existing_test]
    draft = Draft(
        summary=overview.summary(analysis, findings, bool(by_hand)),
        places=[_described(place) for place in reading.change_places],
        impact_areas=analysis.impact.areas,
        unmapped_files=analysis.impact.unmapped,
        risks=risks,
        what_to_test=tests,
        if_untested=if_untested or None,
        tests_at_risk=analysis.tests_at_risk,
        test_gaps=find_gaps(analysis, subjects),
        regression_scope=overview.regression_scope(analysis, findings),
        release_notes_impact=overview.release_notes(reading, findings),
        dropped=[_dropped(s, listed) for s in analysis.shown_signals if s.id not in explained],
    )
    reading.screens.cache.save()
    return draft


def _described(place: Place) -> str:
    facts = (place.name and quoted(place.name), place.who and f"for {place.who}", *place.way)
    return "; ".join([address_of(place), *filter(None, facts)])


def _apply_rules(analysis: Analysis, subjects: Subjects) -> list[RuleFinding]:
    scope = analysis.scope
    findings = [
        *unresolved_conflicts(scope),
        *removed_guards(scope, subjects),
        *unsafe_migrations(subjects.reading),
        *missing_migrations(scope, analysis.change, subjects),
        *leftovers(analysis, subjects),
        *flipped_flags(scope, subjects),
        *weakened_tests(scope),
    ]
    paths = {finding.evidence[0].file for finding in findings}
    unwanted = {path for path in paths if is_fixture(path) or scope.by_path[path].ignored}
    kept = [finding for finding in findings if finding.evidence[0].file not in unwanted]
    return sorted(kept, key=lambda finding: SEVERITIES.index(finding.severity))


def _identity(finding: RuleFinding) -> tuple[str, ...]:
    return finding.kind, finding.evidence[0].file, *finding.identity


def _risk(risk_id: str, finding: RuleFinding, signals: SignalsByPlace, subjects: Subjects) -> Risk:
    path = finding.evidence[0].file
    near = {
        ref.line + step
        for ref in finding.evidence
        if ref.file == path
        for step in range(-NEAR_LINES, NEAR_LINES + 1)
    }
    return Risk(
        id=risk_id,
        key=make_key("risk", *_identity(finding)),
        basis="script",
        title=finding.title,
        kind=finding.kind,
        severity=finding.severity,
        likelihood=finding.likelihood,
        why=finding.why,
        user_impact=finding.user_impact,
        evidence=list(dict.fromkeys(finding.evidence))[:MAX_EVIDENCE],
        area_id=subjects.area_id(path) or None,
        signals=[
            signal.id
            for line in (None, *sorted(near))
            for signal in signals.get((path, line), ())
            if signal.kind in finding.explains
        ],
        confidence=SCRIPT_CONFIDENCE,
        removed=finding.removed,
    )


def _checks_of(
    findings: Sequence[RuleFinding], risks: Sequence[Risk], subjects: Subjects
) -> Iterator[TestToRun]:
    for finding, risk in zip(findings, risks, strict=False):
        for place, check in enumerate(finding.checks):
            priority: Priority = "must" if at_least(finding.severity, "high") else "should"
            said = check._replace(why=f"{finding.title}, at {finding.evidence[0]}.")
            item = _item(
                Suggestion((*_identity(finding), str(place)), said, priority, finding.evidence[:1]), subjects
            )
            yield item.model_copy(update={"risk_ids": [risk.id], "basis": "script"})


def _item(suggestion: Suggestion, subjects: Subjects) -> TestToRun:
    check, place = suggestion.check, suggestion.check.place
    files = list(dict.fromkeys(ref.file for ref in suggestion.lines))
    return TestToRun(
        key=make_key("check", *suggestion.identity),
        scenario=check.scenario,
        type=check.type,
        priority=suggestion.priority,
        area_id=subjects.area_id(files[0]),
        where=address_of(place) if place else None,
        who=check.who or (place.who if place else "") or None,
        why=check.why or None,
        steps=check.steps,
        expected=check.expected,
        data=check.data or None,
        files=files,
        lines=suggestion.lines[:MAX_LINES],
    )


def _dropped(signal: Signal, suggestions: Sequence[Suggestion]) -> DroppedSignal:
    if any(signal.id in suggestion.signals for suggestion in suggestions):
        reason = "A keyword is no proof of a fault; it led to a suggestion of what to test."
    elif signal.lens and signal.weight == WEAK:
        reason = "Only a common word matched, or one in text, a type or a log message."
    else:
        reason = REASONS.get(signal.kind, NO_FAULT_SHOWN)
    return DroppedSignal(
        signal=signal.id, reason=reason, evidence=CodeRef(file=signal.file, line=signal.line)
    )
