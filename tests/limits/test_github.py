"""What GitHub, a project's CI and a push service can send us, far past any sane size."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from textwrap import dedent

import pytest

from reviews.features.notifications import transport
from reviews.pipeline.ci import artifacts, logs
from reviews.pipeline.ci.artifacts import CommitCi
from tests.support.github import github  # noqa: F401
from tests.support.github.server import Answer
from tests.support.github.world import shop  # noqa: F401
from tests.support.oversize import capped
from watches.forges.github import api
from watches.forges.github.errors import Rejected
from watches.forges.github.repository import Repository

HEAD, TEST = "a" * 40, "tests/test_cart.py"
ZIP = """
    import io, zipfile
    from reviews.runner.archives import unpacked

    def bomb(method, megabytes):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive, archive.open("a", "w") as file:
            for _ in range(megabytes):
                file.write(bytes(2**20))
        return buffer.getvalue()

    def understated(data):
        at = data.rindex(b"PK\\x01\\x02") + 24
        return data[:at] + (1000).to_bytes(4, "little") + data[at + 4 :]
"""
LOG = """
    from reviews.pipeline.ci import logs
    logs.MAX_LOG_SECONDS = 1
    read = lambda text: list(logs.cases_in_log(text, logs.FileFinder(["a.py"], "")))
"""
COMMENT = """
    from reviews.render.comment import REPORT_START, read_comment, with_notice
    body = f"<!-- localdost:state head={'a' * 40} revision=a boxes={'a' * 10**6} -->\\n"
    body += f"{REPORT_START}\\n" * 10**5
"""


def outcome_of(setup, call):
    """What the call returns or raises, with 400 MB and 30 seconds of the processor."""
    script = f"{dedent(setup)}\ntry: print({call})\nexcept Exception as error: print(repr(error))"
    return subprocess.run(
        [sys.executable, "-c", script],
        preexec_fn=lambda: capped(megabytes=400),
        capture_output=True,
        text=True,
    ).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "call", "outcome"),
    [
        (ZIP, "list(unpacked(bomb(zipfile.ZIP_DEFLATED, 500), bool))", "unpacks to over 128 MB"),
        (ZIP, "list(unpacked(understated(bomb(zipfile.ZIP_DEFLATED, 500)), bool))", "not a whole zip"),
        (
            ZIP,
            "list(unpacked(understated(bomb(zipfile.ZIP_BZIP2, 20)), bool))",
            "not compressed with deflate",
        ),
        (ZIP, "list(unpacked((b'PK\\x01\\x02' + bytes(42)) * 1_300_000, bool))", "over 100,000 files"),
        (LOG, "read('x\\n' * 30_000_000)", "takes over 1 seconds"),
        (LOG, "read(('a.py::' * 100 + '\\n') * 100_000)", "takes over 1 seconds"),
        (LOG, "read('a' * 60_000_000)", "[]"),
        (COMMENT, "with_notice(body, 'Wait').split()[-1], read_comment(body).written", "Wait {}"),
        (
            "from reviews.repos.mirror import update_mirror",
            "update_mirror('https://' + '@' * 10**7 + '\\n')",
            "neither a git URL",
        ),
    ],
    ids=range(9),
)
def test_under_a_cap(setup, call, outcome):
    assert outcome in outcome_of(setup, call)


@pytest.fixture
def ci(github, shop):  # noqa: F811
    return CommitCi(Repository(api.Api(github.url, github.add_token()), shop.full_name), HEAD)


@pytest.mark.parametrize(
    ("module", "limit", "value", "note"),
    [
        (artifacts, "MAX_WORKFLOWS", 1, "Only 1 of this commit's workflows were read, out of 2."),
        (artifacts, "MAX_DOWNLOADS", 1, "Only 1 of the logs of CI were read, out of 2."),
        (artifacts, "MAX_DOWNLOADS", 1, "Only 1 of a workflow's reports were read, out of 2."),
        (artifacts, "MAX_DOWNLOAD_BYTES", 5, "The log of the CI job a was not read: It is over"),
        (artifacts, "MAX_DOWNLOAD_BYTES", 5, "The CI artifact lcov-a was not read: It is over"),
        (artifacts, "MAX_COVERAGE_BYTES", 5, "CI's coverage was not read: It is over"),
        (artifacts, "MAX_CI_SECONDS", -1, "The log of the CI job a was not read: Reading CI had taken"),
        (logs, "MAX_LOG_SECONDS", -1, "The log of the CI job a was not read: It takes over"),
    ],
)
def test_what_is_left_unread_of_ci_is_named(ci, shop, monkeypatch, module, limit, value, note):  # noqa: F811
    reports = {f"lcov-{name}": {"lcov.info": "SF:a"} for name in "ab"}
    for name in ("CI", "Other"):
        shop.finish_ci(HEAD, dict.fromkeys("ab", f"{TEST} ."), reports, name=name)
    monkeypatch.setattr(module, limit, value)
    ci.coverage_reports()
    list(ci.results([TEST], {TEST}))

    assert any(each.startswith(note) for each in ci.notes), ci.notes


def test_a_list_that_never_ends_is_refused(ci, github, monkeypatch):  # noqa: F811
    monkeypatch.setattr(api, "MAX_PAGES", 3)
    endless = Answer(200, Link='<more>; rel="next"')
    endless.data = []
    github.intercept("GET", "/pulls", endless, times=9)
    with pytest.raises(Rejected, match="too many to read"):
        list(ci.repository.open_pulls())
    assert len(github.calls) == 3


def test_a_push_service_that_trickles_is_hung_up_on(settings, monkeypatch):
    def trickle():
        with suppress(OSError), listener.accept()[0] as call:
            while call.send(b"H"):
                time.sleep(0.02)

    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings.LOCALDOST_PUSH_HOSTS = [host := f"127.0.0.1:{listener.getsockname()[1]}"]
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(transport.NotDelivered, match="did not answer"):
            transport.post(f"http://{host}/", b"", {})
