import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.runner.project.expressions import evaluate, may_hold
from reviews.runner.project.shell import render, split_words

SEEDED = settings(derandomize=True, max_examples=100, deadline=None)


@SEEDED
@given(st.lists(st.text("ab $'\"\\#;&|()<>*=\n", min_size=1, max_size=8), max_size=6))
def test_quoted_words_come_back_as_they_were(words):
    assert split_words(shlex.join(words)) == words
    assert shlex.split(render(split_words(shlex.join(words)))) == words


@SEEDED
@given(
    st.recursive(
        st.sampled_from([("true", True), ("matrix.a == 'B'", True), ("matrix.none", False)]),
        lambda inner: (
            inner.map(lambda a: (f"!({a[0]})", not a[1]))
            | st.builds(lambda a, b: (f"({a[0]} && {b[0]})", a[1] and b[1]), inner, inner)
            | st.builds(lambda a, b: (f"({a[0]} || {b[0]})", a[1] or b[1]), inner, inner)
        ),
        max_leaves=6,
    )
)
def test_conditions_follow_boolean_logic(case):
    assert may_hold(case[0], {"matrix": {"a": "b"}}) is case[1]


@SEEDED
@given(st.lists(st.sampled_from([*"()[],!'", "&&", "||", "==", "format", "'{1}'", "env.A"]), max_size=12))
def test_a_broken_expression_is_still_a_value(tokens):
    assert isinstance(evaluate(" ".join(tokens), {}), str)
