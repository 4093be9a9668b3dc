"""`localdost doctor`."""

import json
import sys

import click

COLOURS = {"ready": "green", "off": "yellow", "broken": "red"}


@click.command("doctor")
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="Default: text.",
)
def command(output: str) -> None:
    """Say what is ready on this machine, and how to fix the rest.

    It exits with 1 if something that is in use cannot work.
    """
    from localdost.doctor import examine
    from reviews.engine.redact import redact
    from reviews.render.text import one_line

    topics = {
        title: [check._replace(detail=one_line(redact(check.detail))) for check in checks]
        for title, checks in examine()
    }
    everything = [(title, check) for title, checks in topics.items() for check in checks]
    if output == "json":
        click.echo(json.dumps([{"topic": title, **check._asdict()} for title, check in everything], indent=2))
    else:
        width = max(len(check.name) for _, check in everything)
        for title, checks in topics.items():
            click.secho(title, bold=True)
            for name, state, detail in checks:
                click.echo(f"  {click.style(f'{state:6}', fg=COLOURS[state])}  {name:{width}}  {detail}")
    sys.exit(int(any(check.state == "broken" for _, check in everything)))
