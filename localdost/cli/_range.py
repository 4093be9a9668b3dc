"""The options with which every command names a change."""

from collections.abc import Callable
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])


def range_options(command: F) -> F:
    options = [
        click.option(
            "--repo", default=".", metavar="PATH|URL", help="The repository. Default: the one you are in."
        ),
        click.option(
            "--base", metavar="REV", help="What the change merges into. Default: the default branch."
        ),
        click.option(
            "--head",
            metavar="REV",
            help="The end of the change. Default: the working tree, with uncommitted and untracked files.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
