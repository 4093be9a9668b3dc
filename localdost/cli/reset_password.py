import sys

import click

from reviews.engine.errors import InputError
from reviews.engine.wording import count


@click.command()
@click.argument("username")
@click.option("--stdin", "is_piped", is_flag=True, help="Read the password from standard input.")
def command(username: str, is_piped: bool) -> None:
    """Give somebody a new password, and sign them out everywhere.

    \b
    Examples:
      localdost reset-password owner
      localdost reset-password tester --stdin < password.txt
    """
    from localdost.server.startup import prepare_database

    prepare_database()
    from django.core.exceptions import ValidationError

    from localdost.accounts.people import find_person, reset_password

    try:
        person = find_person(username)
        reset_password(person, _new_password(is_piped))
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    click.echo(f"{person.username} has a new password, and is signed out everywhere.")
    for number, noun in ((person.tokens.count(), "API token"), (person.devices.count(), "ntfy topic")):
        if number:
            click.echo(f"Still in use: {count(number, noun)}. They can revoke these under Account.")


def _new_password(is_piped: bool) -> str:
    if not is_piped:
        return str(click.prompt("New password", hide_input=True, confirmation_prompt=True))
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The password is not UTF-8 text. Save it as that, or type it.") from None
