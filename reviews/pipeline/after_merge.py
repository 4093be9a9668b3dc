"""Reuses a pull request's review for its merge. A model reads only the files that differ."""

from collections.abc import Iterable
from typing import Any

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.change import Change, ChangedPath
from reviews.engine.keys import derive_key
from reviews.engine.overlay import item_files
from reviews.engine.rules.draft import draft_from_rules
from reviews.engine.schema import Claim, DroppedSignal, Findings, QaReview, ScopeLevel, Signal
from reviews.pipeline.progress import Progress
from reviews.pipeline.review import Reader
from reviews.repos.objects import GitRepository
from reviews.repos.ranges import git_of

LEVELS: tuple[ScopeLevel, ...] = ("narrow", "area", "broad", "full")


def unchanged_since(reviewed: QaReview, merge: Change) -> set[str]:
    """The files that the merge changes as the pull request did: from the same blob to the same blob."""
    return {path.path for path in set(_reviewed_paths(reviewed, merge)).intersection(merge.paths)}


def _reviewed_paths(reviewed: QaReview, merge: Change) -> tuple[ChangedPath, ...]:
    return GitRepository(git_of(merge)).changed_paths(reviewed.base, reviewed.head)


def reusing(reviewed: QaReview, same: set[str], part: Analysis | None, reader: Reader | None) -> Reader:
    """`part` is the analysis of the files that differ. Scripts still look at the whole merge, since what
    surrounds a file may have moved."""

    def read(analysis: Analysis, rules: Draft, progress: Progress) -> Draft:
        changed = {path.path for path in _reviewed_paths(reviewed, analysis.change)} - same
        parts: list[tuple[Findings, list[Signal]]] = [
            (_still_true(reviewed, same, changed), reviewed.signals)
        ]
        fresh = None
        if part:
            fresh = draft_from_rules(part)
            fresh = reader(part, fresh, progress) if reader and part.scope.behavioural_files else fresh
            parts.append((fresh, part.signals))
        proved = {
            "risks": [risk for risk in rules.risks if risk.found_by_tool],
            "tests_at_risk": rules.tests_at_risk,
        }
        linked = {risk.id for risk in rules.risks if risk.found_by_tool}
        tests = [
            test for test in rules.what_to_test if test.existing_test or linked.intersection(test.risk_ids)
        ]
        parts.append(
            (rules.model_copy(update={**proved, "what_to_test": tests, "test_gaps": []}), analysis.signals)
        )
        return _joined(analysis, parts, fresh)

    return read


def _still_true(reviewed: QaReview, same: set[str], changed: set[str]) -> QaReview:
    """Drops what rests on a file that has changed since; that file is read again."""
    risks = [risk for risk in reviewed.risks if not any(ref.file in changed for ref in risk.evidence)]

    def holds(key: str) -> bool:
        files = item_files(reviewed, key)
        return not files or bool(files & same) or not files & changed

    return reviewed.model_copy(
        update={
            "risks": risks,
            "what_to_test": [test for test in reviewed.what_to_test if holds(test.key)],
            "tests_at_risk": [t for t in reviewed.tests_at_risk if not t.found_by_tool and holds(t.key)],
            "test_gaps": [gap for gap in reviewed.test_gaps if not gap.evidence or gap.evidence.file in same],
            "passes": [
                done.model_copy(update={"cached": True, "cost_usd": None}) for done in reviewed.passes
            ],
        }
    )


def _joined(analysis: Analysis, parts: list[tuple[Findings, list[Signal]]], fresh: Draft | None) -> Draft:
    """Each part numbers its own areas, signals and claims. Of two with one identity, the first stays."""
    signal_ids = {(s.kind, s.file, s.line): s.id for s in analysis.signals}
    areas: dict[str, Any] = {}
    sections: dict[str, dict[str, Any]] = {
        n: {} for n in ("risks", "what_to_test", "tests_at_risk", "test_gaps")
    }
    dropped: dict[str, DroppedSignal] = {}
    scope_areas: list[str] = []
    for findings, signals in parts:
        ids = {s.id: signal_ids.get((s.kind, s.file, s.line), "") for s in signals}
        for area in findings.impact_areas:
            kept = areas.setdefault(area.area, area.model_copy(update={"id": f"a{len(areas) + 1}"}))
            areas[area.area] = kept.model_copy(update={"files": list(dict.fromkeys(kept.files + area.files))})
            ids[area.id] = kept.id
        for name, section in sections.items():
            for claim in getattr(findings, name):
                ids[claim.id] = key = claim.key or derive_key(claim, analysis.scope)
                section.setdefault(key, _relinked(claim, key, ids))
        for drop in findings.dropped:
            if signal := ids.get(drop.signal):
                dropped.setdefault(signal, drop.model_copy(update={"signal": signal}))
        scope_areas += _mapped(findings.regression_scope.area_ids, ids)

    read = [findings for findings, _ in parts[:-1]]
    widest = max((findings.regression_scope for findings, _ in parts), key=lambda s: LEVELS.index(s.level))
    return Draft(
        summary=read[0].summary + (f" Since the pull request's review: {fresh.summary}" if fresh else ""),
        impact_areas=list(areas.values()),
        unmapped_files=analysis.impact.unmapped,
        **{name: list(section.values()) for name, section in sections.items()},
        regression_scope=widest.model_copy(update={"area_ids": list(dict.fromkeys(scope_areas))}),
        release_notes_impact=max(
            (f.release_notes_impact for f in read), key=lambda n: (n.breaking, n.user_visible)
        ),
        dropped=list(dropped.values()),
        passes=[done for findings in read for done in findings.passes],
        undelivered=fresh.undelivered if fresh else [],
        missing=fresh.missing if fresh else [],
    )


def _relinked(claim: Claim, key: str, ids: dict[str, str]) -> Claim:
    update: dict[str, object] = {"id": key, "key": key}
    for name in {"signals", "risk_ids"} & type(claim).model_fields.keys():
        update[name] = _mapped(getattr(claim, name), ids)
    if area_id := getattr(claim, "area_id", None):
        update["area_id"] = ids.get(area_id, "")
    return claim.model_copy(update=update)


def _mapped(old: Iterable[str], ids: dict[str, str]) -> list[str]:
    return [new for name in old if (new := ids.get(name))]
