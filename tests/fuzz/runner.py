"""What the change's code can hand to the runner: reports, frames, proxy requests, drafts and page reports."""

import io
import json
import re
import sys
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

from reviews.engine.config.suites import Suite
from reviews.engine.drafts.locators import unknown_locators
from reviews.engine.drafts.repairs import repair_objections
from reviews.engine.drafts.safety import DraftPaths, objections
from reviews.engine.pages.addresses import Destination, fill_in
from reviews.engine.pages.claims import page_record
from reviews.engine.pages.judge import judge
from reviews.engine.pages.loads import Load
from reviews.engine.schema import TestCase
from reviews.runner import results
from reviews.runner.causes import FileOnBase, find_cause
from reviews.runner.errors import Stopped
from reviews.runner.frameworks.framework import Request
from reviews.runner.frameworks.registry import FRAMEWORKS
from reviews.runner.inside import agent
from reviews.runner.junit import FileFinder, junit_cases
from reviews.runner.masking import Masker
from reviews.runner.sandbox.plan import Launch, Plan
from reviews.runner.sandbox.proxy import Proxy, read_request
from reviews.runner.sandbox.session import Observer, Session
from tests.fuzz.run import Target
from tests.support.archives import zipped

SECRET = "blue-heron"
MASK = Masker([SECRET])
FILES = ["api/tests/test_pay.py", "web/a.test.ts"]
TREE = DraftPaths(FILES, [])


class InMemory(Request):
    def read_output(self):
        return self.workspace.content


def reports(content):
    workspace = SimpleNamespace(root="/checkout", content=content)
    # The output's path only has to exist.
    request = InMemory(Suite(name="a"), workspace, [results.Target(FILES[1])], "/", printed=_text(content))
    with suppress(results.ReportError):
        _check_cases(junit_cases(content, FileFinder(FILES, "api")))
    for name in ("pytest", "vitest", "playwright"):
        with suppress(results.ReportError):
            _check_cases(FRAMEWORKS[name].read_report(request).cases)


def _check_cases(cases):
    assert len({case.name for case in cases}) == len(cases)
    for case in cases:
        shown = {name: MASK(getattr(case, name)) for name in ("path", "title", "message")}
        TestCase(**shown, result=case.result, line=case.line, duration_ms=case.duration_ms).model_dump_json()
        if case.result == "failed":
            assert case.failure
            alike = [other for other in cases if other.path == case.path]
            assert find_cause(case, case, FileOnBase(alike), False, True) != "change"


def sandbox(content):
    """As frames from an agent that was taken over, as a request to the proxy, and as an attachment."""
    with suppress(ValueError):
        asked = read_request(io.BytesIO(content))
        if Proxy(["registry.test"]).allows(asked):
            assert asked.address in ("registry.test:80", "registry.test:443")
            assert len(re.findall(rb"(?i)[\r\n]\s*host\s*:", asked.head)) == bool(asked.head)
    masked = MASK.in_file(content)
    assert masked is None or content.startswith(b"PK") or SECRET.encode() not in masked
    if content.startswith((agent.READY, agent.OUTPUT, agent.CONNECT)):
        _replay(content)


@patch("reviews.runner.sandbox.session.POLL_SECONDS", 0.002)
def _replay(frames):
    escaped = "".join(f"\\{byte:03o}" for byte in frames)
    launch = Launch(["/bin/sh", "-c", f"printf '{escaped}'"], {})
    stand_in = SimpleNamespace(name="", isolates=True, uses_host_tools=True, launch=lambda plan: launch)
    lines = []
    plan = Plan("", sys.prefix, (), hosts=())  # with no allowed host, the proxy connects nowhere
    with Session(stand_in, plan, Observer(lines.append, lambda: None, MASK)) as session, suppress(Stopped):
        assert session.wait_for(lambda: False, 5), "it did not notice the end"
    assert not any(SECRET in line or "\x1b" in line for line in lines)


def drafts(content):
    first, _, second = _text(content).partition("\n----\n")
    for path in ("tests/test_new.py", "tests/new.test.ts"):
        objections(path, first, TREE, MASK)
        assert repair_objections(path, first, path, first) == []
        repair_objections(path, first, path, second)
    unknown_locators(first, lambda text: False)
    if not TREE.objection(second):
        assert not {"", ".", ".."} & set(second.split("/"))


def pages(content):
    address, _, lines = _text(content).partition("\n")
    fill_in(address, {"id": "7"})
    try:
        loads = [Load.model_validate(json.loads(line)) for line in lines.splitlines()[:4]]
    except (ValueError, RecursionError):
        return
    loads = [load.model_copy(update={"picture": b""}) for load in loads]
    page = Destination(address)
    for load in loads:
        assert not judge(page, [load], [load]).observations
    if len(loads) > 1:
        found = page_record(page, {"phone": judge(page, loads[::2], loads[1::2])})
        assert SECRET not in found.summary  # the app's own words are never published


def _text(content):
    return content.decode(errors="replace")


def _json(*values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def _frames(*frames):
    return b"".join(agent.HEADER.pack(kind, number, len(data)) + data for kind, number, data in frames)


JEST_TEST = {
    "ancestorTitles": ["a"],
    "title": "b",
    "status": "failed",
    "duration": 1.5,
    "location": {"line": 1},
}
JEST_FILE = {"name": "/checkout/web/a.test.ts", "status": "failed", "message": "● Test suite failed to run"}
ATTEMPT = {"status": "failed", "duration": 1, "errors": [{"message": "expect(a)"}], "stdout": [{"text": "x"}]}
SPEC = {"title": "b", "line": 1, "tests": [{"status": "unexpected", "results": [ATTEMPT]}]}
LINE = {"file": "/checkout/api/tests/test_pay.py", "names": ["T", "a"], "result": "not_run"}
LOAD = {"status": 200, "landed": "/a", "texts": [{"words": "x", "place": "p", "box": [0, 0, 9, 9]}]}
WORSE = {"errors": [SECRET], "failedRequests": ["/b"], "violations": {"alt": [SECRET]}, "overflow": 9}

TARGETS = {
    "reports": Target(
        reports,
        [
            b'<testsuites><testsuite name="a.test.ts"><testcase classname="tests.test_pay.T" name="a" '
            b'time="1,200.5"><error message="failed on setup">&#27;[0m</error><system-out>[[ATTACHMENT|a]]'
            b'</system-out></testcase><testcase name="b" file="C:\\a.py"><skipped/></testcase>'
            b"</testsuite></testsuites>",
            "<testsuite><testcase><failure/></testcase></testsuite>".encode("utf-16"),
            _json(
                {
                    "testResults": [
                        JEST_FILE | {"assertionResults": [JEST_TEST | {"failureMessages": ["x\n at a"]}]}
                    ]
                }
            ),
            _json(
                {
                    "config": {"rootDir": "/checkout"},
                    "suites": [{"title": "", "file": "a", "specs": [SPEC]}],
                    "errors": [{"message": "x"}],
                }
            ),
            _json(
                LINE,
                LINE
                | {"result": "failed", "summary": "E", "message": "test_pay.py:3", "seconds": 0.1, "line": 3},
            ),
        ],
    ),
    "sandbox": Target(
        sandbox,
        [
            b"CONNECT registry.test:443 HTTP/1.1\r\nHost: registry.test\r\n\r\n",
            b"GET http://a:b@registry.test/c?d HTTP/1.1\r\nHost: other.test\r\nAccept: */*\r\n\r\n",
            _frames((b"Y", 0, b""), (b"O", 0, b"blue-"), (b"O", 0, b"heron\n\x1b[0m"), (b"X", 0, b"1")),
            _frames((b"N", 1, b""), (b"D", 1, b"GET / HTTP/1.1\r\n\r\n"), (b"C", 1, b"")),
            zipped({"a.trace": _json({"a": SECRET}), "b": SECRET}),
        ],
    ),
    "drafts": Target(
        drafts,
        [
            b'@pytest.mark.skip\n@patch("a")\ndef test_a():\n    n = Decimal("1")\n    with raises(E):\n'
            b"        assert f(n, k=[1]) == 2\n    return\n----\ntests/test_b.py",
            b'it.each([1])("a", async () => { let n = new Date(0); n += 1;'
            b' await page.getByRole("b", { name: "Buy" });'
            b' expect(page.locator("#a")).not.toBe(`${n}`); });\n----\ntest.only("a", () => {});',
        ],
    ),
    "pages": Target(
        pages,
        [
            b"/a\n" + _json(LOAD | {"violations": {}}, LOAD | WORSE, LOAD, LOAD | WORSE),
            b"/<int:id>/[[...rest]]/:name?\n"
            + _json(LOAD, {"status": 500, "landed": "/login", "title": SECRET}),
        ],
    ),
}
