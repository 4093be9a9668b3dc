"""Which edits leave a test checking less, so that the base's version has to be run."""

import pytest

from reviews.engine.silenced.sources import is_rewritten_as, read_tests
from reviews.engine.weakening import checks_less

BEFORE = {
    "py": "assert fare(1) == 3\n    assert fare(2) == 6",
    "js": "expect(fare(1)).toBe(3);\n    expect(fare(2)).toBe(6);",
}
FRAMES = {"py": "def test_fare():\n    {}\n", "js": "it('fare', () => {{\n    {}\n}});\n"}


def is_weaker(language, body):
    return checks_less(f"fares.{language}", *map(FRAMES[language].format, (BEFORE[language], body)))


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("py", "== 6", "== fare(2)"),
        ("py", "assert fare(2) == 6", "due = fare(2)\n    assert fare(2) == due"),
        ("py", "fare(2) == 6", "(fare(2) == 6, 'two stops')"),
        ("py", "== 6", "== mock.ANY"),
        ("py", "== 6", "== pytest.approx(6, abs=5)"),
        ("py", "== 3\n    assert fare(2) == 6", "== 4"),
        ("py", "== 6", "> 0\n    assert zone() == 1"),
        ("js", "toBe(6)", "toEqual(fare(2))"),
    ],
)
def test_an_assertion_that_no_longer_holds_its_value_checks_less(language, old, new):
    assert is_weaker(language, BEFORE[language].replace(old, new))


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("py", "assert (fare(1), fare(2)) == (4, 8)"),
        ("js", "expect([fare(1), fare(2)]).toEqual([4, 8]);"),
        ("py", "due = fare(1)\n    close()\n    assert fare(1) == due\n    assert fare(2) == 8"),
    ],
)
def test_assertions_that_were_joined_or_reworded_do_not(language, body):
    assert not is_weaker(language, body)


@pytest.mark.parametrize(("name", "is_the_same"), [("test_saves_zone", True), ("test_other", False)])
def test_a_test_that_moves_and_keeps_its_name_may_be_adapted_more(name, is_the_same):
    check = "    assert rider.zone == 2\n"
    old = f"def test_saves_zone():\n    client.post(ALERTS, form(zone=2))\n{check}"
    new = f"def {name}():\n    client.post('/my/profile/', {{'zone': 2}})\n{check}"
    [before], [after] = (read_tests("test_a.py", code).values() for code in (old, new))
    assert is_rewritten_as("test_a.py", before.test, after.test) == is_the_same


@pytest.mark.parametrize(
    "check", ["expect(paid).to.be.true", "cy.get('a').should('exist')", "request(app).get('/').expect(200)"]
)
def test_each_style_of_assertion_is_missed_when_a_plain_call_takes_its_place(check):
    assert checks_less("fares.js", *map(FRAMES["js"].format, (check, "pay()")))
