"""How a watch's last reviews went."""

from collections import Counter
from typing import NamedTuple

from reviews.models import Run
from reviews.render.words import VERDICTS
from watches.models import Watch

RUNS_CHARTED = 40


class Point(NamedTuple):
    verdict: str
    risks: int
    risks_dismissed: int
    tests_flaky: int
    cost_usd: float
    breaks_in_first_group: int
    breaks_outside_first_group: int

    @property
    def risks_raised(self) -> int:
        return self.risks + self.risks_dismissed


class Trends(NamedTuple):
    points: list[Point]  # one a run, oldest first

    @property
    def verdicts(self) -> dict[str, int]:
        counts = Counter(point.verdict for point in self.points)
        return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}

    def total(self, figure: str) -> float:
        return float(sum(getattr(point, figure) for point in self.points))


def trends_of(watch: Watch) -> Trends:
    """Cancelled and superseded runs count too, since they may have cost money."""
    newest = watch.runs.order_by("-id").only("watch", "state", "is_testing", *Point._fields)[:RUNS_CHARTED]
    return Trends([_point(run) for run in newest][::-1])


def _point(run: Run) -> Point:
    verdict = "" if run.status == "testing" else run.verdict
    return Point(verdict, *(getattr(run, figure) for figure in Point._fields[1:]))
