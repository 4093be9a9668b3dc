"""Groups of options that several commands take."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])


def option_group(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


range_options = option_group(
    click.option(
        "--repo", default=".", metavar="PATH|URL", help="The repository. Default: the one you are in."
    ),
    click.option("--base", metavar="REV", help="What the change merges into. Default: the default branch."),
    click.option(
        "--head",
        metavar="REV",
        help="The end of the change. Default: the working tree, with uncommitted and untracked files.",
    ),
)

model_options = option_group(
    click.option(
        "--backend",
        metavar="NAME",
        help="rules, anthropic, claude-cli, codex-cli, openai or ollama. Default: LOCALDOST_LLM, else rules.",
    ),
    click.option("--model", metavar="NAME", help="Default: LOCALDOST_MODEL, else the backend's own."),
    click.option("--effort", metavar="LEVEL", help="How hard the model thinks, from low to max."),
    click.option(
        "--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Stop before spending more than this."
    ),
)

config_option = click.option(
    "--config", metavar="FILE", help="Try this review.yml in place of the base branch's."
)

sandbox_options = option_group(
    click.option("--no-sandbox", is_flag=True, help="Trust the change, and run its code with no sandbox."),
    click.option(
        "--allow-host", multiple=True, metavar="HOST", help="Let install steps reach this host too."
    ),
    click.option("--allow-network", is_flag=True, help="Let tests use the network."),
    click.option(
        "--artifacts",
        type=click.Path(file_okay=False),
        metavar="DIR",
        help="Keep screenshots, traces and logs in this folder.",
    ),
)
