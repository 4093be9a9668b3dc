"""Turns what the browser saw into a page's record, a confirmed risk or a checklist item."""

from collections.abc import Mapping
from typing import get_args

from reviews.engine.keys import make_key
from reviews.engine.pages.addresses import Destination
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
            changed_line(scope, self.page.cause),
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
        make_key("app", "start"),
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


def changed_line(scope: ChangeScope, path: str = "") -> CodeRef:
    """The first change in behaviour in that file, or else in the whole change."""
    file = scope.by_path.get(path) or next(iter(scope.behavioural_files), scope.files[0])
    hunk = next(iter(file.behavioural_hunks or file.hunks), None)
    return CodeRef(file=file.path, line=hunk.anchors[0] if hunk else 0)


def _some(lines: list[str]) -> list[str]:
    kept = list(dict.fromkeys(clip(line, MAX_LINE_LENGTH) for line in lines))
    rest = len(kept) - MAX_LINES_KEPT
    return [*kept[:MAX_LINES_KEPT], f"and {rest:,} more"] if rest > 0 else kept
