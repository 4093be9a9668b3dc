"""An evaluation's report as terminal tables."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from reviews.engine.wording import count
from reviews.render.text import one_line

# A metric's label and number format.
METRICS = {
    "risksShown": ("Risks shown", "g"),
    "precision": ("Precision", ".2f"),
    "recall": ("Recall", ".2f"),
    "precisionBeforeVerifier": ("Precision before the verifier", ".2f"),
    "verifierLift": ("Verifier lift", "+.2f"),
    "lostToVerifier": ("True risks lost to the verifier", "g"),
    "negativeControlRisks": ("Risks on negative controls", "g"),
    "mustNotFlagHits": ("Risks on lines marked innocent", "g"),
    "testSelection": ("Existing tests chosen", ".2f"),
    "testsAtRiskRecall": ("Tests at risk found", ".2f"),
    "otherExpectations": ("Other expectations met", ".2f"),
    "complete": ("Reviews complete", ".2f"),
    "firstRoundPassRate": ("Answers passing in the first round", ".2f"),
    "roundsPerPass": ("Rounds a pass", ".2f"),
    "tokens": ("Tokens a run", ",.0f"),
    "costUsd": ("Estimated dollars a run", ".2f"),
}
PER_FIXTURE = ("risksShown", "precision", "recall")


def print_report(report: dict[str, Any], console: Console) -> None:
    arms = report["arms"]
    for arm, result in arms.items():
        table = _table(arm.capitalize(), *(METRICS[name][0] for name in PER_FIXTURE))
        table.add_column("Misses", overflow="fold")
        for name, fixture in result["fixtures"].items():
            cells = (_cell(fixture["metrics"], metric) for metric in PER_FIXTURE)
            table.add_row(Text(one_line(name)), *cells, Text("\n".join(map(one_line, fixture["misses"]))))
        console.print(table)
    totals = _table(f"Median of {count(report['runs'], 'run')}", *(arm.capitalize() for arm in arms))
    for metric, (label, _) in METRICS.items():
        totals.add_row(label, *(_cell(result["total"], metric) for result in arms.values()))
    console.print(totals)
    if comparison := report.get("comparison"):
        if comparison["score"] is not None:
            console.print(
                f"The judge gives the variant {comparison['score']:+.2f} over "
                f"{count(len(comparison['fixtures']), 'fixture')}, from -1 (much worse) to +1 (much better)."
            )
        for failure in comparison["failures"]:
            console.print(Text(f"Not judged: {one_line(failure)}"))


def _table(first: str, *numbers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(first, no_wrap=True)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def _cell(metrics: dict[str, float | None], name: str) -> str:
    return "-" if metrics[name] is None else format(metrics[name], METRICS[name][1])
