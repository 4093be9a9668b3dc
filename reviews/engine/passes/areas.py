"""Merges the impact areas that the reviewer named with the drafted ones, so that no changed file is lost."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.schema import Claim, ImpactArea, Risk, TestGap, TestToRun

UNDRAFTED_CONFIDENCE = 0.5
T = TypeVar("T")


class AreaNames:
    def __init__(self, analysis: Analysis) -> None:
        self._changed = analysis.scope.by_path
        self._drafts = analysis.impact.areas
        self._named: list[ImpactArea] = []
        self.final: list[ImpactArea] = []
        self.unmapped = analysis.impact.unmapped

    def name(self, name: str, paths: Sequence[str], flows: Sequence[str]) -> None:
        """An unchanged file among the paths is one that the area's change reaches."""
        files = [path for path in paths if path in self._changed]
        if not (name and files):
            return
        drafts = [draft for draft in self._drafts if set(draft.files).intersection(files)]
        reached = [[files[0], path] for path in paths if path not in self._changed]
        self._named.append(
            ImpactArea(
                id="",
                area=name,
                files=files,
                user_flows=list(flows) or _union(draft.user_flows for draft in drafts),
                routes=_union(draft.routes for draft in drafts),
                confidence=max((draft.confidence for draft in drafts), default=UNDRAFTED_CONFIDENCE),
                via=_union([*(draft.via for draft in drafts), ["reviewer"]]),
                tests=_union(draft.tests for draft in drafts),
                chains=[*(chain for draft in drafts for chain in draft.chains), *reached],
            )
        )

    def finish(self) -> None:
        """A file that the reviewer did not place stays in its draft."""
        placed = {path for area in self._named for path in area.files}
        rest = [
            draft.model_copy(update={"files": files})
            for draft in self._drafts
            if (files := [path for path in draft.files if path not in placed])
        ]
        self.final = [a.model_copy(update={"id": f"a{n}"}) for n, a in enumerate([*self._named, *rest], 1)]
        self.unmapped = [path for path in self.unmapped if path not in placed]

    def of(self, files: Sequence[str], or_any: bool = False) -> str:
        holders = (area for path in files for area in self.final if path in area.files)
        area = next(holders, self.final[0] if or_any and self.final else None)
        return area.id if area else ""

    def reassign(self, draft: Draft) -> Draft:
        """The claims of a draft that was written before the areas were renamed."""
        new_ids = {old.id: self.of(old.files) for old in self._drafts}

        def moved(claim: Claim) -> Claim:
            if isinstance(claim, Risk | TestToRun | TestGap) and claim.area_id in new_ids:
                return claim.model_copy(update={"area_id": new_ids[claim.area_id]})
            return claim

        return draft.map_claims(moved)


def _union(lists: Iterable[Sequence[T]]) -> list[T]:
    return list(dict.fromkeys(item for items in lists for item in items))
