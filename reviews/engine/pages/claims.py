"""Turns what the browser saw into a page's record, a confirmed risk or a checklist item."""

from collections.abc import Mapping
from typing import get_args

from reviews.engine.keys import APP_START, make_key
from reviews.engine.pages.addresses import WORD, Destination
from reviews.engine.pages.judge import Judgement, Weight
from reviews.engine.schema import (
    CodeRef,
    ComparedPage,
    QaReview,
    Risk,
    Screen,
    Severity,
    TestToRun,
    VerifierNote,
)
from reviews.engine.scope.records import ChangeScope
from reviews.engine.wording import clip, listing

MAX_LINES_KEPT = 12
MAX_LINE_LENGTH = 300
WEIGHTS: tuple[Weight, ...] = get_args(Weight)


class PageFindings:
    """One page, over both screens."""

    def __init__(self, page: Destination, screens: Mapping[Screen, Judgement]) -> None:
        self.page = page
        self.screens = screens
        seen = [found for judgement in screens.values() for found in judgement.observations]
        self.observations = sorted(seen, key=lambda found: WEIGHTS.index(found.weight))
        self.weight = self.observations[0].weight if seen else None
        # Dismissing one fault of a page must not hide another. Punctuation tells addresses apart.
        fault = self.observations[0].sentence.partition(" by ")[0] if seen else ""
        self.key = make_key("page", page.address.encode().hex(), fault)

    def record(self) -> ComparedPage:
        address, judgements = self.page.address, self.screens.values()
        if not self.weight:
            obstacle = self.page.obstacle or next((j.obstacle for j in judgements if j.obstacle), "")
            return ComparedPage(
                address=address, outcome="not_visited" if obstacle else "same", summary=obstacle
            )
        return ComparedPage(
            address=address,
            outcome="broken" if self.weight in ("high", "medium") else "changed",
            summary=listing(self._sentences(), 4),
            key=self.key,
            details=_some([line for found in self.observations for line in found.details]),
            removed_text=_some([line for judgement in judgements for line in judgement.looks.removed]),
            added_text=_some([line for judgement in judgements for line in judgement.looks.added]),
        )

    def risks(self, scope: ChangeScope, review: QaReview) -> list[Risk]:
        if self.weight != "high" and self.weight != "medium":
            return []
        address, sentences = self.page.address, self._sentences()
        impact = "cannot use it" if self.weight == "high" else "gets a damaged page"
        risk = confirmed_risk(
            self.key,
            f"`{address}` {sentences[0]}",
            self.weight,
            f"In Chromium, `{address}` {listing(sentences, 4)}. That happened on two loads of the head, "
            "and on neither load of the base.",
            f"Whoever opens this page {impact}.",
            changed_line(scope, self.page),
        )
        return [risk.model_copy(update={"area_id": review.area_of(self.page.cause) or None})]

    def items(self, review: QaReview) -> list[TestToRun]:
        if self.weight != "must" and self.weight != "should":
            return []
        return [
            TestToRun(
                key=self.key,
                basis="ran",
                verifier=VerifierNote(status="confirmed", reason="Chromium opened it on both sides."),
                scenario=f"Look at `{self.page.address}`: it {listing(self._sentences(), 4)}",
                type="manual",
                priority=self.weight,
                area_id=review.area_of(self.page.cause),
                expected="Every difference between before and after is intended.",
                files=[self.page.cause] if self.page.cause else [],
            )
        ]

    def _sentences(self) -> list[str]:
        sentences = []
        for sentence in dict.fromkeys(found.sentence for found in self.observations):
            on = [s for s, j in self.screens.items() if any(o.sentence == sentence for o in j.observations)]
            sentences.append(sentence if len(on) == len(self.screens) else f"{sentence} on a {on[0]}")
        return sentences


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
        verifier=VerifierNote(status="confirmed", reason="The base and the head were started and compared."),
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
    """The changed line that names the page, or lies in a block that does; failing that, the first hunk."""
    cause = scope.by_path.get(page.cause) if page else None
    files = [cause] if cause else scope.behavioural_files or scope.files[:1]
    wanted = _words(page.address) if page else set()
    best, place = 0, None
    for file in files if wanted else ():
        lines = {line for hunk in file.behavioural_hunks for line in hunk.anchors}
        heading: set[str] = set()
        for number, text in enumerate(file.new_lines, 1):
            if text[:1].strip():
                heading = _words(text)
            if number in lines and (score := len(wanted & (heading | _words(text)))) > best:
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
