from pathlib import Path

import click

from reviews.engine.errors import InputError


@click.command()
@click.argument("destination", type=click.Path())
def command(destination: str) -> None:
    """Save the database, keys and artifacts in one file. The server may keep running.

    The file holds the keys to every stored credential, so keep it as you would a password.

    \b
    Examples:
      localdost backup /var/backups          a dated file in that folder, which is made if need be
      localdost backup before-upgrade.zip
    """
    from localdost.base.paths import home
    from localdost.server.startup import database_errors, load_django

    with database_errors():
        load_django()
        from localdost.backup.saving import dated_name, save_backup
        from localdost.backup.tables import applied_migrations

        if not applied_migrations():
            raise InputError(
                f"There is no data in {home()}. Set LOCALDOST_HOME and DATABASE_URL as for serve."
            )
        path = Path(destination)
        if path.is_dir() or destination.endswith("/") or not (path.suffix or path.exists()):
            path /= dated_name("localdost")
        missing = save_backup(path)
    if missing:
        from localdost.base.storage import store_location
        from reviews.engine.wording import count

        lacks = f"The backup lacks {count(missing, 'artifact')}, not found in {store_location()}"
        click.echo(f"{lacks}. Set LOCALDOST_ARTIFACTS as for serve.", err=True)
    click.echo(path)
