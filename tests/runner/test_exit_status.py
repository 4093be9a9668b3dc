import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.runner.frameworks.exit_status import runs_nothing, says_none_ran


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("No examples found.\n0 examples, 0 failures", True),
        ("running 0 tests\ntest result: ok. 0 passed; 0 failed", True),
        ("TAP version 13\n1..0\n# tests 0", True),
        ("Tests run: 0, Failures: 0", True),
        ("running 2 tests\ntest result: ok. 2 passed\nDoc-tests\nrunning 0 tests", False),
        ("ok 1 - warns of no tests\n1..1", False),
        ("10 tests passed", False),
        ("", False),
    ],
)
def test_a_tool_is_believed_when_it_says_that_it_ran_no_test(printed, expected):
    assert says_none_ran(printed) is expected


@settings(derandomize=True, max_examples=30)
@given(
    st.lists(st.sampled_from(['echo "no test specified"', "true", "exit 0"]), min_size=1, max_size=5),
    st.sampled_from([" && ", "; ", "\n"]),
    st.integers(0, 5),
)
def test_a_command_is_a_placeholder_only_if_every_part_is(parts, between, place):
    assert runs_nothing(between.join(parts))
    assert not runs_nothing(between.join([*parts[:place], "echoes --test", *parts[place:]]))
