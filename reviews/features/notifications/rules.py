"""Which reviews are worth a person's attention at once, and what the notification then says."""

from reviews.engine.schema import QaReview, Risk
from reviews.engine.verdict import blocking_risks, broken_pages, open_risks
from reviews.engine.wording import clip
from reviews.models import Notification, Run
from reviews.render.headline import headline
from reviews.render.text import one_line
from watches.models.watch import NotifyWhen

MAX_BODY_LENGTH = 300  # with the headline, well within the 3,993 bytes that every push service takes


def notification_for(run: Run, review: QaReview) -> Notification | None:
    """Takes an assessed review."""
    wanted, is_merge = run.watch.notify_when, run.subject.kind == "merge"
    cases = review.test_run.cases if review.test_run and NotifyWhen.TEST_FAILURE in wanted else []
    broken = [case for case in cases if case.result == "failed" and case.cause == "change"]
    critical = _confirmed(open_risks(review, "critical"))
    risks = critical if NotifyWhen.CRITICAL_RISK in wanted else []
    if not risks and is_merge and NotifyWhen.BREAKING_MERGE in wanted:
        is_breaking = review.release_notes_impact.breaking
        risks = blocking_risks(review, "high") if is_breaking else _confirmed(open_risks(review))
    if not risks and NotifyWhen.TEST_FAILURE in wanted:
        risks = broken_pages(review)
    if not risks and not broken:
        return None

    named = risks or [risk for risk in review.shown_risks if risk.failed_tests]
    lines = [
        f"{run.watch.name}: {named[0].title if named else run.title}",
        *(f"Failed: {c}" for c in broken[:1]),
    ]
    is_critical = critical or any(risk.severity == "critical" for risk in risks)
    return Notification(
        key=f"qa:{run.watch_id}:{run.head_commit}",
        watch=run.watch,
        title=headline(review, _subject(run), merged=is_merge),
        body=body_of(*lines),
        path=f"{run.get_absolute_url()}#what-to-test",
        urgency=Notification.Urgency.HIGH if is_critical else Notification.Urgency.NORMAL,
    )


def body_of(*lines: str) -> str:
    """A lock screen shows plain text, so the marks around code go."""
    return "\n".join(clip(one_line(line.replace("`", "")), MAX_BODY_LENGTH // len(lines)) for line in lines)


def _confirmed(risks: list[Risk]) -> list[Risk]:
    return [risk for risk in risks if risk.confirmed]


def _subject(run: Run) -> str:
    kind, _, name = run.subject.key.partition(":")
    return {"pr": f"PR #{name}", "merge": f"Merge {name[:7]}"}.get(kind, run.subject.label)
