import click

from reviews.engine.errors import InputError
from reviews.engine.wording import listing


@click.command()
@click.option(
    "--queue", "queues", multiple=True, metavar="NAME", help="reviews, tests or chores. Default: all."
)
def command(queues: tuple[str, ...]) -> None:
    """Work on queued reviews and test runs, without serving pages.

    \b
    Examples:
      localdost worker
      localdost worker --queue tests
    """
    from localdost.server.in_use import share_home
    from localdost.server.startup import prepare_database, prepare_queues, queue_names
    from localdost.server.supervisor import supervise

    share_home()
    prepare_database()
    known = queue_names()
    if unknown := set(queues).difference(known):
        raise InputError(f"There is no queue named {min(unknown)!r}. The queues are {listing(known)}.")
    prepare_queues()
    chosen = [name for name in known if name in queues or not queues]
    supervise(chosen, greeting=f"Working on {listing(chosen)} (Ctrl-C stops it)")
