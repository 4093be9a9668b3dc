"""`localdost init`."""

import sys
from typing import Any

import click

from localdost.cli import INCOMPLETE
from localdost.cli._options import model_options, sandbox_options


@click.command("init")
@click.option("--repo", default=".", metavar="PATH|URL", help="The repository. Default: the one you are in.")
@click.option("--print", "only_print", is_flag=True, help="Print the file instead of writing it.")
@click.option(
    "--try/--no-try",
    "tries",
    default=None,
    help="Run its tests and start its app in the sandbox. Default: when the file is written.",
)
@click.option("--base", metavar="REV", help="The commit to try it on. Default: the default branch.")
@sandbox_options
@model_options
@click.option(
    "--accept-repair", is_flag=True, help="Take a model's repair without asking, if more tests pass."
)
def command(only_print: bool, tries: bool | None, accept_repair: bool, **options: Any) -> None:
    """Propose .localdost/review.yml, and try it on the default branch.

    With a model, a suite that cannot run is repaired from its log, for you to accept.

    \b
    Examples:
      localdost init
      localdost init --backend anthropic
      localdost init --print > /tmp/review.yml

    \b
    Exit status:
      0  the file was written or printed, whatever the trial showed
      2  bad usage or input, or the file exists
      3  with --try: a suite could not run, or no test passed
    """
    needs_a_trial = accept_repair or options["base"] or options["backend"] not in (None, "rules")
    if needs_a_trial and tries is False:
        raise click.UsageError("--base, --backend and --accept-repair need a trial. Leave out --no-try.")

    from localdost.cli._proposing import Init
    from localdost.cli._request import Request

    works = Init(Request(**options), only_print, True if needs_a_trial else tries, accept_repair).run()
    sys.exit(INCOMPLETE if tries and not works else 0)
