"""In these sources `+` marks a line that the report lists as run, and `-` one that it lists as not run."""

from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.languages.markup.tags import template_statements
from reviews.engine.languages.statements import read_statements
from reviews.engine.options import CoverageReport
from tests.support.reviews import analysis_of


def measured(repo, path, marked, old, new):
    """The texts of the lines that were hit and missed, after `old` became `new`."""
    rows = dedent(marked).strip("\n").split("\n")
    after = "".join(f"{row[2:]}\n" for row in rows)
    assert new in after
    entries = (f"DA:{n},{int(row[0] == '+')}\n" for n, row in enumerate(rows, 1) if row[0] in "+-")
    report = CoverageReport("lcov.info", f"SF:{path}\n{''.join(entries)}".encode(), "head")
    change = repo.change({path: after.replace(new, old)}, {path: after})
    file = analysis_of(change, coverage_reports=(report,)).line_coverage.of(path)
    assert not file.unknown
    return tuple([rows[line - 1][2:].strip() for line in lines] for lines in (file.hit, file.missed))


@pytest.mark.parametrize(("mark", "fates"), [("+", (["rate=2,"], [])), ("-", ([], ["rate=2,"]))])
def test_a_wrapped_statement_counts_as_a_whole(repo, mark, fates):
    source = f"""
        + def total(n):
        .     '''In cents.'''
        {mark}     return price(
        .         n,
        .         rate=2,
        .     )
    """
    assert measured(repo, "a.py", source, "rate=1", "rate=2") == fates


PYTHON = """
    + import os
    + def used(user):
    +     log(user, 1)
    +     return user
    + @cached
    + def unused(user, limit=3):
    .     # why
    .     seen: int
    -     try:
    -         return os.name
    -     except OSError:
    -         pass
"""


@pytest.mark.parametrize(
    ("old", "new", "fates"),
    [
        ("limit=2", "limit=3", ([], ["def unused(user, limit=3):"])),
        ("", "@cached\n", ([], ["@cached"])),
        ("def used()", "def used(user)", (["def used(user):"], [])),
        ("except KeyError", "except OSError", ([], ["except OSError:"])),
        ("import sys as os", "import os", (["import os"], [])),
        ("    check(user)\n    return user", "    return user", (["return user"], [])),
        ("    check(user)\n    try:", "    try:", ([], ["return os.name"])),
        ("log(\n        user,\n        1,\n        2,\n    )", "log(user, 1)", (["log(user, 1)"], [])),
        ("def gone():\n    return 1\n@cached", "@cached", ([], [])),
    ],
)
def test_headings_go_with_their_bodies_and_removals_with_their_places(repo, old, new, fates):
    assert measured(repo, "a.py", PYTHON, old, new) == fates


def test_types_comments_and_brackets_do_not_count(repo):
    source = """
        + import { send } from "./mail";
        . interface Order {
        .   id: number;
        . }
        + app.post("/pay", signedIn, (request: {
        .   order: Order;
        . }) => {
        .   // once
        -   send(
        .     request.order,
        .   );
        . });
    """
    whole = "".join(f"{row[2:]}\n" for row in dedent(source).strip("\n").split("\n"))
    hit, missed = measured(repo, "a.ts", source, "", whole)
    assert (hit, missed) == ([], ['app.post("/pay", signedIn, (request: {', "send(", "request.order,"])


def test_a_template_counts_its_text_and_tags_but_not_its_shape(repo):
    source = """
        . {% block main %}{# note #}
        + {% if a %}
        + {% blocktranslate %}
        . Hello
        . {% endblocktranslate %}
        . {% elif b %}
        - <p>{{ b }}</p>
        . {% else %}
        . {% endif %}{% endblock %}
    """
    whole = "".join(f"{row[2:]}\n" for row in dedent(source).strip("\n").split("\n"))
    hit, missed = measured(repo, "templates/a.html", source, "", whole)
    assert (len(hit), missed) == (4, ["{% elif b %}", "<p>{{ b }}</p>"])


PIECES = [
    "def f(a):",
    "if a:",
    "x = ",
    "lambda: ",
    "(",
    ")",
    "{",
    "}",
    "=> ",
    "a",
    "\n",
    "\n    ",
    '"',
    "# c",
]
TAGS = ["{% ", "%}", "{{", "}}", "{#", "elif", "trans", "endtrans"]


@given(st.lists(st.sampled_from([*PIECES, *TAGS])).map("".join))
def test_only_lines_with_text_belong_to_statements(text):
    written = {number for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    for statements in (
        read_statements("a.py", text),
        read_statements("a.tsx", text),
        template_statements(text),
    ):
        assert set(statements or ()) <= written
