"""All that a run's page shows, each part read once and only when it is asked for."""

from functools import cached_property

from reviews.engine.schema import ImpactArea, Risk, Signal
from reviews.models import Run, Stage, StoredFile
from reviews.render.excerpts import citations
from reviews.services.evidence import assessed

MAX_PUSHES_LISTED = 10


class RunPage:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.review = assessed(run)

    @cached_property
    def stages(self) -> list[Stage]:
        return list(self.run.stages.all())

    @cached_property
    def pushes(self) -> list[Run]:
        return list(self.run.subject.runs.defer("body").order_by("-id")[:MAX_PUSHES_LISTED])

    @cached_property
    def cited_files(self) -> dict[str, StoredFile]:
        paths = {ref.file for ref in citations(self.review)} if self.review else set()
        return {file.path: file for file in self.run.files.filter(path__in=paths)}

    @cached_property
    def areas(self) -> dict[str, ImpactArea]:
        return {area.id: area for area in self.review.impact_areas} if self.review else {}

    @cached_property
    def risks(self) -> dict[str, Risk]:
        return {risk.id: risk for risk in self.review.risks} if self.review else {}

    @cached_property
    def quiet_risks(self) -> list[Risk]:
        """Those below the watch's threshold, and those that somebody dismissed."""
        shown = {risk.id for risk in self.review.shown_risks} if self.review else set()
        return [risk for risk in self.risks.values() if risk.id not in shown]

    @cached_property
    def dispositions(self) -> list[tuple[Signal, str]]:
        """Each signal, with what became of it."""
        if not self.review:
            return []
        fates = {dropped.signal: dropped.reason for dropped in self.review.dropped}
        fates |= {id_: f"Became risk {risk.id}." for risk in self.review.risks for id_ in risk.signals}
        return [(signal, fates.get(signal.id, "Not answered.")) for signal in self.review.signals]
