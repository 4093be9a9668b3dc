"""How a command ends when it fails. Never with status 1, which says that the change breaks a test."""

import os
import sys
import traceback

import click

from localdost.base.errors import SetupError
from localdost.cli import BAD_INPUT, CLOSED_PIPE, INCOMPLETE, INTERRUPTED
from reviews.engine.errors import InputError
from reviews.engine.redact import redact
from reviews.render.text import one_line


def report_failure(error: BaseException) -> int:
    """Returns the exit status."""
    _drop_unwritable_output()
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, BrokenPipeError):
        return CLOSED_PIPE
    if isinstance(error, InputError | SetupError | OSError):
        click.echo(f"localdost: {one_line(redact(str(error)))}", err=True)
    else:
        click.echo(redact("".join(traceback.format_exception(error))), err=True, nl=False)
    return BAD_INPUT if isinstance(error, InputError | SetupError) else INCOMPLETE


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, and fail with a status of its own."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
