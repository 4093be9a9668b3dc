"""Which tests are missing: the review's new scenarios, and changed functions that nothing pins down."""

from collections.abc import Iterator

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.records import Scenario
from reviews.engine.index.symbols.records import ChangedSymbol
from reviews.engine.keys import make_key
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.rules.subjects import definition_at, short_path
from reviews.engine.schema import CodeRef, QaReview, Risk, Signal, TestGap, TestToRun
from reviews.engine.signals.hits import WEAK

MAX_FUNCTIONS = 5
ABOUT_THE_WHOLE_CHANGE = ("tests_untouched", "large_change")


def all_scenarios(analysis: Analysis, review: QaReview, with_model: bool) -> list[Scenario]:
    return [*listed_scenarios(review), *function_scenarios(analysis, review, with_model)]


def listed_scenarios(review: QaReview) -> list[Scenario]:
    """Those that a reader of the review can point at."""
    return [*item_scenarios(review), *(_of_gap(gap, review) for gap in review.test_gaps)]


def item_scenarios(review: QaReview) -> list[Scenario]:
    return [_of_item(item, review) for item in review.what_to_test if not item.existing_test]


def _of_gap(gap: TestGap, review: QaReview) -> Scenario:
    # A script's gap says what was not found, which is no name for a test.
    file = gap.evidence.file if gap.evidence and gap.found_by_tool else ""
    item = TestToRun(
        key=gap.key,
        scenario=f"Test the change in {short_path(file)}" if file else gap.missing,
        steps=[f"Close this gap: {gap.missing}"] if file else None,
        type=gap.type,
        priority="should",
        area_id=gap.area_id,
        risk_ids=gap.risk_ids,
        files=[gap.evidence.file] if gap.evidence else [],
    )
    return _of_item(item, review, gap.evidence)


def _of_item(item: TestToRun, review: QaReview, at: CodeRef | None = None) -> Scenario:
    risks = [risk for risk in review.risks if risk.id in item.risk_ids and not risk.dismissed]
    area = next((area for area in review.impact_areas if area.id == item.area_id), None)
    cited = [*filter(None, [at]), *(ref for risk in risks for ref in risk.evidence)]
    files = [*(ref.file for ref in cited), *(item.files or (area.files if area else []))]
    return Scenario(
        key=item.key,
        title=item.scenario,
        type=item.type,
        area=area.area if area else "",
        steps=item.steps or [],
        expected=item.expected or "",
        data=item.data or "",
        files=list(dict.fromkeys(files)),
        at=cited[0] if cited else None,
        risk_keys=[risk.key for risk in risks],
        risks=[_describe(risk) for risk in risks],
    )


def _describe(risk: Risk) -> str:
    return f"{risk.title.rstrip('.')}. {risk.why}"


def function_scenarios(analysis: Analysis, review: QaReview, with_model: bool) -> list[Scenario]:
    """A skeleton adds nothing to a function that has a test. A model may find the input that it lacks."""
    asked_for = {
        (scenario.at.file, definition_at(file, scenario.at.line))
        for scenario in listed_scenarios(review)
        if scenario.type in ("unit", "integration")
        and scenario.at
        and (file := analysis.scope.by_path.get(scenario.at.file))
    }
    found: dict[tuple[str, str], Scenario] = {}
    for signal, symbol in _signalled_functions(analysis):
        place = symbol.file, symbol.name
        tests = {use.file for use in symbol.callers if use.hops == 1} & analysis.impact.inventory.keys()
        is_tested = tests & analysis.scope.by_path.keys() if with_model else tests
        if not is_tested and place not in asked_for and place not in found:
            found[place] = _of_function(signal, symbol, analysis, review)
        if len(found) == MAX_FUNCTIONS:
            break
    return list(found.values())


def _signalled_functions(analysis: Analysis) -> Iterator[tuple[Signal, ChangedSymbol]]:
    symbols = {(symbol.file, symbol.name): symbol for symbol in analysis.impact.changed_symbols}
    for signal in analysis.shown_signals:
        file = analysis.scope.by_path.get(signal.file)
        if not file or file.file_class != "source" or not file.behavioural:
            continue
        if signal.weight <= WEAK or signal.kind in ABOUT_THE_WHOLE_CHANGE:
            continue
        in_function = read_definitions(file.path, file.new_text).function_at(signal.line)
        if in_function and (symbol := symbols.get((file.path, definition_at(file, signal.line)))):
            yield signal, symbol


def _of_function(signal: Signal, symbol: ChangedSymbol, analysis: Analysis, review: QaReview) -> Scenario:
    file = analysis.scope.by_path[symbol.file]
    risks = [
        risk
        for risk in review.risks
        if not risk.dismissed
        and risk.evidence[0].file == file.path
        and definition_at(file, risk.evidence[0].line) == symbol.name
    ]
    return Scenario(
        key=make_key("function", symbol.file, symbol.name),
        title=f"`{symbol.name}` gives the right result where it changed",
        type="unit",
        area=next((area.area for area in review.impact_areas if file.path in area.files), ""),
        steps=[
            f"Call `{symbol.name}` with input that reaches line {signal.line} of {file.path}.",
            "Include the values at the edge of what it accepts.",
        ],
        expected="It behaves as before, apart from what the change means to alter.",
        files=[file.path],
        at=CodeRef(file=file.path, line=signal.line),
        risk_keys=[risk.key for risk in risks],
        risks=[_describe(risk) for risk in risks],
    )
