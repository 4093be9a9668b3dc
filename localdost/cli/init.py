"""`localdost init`."""

import click


@click.command("init")
@click.option("--repo", default=".", metavar="PATH|URL", help="The repository. Default: the one you are in.")
@click.option("--print", "only_print", is_flag=True, help="Print the file instead of writing it.")
def command(repo: str, only_print: bool) -> None:
    """Propose .localdost/review.yml from the repository and its CI workflows.

    \b
    Examples:
      localdost init
      localdost init --print > /tmp/review.yml
    """
    import os

    from reviews.engine.config.location import CONFIG_PATHS, config_path
    from reviews.engine.errors import InputError
    from reviews.render.text import printable
    from reviews.repos.ranges import git_of, open_change, open_repository
    from reviews.runner.files import write_within
    from reviews.runner.propose import propose_config

    with open_change(repo, base="HEAD") as change:
        text, folder = printable(propose_config(change.head)), git_of(change).folder
        in_use = config_path(change.head.files)
    if only_print or not open_repository(folder)[1]:
        click.echo(text, nl=False)
        return
    for path in filter(None, (in_use, *CONFIG_PATHS)):
        if os.path.lexists(os.path.join(folder, path)):
            raise InputError(f"{path} exists already. Use --print to see what would be proposed.")
    try:
        write_within(folder, CONFIG_PATHS[0], text.encode())
    except OSError as error:
        raise InputError(f"{CONFIG_PATHS[0]} cannot be written ({error.strerror}). Use --print.") from None
    click.echo(text)
    written = os.path.relpath(os.path.join(folder, CONFIG_PATHS[0]))
    click.echo(f"Wrote {written}. Settings count once they are merged; until then, try them with:")
    click.echo(f"  localdost review --run-tests --config {written}")
