"""`localdost eval`."""

import json
import os
import sys
from pathlib import Path

import click

from localdost.cli import INCOMPLETE
from reviews.engine.errors import InputError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("eval")
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--backend", metavar="NAME", help="Default: LOCALDOST_LLM, else rules.")
@click.option("--model", metavar="NAME", help="Default: LOCALDOST_MODEL, else the backend's own.")
@click.option("--verify-model", metavar="NAME", help="The verifier and judge. Default: the same model.")
@click.option("--effort", metavar="LEVEL", help="low, medium, high, xhigh or max.")
@click.option(
    "--runs", type=click.IntRange(1, 25), default=1, help="Report the median of this many. Default: 1."
)
@click.option("--only", multiple=True, metavar="NAME", help="Just this fixture. May be repeated.")
@click.option("--variant", type=FOLDER, help="Compare with the reviewer.md or verifier.md in this folder.")
@click.option("--control", is_flag=True, help="Also ask the model with only the diff and one sentence.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="localdost-eval.json",
    help="Where the JSON report goes. Default: localdost-eval.json.",
)
def command(
    folders: tuple[Path, ...],
    backend: str | None,
    model: str | None,
    verify_model: str | None,
    effort: str | None,
    runs: int,
    only: tuple[str, ...],
    variant: Path | None,
    control: bool,
    output: Path,
) -> None:
    """Measure a backend on changes whose faults are known.

    With no FOLDERS, it uses the bundled fixtures. It exits with 3 if a review was incomplete.

    \b
    Examples:
      localdost eval --backend anthropic --runs 3 --control
      localdost eval --backend anthropic --variant my-prompts
      localdost eval my-fixtures --backend ollama --model MODEL
    """
    from rich.console import Console

    from reviews.evals.fixture import find_fixtures
    from reviews.evals.pairwise import load_variant
    from reviews.evals.run import Evaluation
    from reviews.evals.table import print_report
    from reviews.llm.choice import choose_backend
    from reviews.render.text import one_line

    choice = choose_backend(backend, model, verify_model, effort)
    if not choice and (variant or control):
        raise InputError("--variant and --control need a model. Choose one with --backend.")
    if not os.access(output.parent, os.W_OK | os.X_OK):
        raise InputError(
            f"{output} cannot be written. Give --output a path in a folder that you can write to."
        )

    def log(line: str) -> None:
        if choice:
            click.echo(one_line(line), err=True)

    evaluation = Evaluation(choice, runs, load_variant(variant) if variant else {}, control)
    report = evaluation.report(find_fixtures(folders, only), log)
    print_report(report, Console(width=None if sys.stdout.isatty() else 130, highlight=False))
    output.write_text(json.dumps(report, indent=2) + "\n")
    click.echo(f"Wrote {output}")
    failed = any(arm["incomplete"] for arm in report["arms"].values())
    sys.exit(INCOMPLETE if failed or report.get("comparison", {}).get("failures") else 0)
