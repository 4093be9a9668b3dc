"""`localdost guide`."""

from typing import Any

import click

from localdost.cli._options import config_option, model_options, range_options


@click.command("guide")
@range_options
@click.option("--tour", is_flag=True, help="A five-minute tour, in place of a guide to every line.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["markdown", "html", "json"], case_sensitive=False),
    default="markdown",
    help="Default: markdown.",
)
@config_option
@model_options
def command(tour: bool, output: str, **options: Any) -> None:
    """Walk through a change in chapters, in the order in which to read it.

    \b
    Examples:
      localdost guide
      localdost guide --base main --head my-branch --format html > guide.html
      localdost guide --tour --backend anthropic

    \b
    Exit status:
      0  done
      2  bad usage or input
      3  the model wrote nothing usable
    """
    from localdost.cli._guiding import run_guide
    from localdost.cli._request import Request

    click.echo(run_guide(Request(**options), "tour" if tour else "guide", output).encode())
