"""A small shop, and the map that a whole run of its tests would leave."""

from textwrap import dedent

from reviews.runner.recording.building import MapBuilder
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.store import open_maps, write_map
from reviews.runner.recording.traces import Trace
from reviews.runner.results import Case
from reviews.runner.suites import Suites

PRICES = dedent("""\
    RATE = 2
    FEE = 1


    def tax(net):
        \"\"\"In cents.\"\"\"
        if net < 0:
            raise ValueError(
                "negative",
            )
        return net * RATE


    def ship(weight):
        return weight + FEE
""")
SHOP = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "README.md": "A shop\n",
    "docs/terms.md": "No refunds\n",
    "prices.py": PRICES,
    "templates/bill.html": "Thanks\n",
    "tests/test_tax.py": """
        import pytest
        import prices

        def test_doubles():
            assert prices.tax(2) == 4

        def test_refuses():
            pytest.raises(ValueError, prices.tax, -1)
    """,
    "tests/test_ship.py": """
        import prices

        def test_ships():
            assert prices.ship(1) == 2

        def test_texts():
            assert open("docs/terms.md").read() and open("templates/bill.html").read()
    """,
}
TRACES = [
    ("", "", [1, 2, 5, 14], []),
    ("tests/test_tax.py", "test_doubles", [7, 11], []),
    ("tests/test_tax.py", "test_refuses", [7, 8], []),
    ("tests/test_ship.py", "test_ships", [15], []),
    ("tests/test_ship.py", "test_texts", [], ["docs/terms.md", "templates/bill.html"]),
]


def edited(old, new, text=PRICES):
    assert old in text
    return {"prices.py": text.replace(old, new)}


def record(repo, traces=TRACES, more=(), results=None, suite=None, milliseconds=5, source="prices.py"):
    """Of the commit at HEAD. A trace is a test's file, its title, lines of `source` and reads."""
    snapshot = repo.between("HEAD", "HEAD").head
    suite = suite or next(iter(Suites(snapshot, []).by_name.values()))
    made = SuiteRecord(suite, list(more), is_whole=True, seconds=len(traces) * milliseconds / 1000)
    for path, title, lines, reads in traces:
        ran = {source: f"{sum(1 << line for line in lines):x}"} if lines else {}
        made.traces.append(
            Trace(test=path, names=[title] * bool(title), lines=ran, reads=reads, measures=[source[-3:]])
        )
        if path:
            made.cases[path, title] = Case(
                path, title, (results or {}).get(title, "passed"), duration_ms=milliseconds
            )
    name = str(repo.path)
    with open_maps(name) as earlier:
        write_map(*MapBuilder(made, snapshot).build(name, earlier.get(suite.name)), ())
