"""The answer of `localdost affected`."""

import click

from reviews.engine.change import Change
from reviews.engine.config.cached import selection_settings
from reviews.engine.index.commit import index_of
from reviews.engine.index.records import Affected
from reviews.engine.selection.affected import without_ignored
from reviews.engine.selection.choice import FALLBACK
from reviews.engine.selection.fallback import affected_or_whole_projects
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts
from reviews.repos.ranges import git_of
from reviews.runner.recording.store import open_maps


def select_tests(change: Change) -> Affected:
    with open_facts() as store, open_maps(git_of(change).folder) as maps:
        areas, ignore = selection_settings(change, store)
        kept = without_ignored(change, ignore)
        if not (maps and kept.paths):
            return affected_or_whole_projects(change, store, areas, ignore)
        from reviews.runner.recording.affected import with_maps

        head = index_of(change.head, store)
        return with_maps(
            kept, maps.values(), head, lambda part: affected_or_whole_projects(part, store, areas)
        )


def print_tests(affected: Affected, as_json: bool) -> None:
    if as_json:
        click.echo(_as_json(affected))
    elif affected.tests:
        click.echo("\n".join(_as_argument(test.path) for test in affected.tests))


def print_notes(affected: Affected, change: Change) -> None:
    if not affected.tests:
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
            "tests": [test._asdict() | {"fallback": test.confidence == FALLBACK} for test in affected.tests],
            "routes": sorted({reached.route.label for reached in affected.routes}),
            "files": sorted(affected.files),
            "notes": affected.notes,
        }
    )
