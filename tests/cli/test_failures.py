import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from localdost.cli import main


@pytest.mark.parametrize(
    ("error", "status", "shown"),
    [
        (OSError("Disk full"), 3, "localdost: Disk full"),
        (KeyError("a"), 3, "Traceback"),
        (KeyboardInterrupt, 130, ""),
    ],
)
def test_a_failure_never_passes_for_a_broken_test(monkeypatch, error, status, shown):
    def fail():
        raise error

    monkeypatch.setattr(main, "get_command", lambda *_: click.Command("affected", callback=fail))
    result = CliRunner().invoke(main, ["affected"])
    assert (result.exit_code, result.stderr[: len(shown)]) == (status, shown)


@pytest.mark.slow
@pytest.mark.parametrize("output", ["text", "json"])
def test_a_closed_pipe_ends_quietly(repo, home, output):
    commit = repo.commit({"a.txt": "a"})
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-c", "from localdost.cli import main; main()", "review", "--format", output]
    with open(writing, "wb") as pipe:
        done = subprocess.run(
            [*command, "--repo", repo.path, "--base", commit], stdout=pipe, stderr=subprocess.PIPE
        )
    assert (done.returncode, b"Error" in done.stderr) == (141, False)
