"""`localdost affected`. People run it before every test run, so it imports as little as it can."""

from importlib import import_module
from threading import Thread

import click

from localdost.cli._range import range_options
from reviews.repos.ranges import open_change


@click.command()
@range_options
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"]),
    default="text",
    help="text: one test file a line. json: also why, and the routes and files reached.",
)
def command(repo: str, base: str | None, head: str | None, output: str) -> None:
    """List the test files that a change reaches.

    The most likely to notice it come first. Paths start at the repository's top folder.

    \b
    Examples:
      localdost affected
      localdost affected --base HEAD~1 --format json
      localdost affected | grep '\\.py$' | xargs -r pytest
    """
    # Python loads the engine in the time that git needs to list the files.
    loading = Thread(target=import_module, args=["localdost.cli._selecting"])
    loading.start()
    with open_change(repo, base, head) as change:
        loading.join()
        from localdost.cli._selecting import print_affected

        print_affected(change, as_json=output == "json")
