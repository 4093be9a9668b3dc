"""The options with which every command names a change."""

import click

from localdost.cli._options import option_group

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
