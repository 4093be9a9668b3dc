"""The end of a Markdown report: what a reader opens to see why."""

from reviews.engine.schema import ImpactArea, QaReview, TestGap
from reviews.engine.wording import count
from reviews.render import words
from reviews.render.markdown import Formatter, blocks, bullets, dotted, fold
from reviews.render.problems import problems

MAX_AREAS = 8
MAX_GAPS = 6
MAX_PROVED_GAPS = 2
MAX_NAMES = 3  # files or flows of one area
MAX_NOTES = 12


def folded_details(review: QaReview, fmt: Formatter) -> str:
    return blocks(_proved_gaps(review, fmt), _areas(review, fmt), _record(review, fmt))


def _proved_gaps(review: QaReview, fmt: Formatter) -> str:
    proved = [gap for gap in review.test_gaps if gap.proved][:MAX_PROVED_GAPS]
    return blocks(*(f"**Proved test gap:** {_gap(gap, fmt)}" for gap in proved))


def _gap(gap: TestGap, fmt: Formatter) -> str:
    place = fmt.place(gap.evidence) if gap.evidence else ""
    return dotted(fmt.prose(gap.missing), place, f"<sub>{words.basis_words(gap)}</sub>")


def _areas(review: QaReview, fmt: Formatter) -> str:
    areas, gaps = review.impact_areas, review.test_gaps
    return fold(
        f"Impact areas ({len(areas):,})" + (f" and test gaps ({len(gaps):,})" if gaps else ""),
        bullets([_area(area, fmt) for area in fmt.some(areas, MAX_AREAS)]),
        fmt.rest(areas, MAX_AREAS),
        "Test gaps:" if gaps else "",
        bullets([_gap(gap, fmt) for gap in fmt.some(gaps, MAX_GAPS)]),
        fmt.rest(gaps, MAX_GAPS),
    )


def _area(area: ImpactArea, fmt: Formatter) -> str:
    def names(label: str, items: list[str], as_code: bool = True) -> str:
        shown = [(fmt.code if as_code else fmt.plain)(item) for item in fmt.some(items, MAX_NAMES)]
        more = f" and {len(items) - len(shown):,} more" if len(shown) < len(items) else ""
        return f"{label}{', '.join(shown)}{more}" if shown else ""

    reach = names("flows: ", area.user_flows, as_code=False) or names("routes: ", area.routes)
    return dotted(f"<b>{fmt.plain(area.area)}</b>", names("", area.files), reach)


def _record(review: QaReview, fmt: Formatter) -> str:
    release, run = review.release_notes_impact, review.test_run
    kind = "breaking" if release.breaking else "user-visible" if release.user_visible else ""
    scope = review.regression_scope
    areas = [fmt.plain(area.area) for area in review.impact_areas if area.id in scope.area_ids]
    reach = f"regression scope: {scope.level}" + (f" ({', '.join(areas)})" if 0 < len(areas) <= 3 else "")
    lines = [
        fmt.prose(review.verdict.reason) if review.verdict and problems(review) else "",
        dotted(words.size_words(review), reach),
        f"Release notes: {kind}. {fmt.prose(release.note or '')}" if kind else "",
        f"{words.completeness_words(review)}.",
        *(f"{done.role.capitalize()}: {fmt.plain(words.pass_words(done))}." for done in review.passes[:4]),
        "" if review.passes else "No model read this change: scripts made every finding.",
        f"{count(review.below_threshold, 'risk')} below the display threshold."
        if review.below_threshold
        else "",
    ]
    notes = [
        *(f"Not a risk: {r.id} {r.title} ({r.dismissed})" for r in review.risks if r.dismissed),
        *(
            f"Suite {suite.name}: {words.SUITE_OUTCOMES[suite.outcome]}. {suite.detail}"
            for suite in (run.suites if run else [])
            if suite.outcome != "ran"
        ),
        *(f"Dropped by the verifier: {claim.title} ({claim.reason})" for claim in review.dropped_by_verifier),
        *review.notes,
        *(run.notes if run else []),
    ]
    lines += map(fmt.prose, fmt.some(notes, MAX_NOTES))
    return fold("Review details", bullets(lines), fmt.rest(notes, MAX_NOTES))
