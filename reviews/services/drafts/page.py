"""What the pages show of a run's drafts."""

from functools import cached_property

from reviews.models import DraftJob, OutwardAction, ReportPage, Run, StoredDraft
from reviews.services.drafts.asking import can_merge
from reviews.services.drafts.plans import planned_keys
from reviews.services.github.replies import is_pull_request

MAX_ACTIONS_SHOWN = 50


class DraftsPage:
    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def drafts(self) -> list[StoredDraft]:
        return list(self.run.drafts.all())

    @cached_property
    def by_key(self) -> dict[str, StoredDraft]:
        return {stored.key: stored for stored in self.drafts}

    @cached_property
    def planned(self) -> set[str]:
        return planned_keys(self.run)

    @cached_property
    def pages(self) -> list[ReportPage]:
        return list(self.run.report_pages.defer("text"))

    @cached_property
    def actions(self) -> list[OutwardAction]:
        return list(self.run.actions.defer("files", "description").order_by("-id")[:MAX_ACTIONS_SHOWN])

    @cached_property
    def job(self) -> DraftJob | None:
        """The one that is next to finish, or else the last."""
        return self.run.draft_jobs.filter(state__in=DraftJob.ACTIVE).first() or self.run.draft_jobs.last()

    @property
    def is_busy(self) -> bool:
        return bool(self.job and self.job.is_active) or any(action.is_active for action in self.actions)

    @cached_property
    def can_open(self) -> bool:
        return is_pull_request(self.run)

    @property
    def mergeable(self) -> list[str]:
        return [stored.key for stored in self.drafts if can_merge(stored.draft)]

    @property
    def has_patch(self) -> bool:
        return any(stored.draft.is_offered for stored in self.drafts)

    @property
    def opening(self) -> OutwardAction | None:
        """The latest request for a pull request that got past the script's review."""
        return next((a for a in self.actions if a.kind == OutwardAction.Kind.OPEN_PR and a.keys), None)
