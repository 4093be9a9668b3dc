"""`localdost draft`."""

import sys
from typing import Any

import click

from localdost.cli._options import config_option, model_options, range_options, sandbox_options


@click.command("draft")
@range_options
@click.option("--item", multiple=True, metavar="ID", help="Only this item or gap of the review, such as t2.")
@click.option(
    "--plan",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Write the manual cases and charters to this new Markdown file.",
)
@config_option
@model_options
@sandbox_options
def command(item: tuple[str, ...], plan: str | None, **options: Any) -> None:
    """Draft the missing tests, run them, and print them as a patch.

    Without a model the drafts are skeletons. Each one's result goes to stderr.

    \b
    Examples:
      localdost draft | git apply
      localdost draft --backend anthropic > tests.patch
      localdost draft --base main --head my-branch --plan test-plan.md

    \b
    Exit status:
      0  done
      2  bad usage or input
      3  a draft is missing, was refused, is flaky or cannot run
    """
    from localdost.cli._drafting import run_draft
    from localdost.cli._request import Request

    sys.exit(run_draft(Request(**options), item, plan))
