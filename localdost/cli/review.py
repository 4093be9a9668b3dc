"""`localdost review`."""

import os
import sys
from typing import TYPE_CHECKING

import click

from localdost.cli._range import range_options

if TYPE_CHECKING:
    from reviews.engine.analysis import Analysis
    from reviews.engine.change import Change
    from reviews.engine.options import ReviewOptions
    from reviews.engine.schema import QaReview, Severity

FAILED = 1
INCOMPLETE = 3


@click.command("review")
@range_options
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    default="text",
    help="Default: text.",
)
@click.option("--backend", metavar="NAME", help="Who reads the change. Default: LOCALDOST_LLM, else rules.")
@click.option(
    "--coverage", multiple=True, metavar="FILE", help="An lcov, Istanbul or Cobertura report of the head."
)
@click.option("--base-coverage", multiple=True, metavar="FILE", help="The same, measured on the base.")
@click.option("--config", metavar="FILE", help="Try this review.yml in place of the base branch's.")
@click.option(
    "--fail-on",
    type=click.Choice(["critical", "high", "medium", "low"], case_sensitive=False),
    help="Exit with 1 on a confirmed risk of this severity or worse.",
)
def command(
    repo: str,
    base: str | None,
    head: str | None,
    output: str,
    backend: str | None,
    coverage: tuple[str, ...],
    base_coverage: tuple[str, ...],
    config: str | None,
    fail_on: "Severity | None",
) -> None:
    """Say what a change could break, and what to test.

    \b
    Examples:
      localdost review
      localdost review --base main --head my-branch --format markdown
      localdost review --coverage coverage/lcov.info --fail-on high

    \b
    Exit status:
      0  done
      1  the change breaks a test, or --fail-on was met
      2  bad usage or input
      3  the review or the test run is incomplete
    """
    from localdost.cli._progress import stderr_progress
    from reviews.engine.verdict import assess
    from reviews.pipeline.review import analyse, conclude
    from reviews.repos.facts_cache import open_facts
    from reviews.repos.ranges import open_change

    with stderr_progress() as progress, open_change(repo, base, head) as change, open_facts() as facts:
        in_working_tree = not head and os.path.isdir(repo)
        options = _options(change, config, coverage, base_coverage, fail_on, in_working_tree)
        analysis = analyse(change, facts, options, progress)
        review = assess(conclude(analysis, options, None, progress), block_on=fail_on)
    _show(review, analysis, output)
    sys.exit(_exit_status(review, fail_on))


def _options(
    change: "Change",
    config: str | None,
    coverage: tuple[str, ...],
    base_coverage: tuple[str, ...],
    fail_on: "Severity | None",
    in_working_tree: bool,
) -> "ReviewOptions":
    from reviews.engine.change import decode
    from reviews.engine.limits import MAX_CONFIG_BYTES
    from reviews.engine.options import ReviewOptions, SourceText
    from reviews.repos.local_files import named_report, read_file, working_tree_reports

    reports = [named_report(path, "head", change) for path in coverage]
    reports += [named_report(path, "base", change) for path in base_coverage]
    if in_working_tree and not reports:
        reports = working_tree_reports(change)
    return ReviewOptions(
        block_on=fail_on,
        config=SourceText(config, decode(read_file(config, MAX_CONFIG_BYTES))) if config else None,
        coverage_reports=tuple(reports),
    )


def _show(review: "QaReview", analysis: "Analysis", output: str) -> None:
    if output == "json":
        click.echo(review.model_dump_json(indent=2, ensure_ascii=True))
    elif output == "markdown":
        from reviews.render.markdown import review_markdown

        click.echo(review_markdown(review))
    else:
        from rich.console import Console

        from reviews.render.terminal import print_review

        print_review(review, analysis.scope, Console(width=None if sys.stdout.isatty() else 110))


def _exit_status(review: "QaReview", fail_on: "Severity | None") -> int:
    from reviews.engine.verdict import blocking_risks

    assert review.verdict
    if review.verdict.state == "failed" or (fail_on and blocking_risks(review, fail_on)):
        return FAILED
    return INCOMPLETE if review.verdict.state == "incomplete" else 0
