from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.redact import MASK
from reviews.runner.causes import FileOnBase, find_cause
from reviews.runner.masking import Masker
from reviews.runner.output import MAX_LOG_CHARACTERS, Transcript
from reviews.runner.results import Case


def failed(summary="1 != 2", kind="assertion", title="t"):
    return Case("a.py", title, "failed", kind, summary, summary)


PASSED = Case("a.py", "t", "passed")
HUNG = replace(failed(kind="hang"), duration_ms=10_000)


@pytest.mark.parametrize(
    ("head", "base", "cause"),
    [
        (failed(), [PASSED], "change"),
        (failed(), [failed()], "preexisting"),
        (failed(), [failed("1 != 3")], "change"),
        (failed("<X at 0x7f00aa11>"), [failed("<X at 0x7f00bb22>")], "preexisting"),
        (failed(), None, "change"),
        (failed(), [Case("a.py", "other", "passed")], "change"),
        (failed(), [failed(kind="setup")], "unknown"),
        (failed(), [failed(kind="setup", title="")], "unknown"),
        (failed(), [Case("a.py", "t", "flaky")], "unknown"),
        (failed(kind="setup"), [failed(kind="setup")], "could_not_run"),
        (failed(kind="setup", title=""), [PASSED], "change"),
        (HUNG, [PASSED], "change"),
        (HUNG, [replace(PASSED, duration_ms=6000)], "unknown"),
        (HUNG, [HUNG], "could_not_run"),
        (replace(HUNG, title=""), [PASSED], "change"),
        (HUNG, [replace(HUNG, title="")], "could_not_run"),
        (failed(), [replace(HUNG, title="")], "unknown"),
        (failed("connect ECONNREFUSED", "setup"), None, "could_not_run"),
    ],
)
def test_causes(head, base, cause):
    assert find_cause(head, head, base and FileOnBase(base), base_stopped=False) == cause


def test_a_base_that_stopped_answers_nothing():
    assert find_cause(failed(), failed(), FileOnBase(), base_stopped=True) == "unknown"


def test_a_value_that_differs_on_every_run_is_not_compared():
    first, second = failed("token abc is not 5"), failed("token def is not 5")
    assert find_cause(first, second, FileOnBase([failed("token ghi is not 5")]), False) == "preexisting"
    assert find_cause(first, second, FileOnBase([failed("token ghi is not 6")]), False) == "change"


@pytest.mark.parametrize(
    ("first", "second", "on_base", "cause"),
    [
        ("total 22", "total 22", "total 22", "preexisting"),
        ("total 22", "total 22", "total 20", "fails_differently"),
        ("[a, b]", "[a, b]", "[b, a]", "fails_differently"),
        ("token x1 total 22", "token y2 total 22", "token z3-4 total 22", "preexisting"),
        ("token x1 total 22", "token y2 total 22", "token z3 total 20", "fails_differently"),
    ],
)
def test_the_whole_message_is_compared(first, second, on_base, cause):
    first, second, on_base = (replace(failed(), detail=text) for text in (first, second, on_base))
    assert find_cause(first, second, FileOnBase([on_base]), False) == cause


@given(st.text("xyz$(\\.*/ 9", min_size=4), st.text())
def test_a_value_is_masked_wherever_it_stands(secret, around):
    assert secret not in Masker([secret])(f"{around}\x1b[0m{secret}{around}")


def test_each_line_of_a_value_is_masked():
    assert Masker(["first-line\nsecond-line"])("> second-line") == f"> {MASK}"


def test_a_long_log_keeps_both_ends():
    log = Transcript()
    for number in range(60_000):
        log.add(f"line {number}")
    assert str(log).startswith("line 0\n")
    assert str(log).endswith("line 59999")
    assert len(str(log)) < MAX_LOG_CHARACTERS + 100
