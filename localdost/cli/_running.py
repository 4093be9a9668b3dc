"""`localdost affected --run`: the user's own commands, on the user's own files, with no sandbox."""

import os
import subprocess
from contextlib import suppress

import click

from localdost.cli._selecting import print_notes, select_tests
from localdost.cli._test_commands import read_command
from localdost.cli._test_plan import Call, plan_calls
from reviews.engine.change import Change
from reviews.engine.errors import InputError
from reviews.engine.wording import count, listing
from reviews.render.text import one_line
from reviews.repos.ranges import git_of, open_change, open_repository, resolve


def run_affected(repo: str, base: str | None, head: str | None, lines: tuple[str, ...]) -> int:
    """Returns the exit status."""
    commands = [read_command(line) for line in lines]
    with open_change(repo, base, head) as change:
        _require_checkout(change, repo, head)
        affected = select_tests(change)
        print_notes(affected, change)
        tests = [test.path for test in affected.tests]
        calls = plan_calls(change, tests, commands)
    for command in commands:
        if all(call.command != command for call in calls):
            _say(f"No selected test is for `{command.line}`, so it was not started.")
    return _run_calls(calls, tests)


def _require_checkout(change: Change, repo: str, head: str | None) -> None:
    """Tests that run on other files than the change's would say nothing of it."""
    git = git_of(change)
    if not os.path.isdir(os.path.expanduser(repo)) or not open_repository(repo)[1]:
        raise InputError(f"--run needs a working tree, and {repo} has none. Clone it, and run this there.")
    if head and resolve(git, "HEAD") != change.head.commit:
        raise InputError(f"--run tests the working tree, and {head} is not checked out. Check it out first.")


def _run_calls(calls: list[Call], tests: list[str]) -> int:
    """Runs every call. Returns the status of the first that failed."""
    failures = []
    for call in calls:
        folder = os.path.relpath(call.folder)
        what = f"`{call.command.line}`" + ("" if folder == "." else f" in {folder}")
        _say(f"Running {what} on {count(len(call.tests), 'test file')}.")
        if status := _run(call):
            failures.append((what, status))
    taken = {path for call in calls for path in call.tests}
    if left := [path for path in tests if path not in taken]:
        number = count(len(left), "selected test file")
        _say(f"{number} did not run, for want of a --run command that fits: {listing(left, 5)}.")
    for what, status in failures:
        _say(f"{what} failed with status {status}.")
    return failures[0][1] if failures else 0


def _run(call: Call) -> int:
    # The files are arguments of the shell, so it never reads their names as code.
    shell = subprocess.Popen(
        ["sh", "-c", f'{call.command.line} "$@"', "sh", *call.arguments], cwd=call.folder
    )
    try:
        status = shell.wait()
    except KeyboardInterrupt:
        shell.wait()  # the terminal has told the runner too, and it is writing its summary
        raise
    except SystemExit:
        _stop(shell.pid)
        raise
    return 128 - status if status < 0 else status


def _stop(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        shell = psutil.Process(pid)
        for process in (shell, *shell.children(recursive=True)):
            with suppress(psutil.Error):
                process.terminate()


def _say(text: str) -> None:
    click.echo(one_line(text), err=True)
