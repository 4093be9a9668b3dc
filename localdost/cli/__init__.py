"""The `localdost` command. Each module here with a `command` is a subcommand, imported only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from localdost.cli._signals import unwinding_on_signals

BAD_INPUT, INCOMPLETE, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141
SERVERS = ("serve", "worker")  # they stop their own processes, which would inherit our handlers
OBJECTS_PER_COLLECTION = 200_000


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (name.removesuffix(".py") for name in os.listdir(__path__[0]) if name.endswith(".py"))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Modules and the graph are many small objects that stay, so frequent collections would find nothing.
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a terminal may not speak UTF-8
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except SystemExit as stop:
            if not isinstance(stop.__context__, BrokenPipeError):  # which rich turns into status 1
                raise
            ctx.exit(CLOSED_PIPE)
        except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001 - reported, with its own status
            from localdost.cli._failures import report_failure

            ctx.exit(report_failure(error))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="localdost")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Review a change as a senior tester would: what could break, and what is left to test.

    \b
    Examples:
      localdost review      review your work against the default branch
      localdost affected    list the tests that it reaches
      localdost serve       start the dashboard and its worker
    """
    if ctx.invoked_subcommand not in SERVERS:
        ctx.with_resource(unwinding_on_signals())
