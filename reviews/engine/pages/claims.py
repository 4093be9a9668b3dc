"""Turns differences into confirmed risks and checklist items, and a visited page into its record."""

from collections.abc import Collection, Mapping, Sequence
from typing import get_args

from reviews.engine.keys import APP_START, make_key
from reviews.engine.pages.addresses import WORD, Destination
from reviews.engine.pages.judge import Judgement, Observation, Weight
from reviews.engine.paths import name_of
from reviews.engine.schema import (
    CodeRef,
    ComparedPage,
    Difference,
    DifferenceKind,
    PagePictures,
    QaReview,
    Risk,
    RiskKind,
    Screen,
    Severity,
    TestToRun,
    VerifierNote,
)
from reviews.engine.scope.records import ChangeScope
from reviews.engine.wording import clip, count, listing

MAX_ITEMS = 5
MAX_LINES_KEPT = 12
MAX_LINE_LENGTH = 300
WEIGHTS: tuple[Weight, ...] = get_args(Weight)
IMPACTS: dict[DifferenceKind, tuple[RiskKind, str]] = {
    "access": ("auth", "People who were kept out can now see or do what is there."),
    "error": ("route", "Whoever comes here cannot use it."),
    "field": ("response_shape", "A client that reads this field gets nothing."),
    "queries": ("performance", "It gets slower with every row."),
}
DAMAGED: tuple[RiskKind, str] = ("ui_state", "Whoever opens this page gets a damaged page.")
COMPARED = VerifierNote(status="confirmed", reason="The base and the head were run and compared.")


def on_screens(sentence: str, screens: Collection[Screen], of: Collection[Screen]) -> str:
    return sentence if len(screens) == len(of) else f"{sentence} on a {next(iter(screens))}"


def observations_of(screens: Mapping[Screen, Judgement]) -> list[Observation]:
    """Of one page over both screens, the gravest first."""
    alike: dict[str, dict[Screen, Observation]] = {}
    for screen, judgement in screens.items():
        for found in judgement.observations:
            alike.setdefault(found.sentence, {})[screen] = found
    merged = [
        next(iter(on.values()))._replace(
            sentence=on_screens(sentence, on, screens),
            details=list(dict.fromkeys(line for found in on.values() for line in found.details)),
        )
        for sentence, on in alike.items()
    ]
    return sorted(merged, key=lambda found: WEIGHTS.index(found.weight))


def page_record(
    page: Destination,
    screens: Mapping[Screen, Judgement],
    key: str | None = None,
    pictures: Sequence[PagePictures] = (),
) -> ComparedPage:
    address, judgements = page.address, screens.values()
    if not (seen := observations_of(screens)):
        obstacle = page.obstacle or next((j.obstacle for j in judgements if j.obstacle), "")
        return ComparedPage(address=address, outcome="not_visited" if obstacle else "same", summary=obstacle)
    return ComparedPage(
        address=address,
        outcome="broken" if seen[0].weight in ("high", "medium") else "changed",
        summary=listing([found.sentence for found in seen], 4),
        key=key,
        details=_some([line for found in seen for line in found.details]),
        removed_text=_some([line for judgement in judgements for line in judgement.looks.removed]),
        added_text=_some([line for judgement in judgements for line in judgement.looks.added]),
        pictures=list(pictures),
    )


def risk_of(found: Difference, scope: ChangeScope, review: QaReview) -> Risk:
    kind, impact = IMPACTS.get(found.kind, DAMAGED)
    place = found.cause or changed_line(scope)
    where = "`" + found.where.replace("`", "'") + "`"
    joint = ": " if found.kind in ("field", "queries") else " "
    others = f" So {'do' if found.places[2:] else 'does'} {listing(found.places[1:])}." * bool(
        found.places[1:]
    )
    seen = "The same requests were sent to the base and to the head"
    if not found.tests and found.kind != "access":
        seen = "It was opened on the base and on the head"
    why = f"{seen}. On the head alone, {where}{joint}{found.summary}.{others}"
    risk = confirmed_risk(
        found.key, where + joint + found.summary, found.severity or "low", why, impact, place
    )
    return risk.model_copy(update={"kind": kind, "area_id": review.area_of(place.file) or None})


def items_of(differences: Sequence[Difference], musts: Collection[str], review: QaReview) -> list[TestToRun]:
    """`musts` are the keys of those that must be looked at."""

    def item(key: str, scenario: str, of: Sequence[Difference], steps: list[str], expected: str) -> TestToRun:
        files = list(dict.fromkeys(found.cause.file for found in of if found.cause))
        return TestToRun(
            key=key,
            basis="ran",
            verifier=COMPARED,
            scenario=scenario,
            type="manual",
            priority="must" if any(found.key in musts for found in of) else "should",
            area_id=review.area_of(files[0]) if files else "",
            steps=steps or None,
            expected=expected,
            files=files,
        )

    items = [
        item(
            found.key, f"{found.where}: {found.summary}", [found], found.steps, "The difference is intended."
        )
        for found in differences[:MAX_ITEMS]
    ]
    if rest := differences[MAX_ITEMS:]:
        key = make_key("differences", *sorted(found.key for found in rest))
        places = listing(list(dict.fromkeys(found.where for found in rest)))
        steps = _some([f"{found.where}: {found.summary}" for found in rest])
        scenario = f"Look at {count(len(rest), 'more difference')}: {places}"
        items.append(item(key, scenario, rest, steps, "Every one of them is intended."))
    return items


def does_not_start(scope: ChangeScope, detail: str) -> Risk:
    why = f"The base starts with the same settings. On the head: {detail}"
    return confirmed_risk(
        APP_START,
        "The app no longer starts",
        "critical",
        why,
        "No page opens.",
        changed_line(scope),
    )


def confirmed_risk(key: str, title: str, severity: Severity, why: str, impact: str, place: CodeRef) -> Risk:
    return Risk(
        key=key,
        basis="ran",
        verifier=COMPARED,
        title=title,
        kind="ui_state" if severity == "medium" else "route",
        severity=severity,
        likelihood="likely",
        why=why,
        user_impact=impact,
        evidence=[place],
        confidence=1,
    )


def changed_line(scope: ChangeScope, page: Destination | None = None) -> CodeRef:
    """The changed line that names the page, or lies in a block or file that does; else the first hunk."""
    cause = scope.by_path.get(page.cause) if page else None
    files = [cause] if cause else scope.behavioural_files or scope.files[:1]
    wanted = _words(page.address) if page else set()
    best, place = 0, None
    for file in files if wanted else ():
        lines = {line for hunk in file.behavioural_hunks for line in hunk.anchors}
        heading: set[str] = set()
        own = wanted & _words(name_of(file.path).partition(".")[0])
        for number, text in enumerate(file.new_lines, 1):
            if text[:1].strip():
                heading = _words(text)
            if number in lines and (score := 2 * len(wanted & (heading | _words(text))) + len(own)) > best:
                best, place = score, CodeRef(file=file.path, line=number)
    if place:
        return place
    anchors = next((hunk.anchors for hunk in files[0].behavioural_hunks or files[0].hunks), (0,))
    return CodeRef(file=files[0].path, line=anchors[0], line_end=anchors[-1] if anchors[1:] else None)


def _words(text: str) -> set[str]:
    return {word.lower() for word in WORD.findall(text)}


def _some(lines: list[str]) -> list[str]:
    kept = list(dict.fromkeys(clip(line, MAX_LINE_LENGTH) for line in lines))
    rest = len(kept) - MAX_LINES_KEPT
    return [*kept[:MAX_LINES_KEPT], f"and {rest:,} more"] if rest > 0 else kept
