"""From titles, conditions and markup to a tester's words."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.engine.checklist.conditions import condition_in_words
from reviews.engine.checklist.intent import read_intent
from reviews.engine.checklist.phrases import quoted
from reviews.engine.languages.elements import read_elements


def intent_of(title, body=""):
    return read_intent(SimpleNamespace(title=title, body=body, messages=[]))


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("🐛 [SHOP-12] Fix coupons applying twice (#31)", "Fix coupons applying twice"),
        ("fix(cart): total not updating", "Fix: total not updating"),
        ("Add missing fields in shop.views.copy_order", "Add missing fields in copy order"),
        ("feat: allow users to export orders", "allow users to export orders"),
    ],
)
def test_a_title_is_quoted_whole(title, said):
    assert intent_of(title).claim == f'It is as the author says: "{said}".'


@pytest.mark.parametrize(
    "title", ["WIP", "Fix lint", "chore: show the date", "Minor fixes", "Bump x to 2", ""]
)
def test_a_title_that_names_no_behaviour(title):
    assert intent_of(title) is None


def test_the_description_gives_its_own_steps():
    body = "<!-- how to test\n1. No -->\n## How to test\n1. Add two mugs\n2. Press **Pay**\n\nThanks"
    assert intent_of("Fix the total", body).steps == ["Add two mugs.", "Press Pay."]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("req.body.quantity < 1", "the quantity is less than 1"),
        (
            "len(title) > 80 or not order.paid",
            "the length of the title is more than 80 or the order is not paid",
        ),
        ("order.status === Status.ON_HOLD", 'the order status is "on hold"'),
        ("v > 3", ""),
        ("any(f(x) for x in y)", ""),
    ],
)
def test_a_condition_is_said_only_if_a_tester_could_arrange_it(code, words):
    assert condition_in_words(code) == words


PARTS = [
    "<a>",
    "</a>",
    "<B x={",
    "/>",
    "}",
    "{",
    "{% if a %}",
    "{{",
    "}}",
    '<p t="',
    '"',
    ">",
    "\n",
    "Go",
    "\3",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.sampled_from(["a.html", "a.tsx"]))
def test_any_markup_gives_a_tree_within_its_lines(text, path):
    elements = read_elements(path, text)
    for at, each in enumerate(elements):
        assert each.parent < at
        assert 1 <= each.line <= each.last_line <= text.count("\n") + 1
        assert all(elements[int(value)].parent == at for kind, value in each.content if kind == "child")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text('a"` \n', max_size=200))
def test_a_label_cannot_leave_its_quotes(label):
    assert not set(quoted(label)[1:-1]) & set('"`\n')
