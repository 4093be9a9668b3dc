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
    from localdost.base.queue import QUEUES
    from localdost.server.in_use import share_home
    from localdost.server.startup import prepare_database, prepare_queues
    from localdost.server.supervisor import supervise

    if unknown := set(queues).difference(QUEUES):
        raise InputError(f"There is no queue named {min(unknown)!r}. The queues are {listing(QUEUES)}.")
    share_home()
    prepare_database()
    prepare_queues()
    chosen = [name for name in QUEUES if name in queues or not queues]
    supervise(chosen, greeting=f"Working on {listing(chosen)} (Ctrl-C stops it)")
