import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.engine.verdict import assess
from reviews.features.checklist.service import add_item, mark_tested
from reviews.render.checklist import checklist_csv, checklist_markdown
from tests.support.claims import at_risk, item, review


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_both_files_hold_the_steps_and_the_marks(client, run, tester):
    client.force_login(tester)
    key = add_item(run, "Pay in złoty", tester, steps=["Open the basket", "Pay"], expected="Paid")
    mark_tested(run, key, "passed", tester, "=1+1")

    response = client.get(f"/runs/{run.pk}/checklist.csv")
    assert response["Content-Disposition"].startswith("attachment")
    row = rows_of(response.text)[-1]
    assert (row["Item"], row["Steps"]) == ("Pay in złoty", "1. Open the basket\n2. Pay")
    assert (row["Result"], row["By"], row["Commit"]) == ("passed by hand", "tester", run.head_commit)
    assert row["Note"] == "'=1+1"

    markdown = client.get(f"/runs/{run.pk}/checklist.md").text
    assert "- [x] **Should** Pay in złoty\n  1. Open the basket\n  2. Pay\n  - Expected: Paid" in markdown
    assert "- [ ] **Must**" in markdown


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.sampled_from('=+-@\t\r\n ",;a<[#`')))
def test_any_text_stays_one_harmless_cell_or_line(text):
    items = [item(scenario=text, expected=text, steps=[text])]
    assessed = assess(review(what_to_test=items, tests_at_risk=[at_risk(reason=text)]))
    rows = rows_of(checklist_csv(assessed))
    assert len(rows) == 2
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@\t\r"))]
    lines = checklist_markdown(assessed, text).splitlines()
    assert all(line.startswith(("- [ ] **", "  1. ", "  - ")) for line in lines[4:])
