"""`localdost fixture`."""

import shlex
from pathlib import Path

import click

from reviews.engine.errors import InputError


@click.command()
@click.argument("candidate", type=click.IntRange(min=1), required=False)
@click.argument("folder", type=click.Path(path_type=Path), required=False)
def command(candidate: int | None, folder: Path | None) -> None:
    """Turn a risk that somebody marked "Not a risk" into an eval fixture.

    With no CANDIDATE, it lists them. FOLDER is made, and gets a copy of the repository's files.
    Default: fixtures/not-a-risk-CANDIDATE.

    \b
    Examples:
      localdost fixture
      localdost fixture 3 my-fixtures/stock-check
    """
    from localdost.server.startup import prepare_database

    prepare_database()
    from reviews.evals.from_dismissal import write_fixture
    from reviews.features.runs.repositories import change_of
    from reviews.models import EvalCandidate
    from reviews.render.text import one_line

    candidates = EvalCandidate.objects.select_related("run__watch")
    if candidate is None:
        lines = [one_line(f"{each.pk}: {each.run.watch}: {each} ({each.reason})") for each in candidates]
        click.echo("\n".join(lines) or 'There is no candidate yet. "Not a risk" on a run\'s page saves one.')
        return
    if not (chosen := candidates.filter(pk=candidate).first()):
        raise InputError(f"There is no candidate {candidate}. `localdost fixture` lists them.")
    folder = folder or Path("fixtures", f"not-a-risk-{candidate}")
    write_fixture(folder, change_of(chosen.run), chosen.risk, chosen.reason)
    click.echo(f"Wrote {folder}. Add the change's true risks to its fixture.yml, then run:")
    click.echo(f"  localdost eval {shlex.quote(str(folder))}")
