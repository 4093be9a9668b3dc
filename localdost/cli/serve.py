import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: the first free port from 8000.")
@click.option("--demo", is_flag=True, help="On the first start, add a demo shop and review its branches.")
@click.option(
    "--no-worker", is_flag=True, help="Serve pages only, and leave the queues to `localdost worker`."
)
def command(host: str, port: int | None, demo: bool, no_worker: bool) -> None:
    """Start the dashboard and its workers. Ctrl-C stops them all.

    \b
    Examples:
      localdost serve --demo
      localdost serve --host 0.0.0.0 --port 9000    also answer other devices
    """
    from localdost.base.queue import QUEUES
    from localdost.server.address import listen, publish_address
    from localdost.server.in_use import share_home
    from localdost.server.startup import prepare_database, prepare_queues
    from localdost.server.supervisor import supervise

    listener = listen(host, port)
    nearby = publish_address(listener)
    share_home()
    prepare_database()
    prepare_queues()
    if demo:
        from reviews.demo.install import offer_demo

        offer_demo()
    supervise([] if no_worker else QUEUES, listener, _greeting(nearby))


def _greeting(nearby: list[str]) -> str:
    from django.conf import settings

    from localdost.accounts.owner import setup_token

    running = f"localdost is running at {settings.LOCALDOST_URL}/ (Ctrl-C stops it)"
    if nearby:
        running += f"\nOn your network: {' or '.join(nearby)}"
    if not (token := setup_token()):
        return running
    link = click.style(f"{settings.LOCALDOST_URL}/setup/{token}/", bold=True)
    return f"{running}\n\nOpen this link to create your account. It works once.\n\n  {link}\n"
