"""`localdost affected`. People run it before every test run, so it imports as little as it can."""

from importlib import import_module
from threading import Thread

import click

from localdost.cli._options import range_options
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
@click.option(
    "--run",
    "lines",
    multiple=True,
    metavar="COMMAND",
    help="Run this on the selected files that belong to its runner. Give it once for each runner.",
)
def command(repo: str, base: str | None, head: str | None, output: str, lines: tuple[str, ...]) -> None:
    """List or run the test files that a change reaches.

    The most likely to notice it come first. Paths start at the repository's top folder. With --run, the exit
    status is that of the first command that failed.

    \b
    Examples:
      localdost affected
      localdost affected --base HEAD~1 --format json
      localdost affected --run pytest --run 'npx vitest run'
    """
    if lines:
        if output == "json":
            raise click.UsageError("--run prints what its commands print. Leave out --format json.")
        from localdost.cli._running import run_affected

        raise click.exceptions.Exit(run_affected(repo, base, head, lines))
    # Python loads the engine in the time that git needs to list the files.
    loading = Thread(target=import_module, args=["localdost.cli._selecting"])
    loading.start()
    with open_change(repo, base, head) as change:
        loading.join()
        from localdost.cli._selecting import print_notes, print_tests, select_tests

        affected = select_tests(change)
        print_tests(affected, as_json=output == "json")
        print_notes(affected, change)
