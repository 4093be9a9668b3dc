"""Runs a model's command-line client: few variables, the prompt on stdin, and a deadline."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from localdost.base.watchdog import ending_with_us
from reviews.engine.passes.model import ModelError, Request
from reviews.engine.passes.prompt_text import joined, tagged
from reviews.llm import failures

DEPTH = "LOCALDOST_REVIEW_DEPTH"
STATUS_SECONDS = 20
BASICS = (
    *("HOME", "PATH", "USER", "LOGNAME", "LANG", "LC_ALL", "TMPDIR", "XDG_CONFIG_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
)


class ClientRun(NamedTuple):
    status: int
    output: str
    errors: str

    def events(self) -> Iterator[dict[str, Any]]:
        """The lines of the output that are JSON objects; clients print notices between them."""
        for line in self.output.split("\n"):
            if line.startswith("{"):
                with suppress(ValueError):
                    yield json.loads(line)

    def crash(self, program: str) -> ModelError:
        said = failures.quoted(self.errors.strip().rpartition("\n")[2]) or "no message"
        return ModelError(f"`{program}` ended with status {self.status} and no answer ({said}).")


def allowed_environment(prefixes: tuple[str, ...]) -> dict[str, str]:
    """The server's own secrets, such as its GitHub token, never reach a client."""
    kept = {name: value for name, value in os.environ.items() if name in BASICS or name.startswith(prefixes)}
    return kept | {DEPTH: "1"}


def run_client(
    command: Sequence[str], environment: Mapping[str, str], folder: str, seconds: int, stdin: str = ""
) -> ClientRun:
    if os.environ.get(DEPTH):
        raise ModelError("This review was started by another review's model, so it asks no model itself.")
    program = shutil.which(command[0])
    if not program:
        raise ModelError(f"`{command[0]}` is not on PATH, so install it or choose another backend.")
    try:
        process = subprocess.Popen(
            [os.path.abspath(program), *command[1:]],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise ModelError(f"`{command[0]}` could not be started ({error.strerror}).") from None
    # The whole group ends, as a launcher's child would otherwise go on spending.
    with process, ending_with_us(process.pid):
        try:
            output, errors = process.communicate(stdin.encode(errors="replace"), seconds)
        except subprocess.TimeoutExpired:
            raise failures.too_slow(seconds) from None
    return ClientRun(process.returncode, output.decode(errors="replace"), errors.decode(errors="replace"))


def transcript(request: Request) -> str:
    """Each round is a new process, so the whole conversation goes in as one message."""
    return joined(
        *(
            text if role == "user" else "## Your answer to the above\n" + tagged("previous answer", text)
            for role, text in request.turns
        )
    )
