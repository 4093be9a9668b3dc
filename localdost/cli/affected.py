"""`localdost affected`. People run it before every test run, so it imports as little as it can."""

import click

from localdost.cli._range import range_options
from reviews.engine.config.cached import selection_settings
from reviews.engine.impact.affected import find_affected
from reviews.engine.impact.records import Affected
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts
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
    with open_change(repo, base, head) as change, open_facts() as store:
        affected = find_affected(change, store, *selection_settings(change, store))
    if output == "json":
        click.echo(_as_json(affected))
    elif affected.tests:
        click.echo("\n".join(_as_argument(test.path) for test in affected.tests))
    else:
        click.echo("No test reaches this change." if change.paths else "Nothing changed.", err=True)
    for note in affected.notes:
        click.echo(f"Note: {one_line(note)}", err=True)


def _as_argument(path: str) -> str:
    """A file's name can neither steer the terminal nor pass for an option of the test runner."""
    return one_line(f"./{path}" if path.startswith(("-", "@")) else path)


def _as_json(affected: Affected) -> str:
    import json

    return json.dumps(
        {
            "tests": [test._asdict() for test in affected.tests],
            "routes": sorted({reached.route.label for reached in affected.routes}),
            "files": sorted(affected.files),
            "notes": affected.notes,
        }
    )
