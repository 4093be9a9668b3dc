from pathlib import Path

import click


@click.command()
@click.argument("backup", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the data that is here, after saving a backup of it.")
def command(backup: Path, replace: bool) -> None:
    """Load a backup into LOCALDOST_HOME and the database. Stop the server and its workers first.

    \b
    Examples:
      localdost restore localdost-20270102-030000.zip
      DATABASE_URL=postgres://localdost@db/localdost localdost restore from-sqlite.zip
    """
    from localdost.server.in_use import lock_home
    from localdost.server.startup import database_errors, load_django

    with database_errors(), lock_home():
        load_django()
        from localdost.backup.restoring import restore_backup
        from reviews.demo.install import settle_demo
        from reviews.engine.wording import count
        from reviews.models import Run

        earlier = restore_backup(backup, replace)
        settle_demo()
    click.echo(f"Restored {count(Run.objects.count(), 'run')}. Everybody signs in again.")
    if earlier:
        click.echo(f"The data that was here is in {earlier}")
