import click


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
    from localdost.accounts.people import find_person, reset_password
    from reviews.engine.wording import count

    person = find_person(username)
    if is_piped:
        password = click.get_text_stream("stdin", encoding="utf-8-sig").readline().rstrip("\r\n")
    else:
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    reset_password(person, password)
    click.echo(f"{person.username} has a new password, and is signed out everywhere.")
    if tokens := person.tokens.count():
        click.echo(f"Still valid: {count(tokens, 'API token')}. They can be revoked under Account.")
