"""Tests that hang or take their process down. Jest's and Vitest's are in test_node_suites.py."""

import pytest

from reviews.engine.limits import MB
from reviews.runner import resuming, waiting
from reviews.runner.options import Limits
from tests.runner.test_python_suites import DJANGO
from tests.support.runner import CONFIG, logs, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

TESTS = """
    import unittest, shop
    class T(unittest.TestCase):
        def test_a(self): pass
        def test_b(self): shop.pay()
        def test_c(self): pass
"""
FILES = {
    "shop.py": "def pay(): pass\n",
    "test_one.py": TESTS,
    "test_two.py": "import unittest\nclass U(unittest.TestCase):\n    def test_d(self): pass\n",
}
ONE_BROKEN = dict.fromkeys(("T › test_a", "T › test_c", "U › test_d"), "passed") | {"T › test_b": "change"}
SEGFAULT = "import ctypes\ndef pay(): ctypes.string_at(0)\n"
both = pytest.mark.parametrize("framework", ["pytest", "django"])


def files_for(framework, **more):
    django = {name: DJANGO[name] for name in ("manage.py", "settings.py")}
    return django | FILES | {CONFIG: f"suites: [{{name: a, framework: {framework}}}]"} | more


@both
@pytest.mark.parametrize("targets", [("test_one.py", "test_two.py"), ()], ids=["files", "whole"])
def test_a_crash_is_traced_and_the_other_tests_run(repo, framework, targets):
    run = run_tests(repo.change(files_for(framework), {"shop.py": SEGFAULT}), *targets)
    assert (verdicts(run), run.status) == (ONE_BROKEN, "complete"), logs(run)
    message = next(case.message for case in run.cases if case.cause)
    assert "Segmentation fault" in message
    assert '"shop.py", line 2' in message


def test_an_endless_loop_is_traced_to_its_line_even_if_it_prints(repo):
    loop = "import time\ndef pay():\n    while True: print(1); time.sleep(0.1)\n"
    change = repo.change(files_for("django"), {"shop.py": loop})
    run = run_tests(change, "test_one.py", "test_two.py", limits=Limits(quiet_seconds=8))
    assert (verdicts(run), run.status) == (ONE_BROKEN, "complete"), logs(run)
    assert '"shop.py", line 3' in next(case.message for case in run.cases if case.cause)


def test_runaway_memory_is_traced(repo):
    hog = "import time\ndef pay():\n    kept = b'x' * 300_000_000\n    time.sleep(600)\n"
    change = repo.change(FILES, {"shop.py": hog})
    run = run_tests(change, "test_one.py", "test_two.py", limits=Limits(memory_bytes=200 * MB))
    assert verdicts(run) == ONE_BROKEN, logs(run)


@pytest.mark.parametrize(
    ("framework", "targets"), [("pytest", ()), ("django", ("test_one.py", "test_two.py"))]
)
def test_an_exit_on_import_fails_that_file_alone(repo, framework, targets):
    run = run_tests(repo.change(files_for(framework), {"shop.py": "import os\nos._exit(0)\n"}), *targets)
    assert verdicts(run) == {"test_one.py": "change", "U › test_d": "passed"}, logs(run)


def test_past_the_budget_the_other_tests_are_reported_as_not_run(repo, monkeypatch):
    monkeypatch.setattr(resuming, "MAX_INTERRUPTIONS", 1)
    run = run_tests(repo.change(FILES, {"shop.py": SEGFAULT}), "test_one.py")
    assert verdicts(run) == {"T › test_a": "passed", "T › test_b": "change", "T › test_c": "not_run"}
    assert "remaining tests were not run" in run.missing[0]


def test_a_suite_that_is_only_long_blames_no_test(repo):
    tests = "import time, pytest\n@pytest.mark.parametrize('n', range(600))\ndef test_n(n): time.sleep(0.1)\n"
    files = {CONFIG: "suites: [{name: a, framework: pytest, timeout: 6}]", "test_long.py": tests}
    run = run_tests(repo.change(files, {"a": "a"}), "test_long.py")
    assert (run.suites[0].outcome, run.status) == ("timed_out", "incomplete")
    assert set(verdicts(run).values()) <= {"passed", "not_run"}


def test_a_test_that_waits_for_an_absent_server_is_not_waited_out(repo, monkeypatch):
    monkeypatch.setattr(waiting, "STARVED_SECONDS", 1.5)
    retrying = """
        import socket, time
        def pay():
            with socket.socket() as absent:
                absent.bind(("127.0.0.1", 0))
                while socket.socket().connect_ex(absent.getsockname()):
                    time.sleep(0.1)
    """
    run = run_tests(repo.change(FILES | {"shop.py": retrying}, {"a": "a"}), "test_one.py")
    assert verdicts(run) == {"T › test_a": "passed", "T › test_b": "not_run", "T › test_c": "passed"}
    assert "to the suite's `services`" in run.missing[0]


def test_a_hang_under_any_other_tool_is_traced_too(repo):
    config = "suites: [{name: a, command: sh run.sh, junit: report.xml, timeout: 2}]"
    report = 'echo \'<testsuite><testcase file="run.sh" name="ok"/></testsuite>\' > report.xml'
    run = run_tests(repo.change({CONFIG: config, "run.sh": report}, {"run.sh": "sleep 600"}))
    assert verdicts(run) == {"run.sh": "change"}, logs(run)
