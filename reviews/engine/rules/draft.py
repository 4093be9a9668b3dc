"""The review that scripts alone can write."""

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.schema import CodeRef, DroppedSignal, RegressionScope, ReleaseNotesImpact
from reviews.engine.wording import count


def draft_from_rules(analysis: Analysis) -> Draft:
    files = analysis.scope.behavioural_files
    what = f"Changes behaviour in {count(len(files), 'file')}" if files else "No behaviour changes"
    return Draft(
        summary=f"{what}. No model read this change.",
        impact_areas=analysis.impact.areas,
        unmapped_files=analysis.impact.unmapped,
        tests_at_risk=analysis.tests_at_risk,
        regression_scope=RegressionScope(level="area" if files else "narrow", reason=f"{what}."),
        release_notes_impact=ReleaseNotesImpact(),
        dropped=[
            DroppedSignal(
                signal=signal.id,
                reason="Listed under tests at risk.",
                evidence=CodeRef(file=signal.file, line=signal.line),
            )
            for signal in analysis.shown_signals
        ],
    )
