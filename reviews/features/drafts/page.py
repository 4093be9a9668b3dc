"""What the pages show of a commit's drafts."""

from functools import cached_property

from reviews.engine.errors import InputError
from reviews.features.actions.gate import BULKY
from reviews.features.drafts.asking import can_merge
from reviews.features.drafts.jobs import why_withheld
from reviews.features.drafts.plans import planned_keys
from reviews.features.publishing.replies import is_pull_request
from reviews.features.runs.same_commit import active_jobs, drafts_of, of_commit, pages_of
from reviews.llm.choice import choose_backend
from reviews.models import DraftJob, OutwardAction, ReportPage, Run, StoredDraft

MAX_ACTIONS_SHOWN = 50


class DraftsPage:
    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def by_key(self) -> dict[str, StoredDraft]:
        return drafts_of(self.run)

    @property
    def drafts(self) -> list[StoredDraft]:
        return list(self.by_key.values())

    @cached_property
    def planned(self) -> set[str]:
        return planned_keys(self.run)

    @cached_property
    def pages(self) -> list[ReportPage]:
        return list(pages_of(self.run).values())

    @cached_property
    def actions(self) -> list[OutwardAction]:
        return list(of_commit(OutwardAction, self.run).defer(*BULKY).order_by("-id")[:MAX_ACTIONS_SHOWN])

    @cached_property
    def job(self) -> DraftJob | None:
        """The one that is next to finish, or else the last."""
        return self._active[0] if self._active else of_commit(DraftJob, self.run).last()

    @cached_property
    def _active(self) -> list[DraftJob]:
        return list(active_jobs(self.run))

    @cached_property
    def due(self) -> dict[str, str]:
        """By scenario, what a draft still waits for. Until then it has no result to show."""
        return {key: step for job in self._active for key, step in job.steps.items()}

    @cached_property
    def has_model(self) -> bool:
        try:
            return bool(choose_backend(self.run.watch.backend, self.run.watch.model))
        except InputError:  # one is named wrongly, and the job will say so
            return True

    @cached_property
    def withheld(self) -> str:
        return why_withheld(self.run)

    @cached_property
    def changed_since_sent(self) -> set[str]:
        """The scenarios whose drafts are in the pull request, but not as they are shown."""
        states = OutwardAction.State.APPROVED, OutwardAction.State.DONE
        sent = of_commit(OutwardAction, self.run).filter(kind=OutwardAction.Kind.OPEN_PR, state__in=states)
        files = {key: action.files for action in sent.order_by("id") for key in action.keys}
        return {
            key
            for key, stored in self.by_key.items()
            if key in files and files[key].get(stored.draft.path) != stored.draft.code
        }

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
