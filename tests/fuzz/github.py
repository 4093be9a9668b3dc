"""What reaches us from GitHub, from a project's CI, and from an address that someone types."""

import io
import json
import re
import zipfile
from contextlib import suppress
from urllib.parse import urlsplit

import django

from reviews.engine.change import decode
from reviews.engine.limits import MAX_ARCHIVE_BYTES
from reviews.pipeline.ci.artifacts import COVERAGE_FILE
from reviews.pipeline.ci.logs import cases_in_log
from reviews.render.comment import OUT_OF_DATE, is_ours, read_comment, render_comment, with_notice
from reviews.repos.mirror import is_url, mirror_path, split_credentials
from reviews.runner.archives import unpacked
from reviews.runner.junit import FileFinder
from reviews.runner.results import ReportError
from tests.fuzz.run import Target
from tests.support.github.sample_reviews import sample_review
from watches.forges.github.addresses import parse_pull_url, site_of
from watches.forges.github.errors import GitHubError
from watches.forges.github.events import CommentChanged, event_of

django.setup()

from reviews.features.github.commands import command_in, handler_for  # noqa: E402
from reviews.features.github.delivery import EVENT  # noqa: E402
from reviews.features.notifications.ntfy import topic_address  # noqa: E402

REVIEW, EMPTY_REVIEW = sample_review(2), sample_review(1, what_to_test=[])
FILES = ["tests/test_cart.py", "web/cart.test.ts", "e2e/cart.spec.ts"]
SHA, TIME = "a" * 40, "2026-01-01T00:00:00Z"


def comment(data):
    """The comment with its ticks, and a command."""
    body = decode(data)
    posted = read_comment(body)
    noticed = with_notice(body, OUT_OF_DATE)
    after = read_comment(noticed)
    assert is_ours(noticed)
    assert with_notice(noticed, OUT_OF_DATE) == noticed
    if after.head:  # what a person did is now as we wrote it, so that it is not taken a second time
        assert after.head == posted.head
        assert after.ticked == after.ticked_as_written
    if posted.ticked:
        rewritten = read_comment(render_comment(EMPTY_REVIEW, earlier=body))
        assert rewritten.head == EMPTY_REVIEW.head
        assert rewritten.ticked == rewritten.ticked_as_written
        assert set(rewritten.ticked) <= set(posted.ticked_by_hand)
    if (text := command_in(body)) is not None:
        assert not re.search(r"[\x00-\x1f]", text)
        handler_for(text)


def webhook(data):
    name, _, body = data.partition(b" ")
    try:
        event = event_of(decode(name), json.loads(body))
    except (ValueError, RecursionError):  # the view answers 400
        return
    if event:
        assert EVENT.validate_json(event.model_dump_json()) == event
    if isinstance(event, CommentChanged):
        assert 0 < event.comment.number < 2**31
        event.comment.updated_at.timestamp()


def ci(data):
    """An artifact's archive, or a job's log."""
    if data.startswith(b"PK"):
        with suppress(ReportError):
            files = list(unpacked(data, lambda name: COVERAGE_FILE.search(name) or name.endswith(".xml")))
            assert sum(len(content) for _, content in files) <= MAX_ARCHIVE_BYTES
    else:
        assert {case.path for case in cases_in_log(decode(data), FileFinder(FILES, ""))} <= set(FILES)


def address(data):
    typed = data.decode(errors="surrogateescape")
    url, credentials = split_credentials(typed)
    if is_url(url):
        assert not re.search(r"^-|[\x00-\x20]", url)
        assert mirror_path(url)
        if not url.startswith(("http", "file")) or not re.match(r"\w+://", url):
            assert re.match(r"(?:\w+://)?\w[\w.@-]*(?:\[[\w:.]+\])?[:/]|\w+://\[[\w:.]+\][:/]", url)
    if credentials:
        assert typed.endswith("@" + url.partition("://")[2])
    with suppress(GitHubError):
        site = site_of(typed)
        assert site_of(site) == site
        assert (urlsplit(site).username, urlsplit(site).path) == (None, "")
        pull = parse_pull_url(typed)
        assert re.fullmatch(r"[\w.-]+/[\w.-]+", pull.repository, re.ASCII)
        assert not {".", ".."} & set(pull.repository.split("/"))
    topic_address(typed, "")


def _zipped(method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("coverage/lcov.info", "SF:a.py\nDA:1,1\nend_of_record\n")
        with archive.open("é.xml", "w", force_zip64=True) as file:
            file.write(b"<testsuite/>")
    return buffer.getvalue()


def _payloads():
    side = {"ref": "main", "sha": SHA, "repo": {"id": 1}}
    common = {"html_url": "u", "updated_at": TIME, "user": {"login": "author"}, "body": None}
    said = common | {"id": 1, "issue_url": "u/1", "created_at": TIME}
    run = {"id": 1, "head_sha": SHA, "name": "localdost", "status": "completed"}
    pull = common | {"number": 1, "state": "open", "title": "t", "head": side, "base": side}
    edit = {"changes": {"body": {"from": "x"}}, "sender": {"login": "tester"}}
    workflow = run | {"workflow_id": 1, "event": "push", "html_url": "u"}
    return {
        "pull_request": {"pull_request": pull},
        "issue_comment": {"action": "edited", "issue": {"pull_request": {}}, "comment": said, **edit},
        "push": {"ref": "refs/heads/main", "after": SHA},
        "workflow_run": {"action": "completed", "workflow_run": workflow},
        "check_run": {"action": "rerequested", "check_run": run},
        "check_suite": {"action": "rerequested", "check_suite": run},
    }


BODY = render_comment(REVIEW)
COMMANDS = ["review", f"run `{SHA}`", "not a risk r2: the gateway checks it", "write tests!"]
LOG = """2026-01-01T00:00:00.0Z tests/test_cart.py ..F [ 50%]
tests/test_cart.py::Cart::test_adds PASSED
[gw0] [ 10%] FAILED tests/test_cart.py::test_adds - no
test_adds (tests.test_cart.Cart.test_adds) ... ok
FAIL: test_adds (tests.test_cart.Cart)
\x1b[1mPASS\x1b[0m web/cart.test.ts (5.1 s)
  ✓ adds (2 ms)
shop:test:  ✓ |unit| cart.test.ts (3 tests) 4ms
 ✓ cart.test.ts > adds 1ms
  ✘  2 [chromium] › e2e/cart.spec.ts:3:5 › pays (retry #1) (1.2s)
"""
ADDRESSES = [
    "https://user:p%2Fw@git.example:8443/acme/shop.git",
    "https://api.acme.ghe.com/acme/shop/pull/12/files?x#y",
    "http://[::1]:8000/a@b",
    "ssh://git@[::1]:22/shop",
    "git@git.example:acme/shop.git",
    "file:///srv/shop",
]
TARGETS = {
    "comment": Target(
        comment,
        [
            *(text.encode() for text in (BODY, BODY.replace("- [ ]", "- [x]").replace("\n", "\r\n"))),
            with_notice(BODY, OUT_OF_DATE).encode(),
            *(f"/localdost {words}\nThanks".encode() for words in COMMANDS),
        ],
    ),
    "webhook": Target(webhook, [f"{name} {json.dumps(body)}".encode() for name, body in _payloads().items()]),
    "ci": Target(ci, [_zipped(zipfile.ZIP_STORED), _zipped(zipfile.ZIP_DEFLATED), LOG.encode()]),
    "address": Target(address, [text.encode() for text in ADDRESSES]),
}
