"""Runs git so that the caller's environment cannot redirect it or change its output."""

import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO

from reviews.engine.errors import InputError

# Every other GIT_ variable is dropped: a hook, for one, sets GIT_DIR and GIT_INDEX_FILE.
KEPT_VARIABLES = ("GIT_SSH", "GIT_SSL_", "GIT_CONFIG_", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_CEILING_")
FIXED_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
PIPE_BUFFER_BYTES = 64 * 1024


class GitError(InputError):
    pass


class Git:
    def __init__(self, folder: str, variables: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self.variables = dict(variables or {})

    def with_variables(self, **variables: str) -> "Git":
        return Git(self.folder, self.variables | variables)

    def start(self, *args: str, stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        if any("\0" in argument for argument in (self.folder, *args)):
            raise GitError("A path, URL or revision holds a NUL character. Remove it and try again.")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(KEPT_VARIABLES)
        }
        try:
            return subprocess.Popen(
                ["git", "-C", self.folder, "-c", "core.fsmonitor=false", *args],
                bufsize=PIPE_BUFFER_BYTES,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=inherited | FIXED_VARIABLES | self.variables,
            )
        except FileNotFoundError:
            raise GitError("git was not found on PATH. Install git and try again.") from None

    def run(self, *args: str, stdin: bytes = b"", timeout: float | None = None) -> bytes:
        with self.start(*args) as process:
            try:
                output, errors = process.communicate(stdin, timeout)
            except BaseException as error:
                _kill_with_helpers(process)
                if isinstance(error, subprocess.TimeoutExpired):
                    raise GitError(f"git gave no answer within {timeout:.0f} seconds.") from None
                raise
        _check(process, errors)
        return output

    @contextmanager
    def stream(self, *args: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """Output that is read while git still runs. The caller reads to its end, or raises."""
        with self.start(*args) as process:
            assert process.stdout
            errors: list[bytes] = []
            threads = [
                threading.Thread(target=_feed, args=(process.stdin, stdin)),
                threading.Thread(target=errors.extend, args=(process.stderr,)),
            ]
            for thread in threads:
                thread.daemon = True
                thread.start()
            try:
                yield process.stdout
            except BaseException:
                process.kill()
                raise
            finally:
                for thread in threads:
                    thread.join()
        _check(process, b"".join(errors))

    def line(self, *args: str) -> str:
        return os.fsdecode(self.run(*args)).removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """The answer to a question that git may refuse, such as an unknown revision."""
        try:
            return self.line(*args)
        except GitError:
            return None

    def is_ancestor(self, commit: str, of: str) -> bool:
        """A commit is its own. False too if git does not know one of them."""
        return self.ask("merge-base", "--is-ancestor", commit, of) is not None


def _feed(pipe: IO[bytes], data: bytes) -> None:
    # A git that stops reading has failed, and its status says so.
    with suppress(BrokenPipeError), pipe:
        pipe.write(data)


def _kill_with_helpers(process: "subprocess.Popen[bytes]") -> None:
    """Git leaves the network to ssh or git-remote-http, which would wait on without it."""
    import psutil

    helpers = []
    with suppress(psutil.Error):
        helpers = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for helper in helpers:
        with suppress(psutil.Error):
            helper.kill()


def _check(process: "subprocess.Popen[bytes]", errors: bytes) -> None:
    if process.returncode:
        lines = errors.decode(errors="replace").strip().splitlines()
        fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
        raise GitError((fatal or lines or [f"git ended with status {process.returncode}."])[0])
