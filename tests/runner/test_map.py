"""What a stored map answers, and chooses."""

import os
import random

import pytest

from localdost.cli._selecting import select_tests
from reviews.engine.config.suites import Suite
from reviews.runner.context import RunContext
from reviews.runner.options import RunOptions
from reviews.runner.recording import executing
from reviews.runner.recording.first_group import FirstGroup
from reviews.runner.recording.keeping import Maps
from reviews.runner.recording.shapes import edits
from reviews.runner.recording.store import open_maps
from reviews.runner.recording.traces import Trace
from reviews.runner.suites import Suites
from tests.support.maps import PRICES, SHOP, TRACES, edited, record
from tests.support.reviews import analysis_of

TAX, SHIP = "tests/test_tax.py", "tests/test_ship.py"
DEARER = edited("net * RATE", "net * RATE + 1")


@pytest.fixture(autouse=True)
def _recorded(repo):
    repo.commit(SHOP)
    record(repo)


def named(targets):
    return {name for target in targets for name in target.titles or [target.path]}


def first_group(repo, after, before=None):
    with open_maps(str(repo.path)) as maps:
        return named(FirstGroup(analysis_of(repo.change(before, after)), maps).targets())


def affected(repo, after, before=None):
    return [test.path for test in select_tests(repo.change(before, after)).tests]


def executing_lines(repo, *lines):
    options, head = RunOptions(map_name=str(repo.path)), repo.between("HEAD", "HEAD").head
    targets = executing.tests_executing(options, head, "prices.py", lines)
    return targets and named(targets)


@pytest.mark.parametrize(
    ("after", "tests"),
    [
        (DEARER, {"test_doubles"}),
        (edited('"negative"', '"below zero"'), {"test_refuses"}),
        (edited("        raise", "        print()\n        raise"), {"test_refuses"}),
        (edited("    return weight", "    weight += 1\n    return weight"), {"test_ships"}),
        (edited("    return weight + FEE\n", "    pass\n"), {"test_ships"}),
        (edited("RATE = 2", "RATE = 3"), {"test_doubles"}),
        (edited("def tax(net)", "def tax(net=0)"), {"test_doubles", "test_refuses"}),
        (edited("def ship", "@staticmethod\ndef ship"), {TAX, SHIP}),
        ({"templates/bill.html": "Cheers\n"}, {"test_texts"}),
        ({"tests/conftest.py": "import os\n"}, {TAX, SHIP}),
        (DEARER | {"tests/test_new.py": "def test_it(): pass\n"}, {"test_doubles", "tests/test_new.py"}),
    ],
)
def test_the_first_group(repo, after, tests):
    assert first_group(repo, after) == tests


MODULE = """export const RATES = {
  low: 1,
};
export const plugin = register({ on: true });
export const rate = () => {
  return RATES.low;
};
export const unused = () => {
  return 0;
};
"""


@pytest.mark.parametrize(
    ("old", "new", "files"),
    [
        ("low: 1", "low: 2", "e"),
        ("RATES.low", "1", "e"),
        ("on: true", "on: false", "abcde"),
        ("return 0", "return 1", "a"),
    ],
)
def test_of_the_files_that_load_a_module_those_that_use_the_change_go_first(repo, old, new, files):
    tests = {
        f"{name}.test.js": "import * as all from './rates.js'\ntest('it', () => {})\n" for name in "abcde"
    }
    repo.commit({"rates.js": MODULE} | tests)
    traces = [(path, "", [1, 2, 3, 4, 5, 8, *[6] * (path == "e.test.js")], []) for path in tests]
    record(repo, traces, suite=Suite(name="unit"), source="rates.js")
    assert first_group(repo, {"rates.js": MODULE.replace(old, new)}) == {f"{name}.test.js" for name in files}


def test_lines_are_carried_over_to_a_base_that_has_moved_on(repo):
    moved = edited("def tax", "def free():\n    return 0\n\n\ndef tax")
    assert first_group(repo, edited("weight + FEE", "FEE", moved["prices.py"]), moved) == {"test_ships"}
    assert executing_lines(repo, 15) == {"test_doubles"}
    assert executing_lines(repo, 1) is None


def test_a_test_with_a_gap_goes_by_the_graph(repo):
    record(repo, more=[Trace(test=SHIP, names=["test_ships"], gap="A child process")])
    assert first_group(repo, DEARER) == {"test_doubles", "test_ships"}
    assert select_tests(repo.between("main", "change")).tests[1].path == SHIP


def test_a_test_that_failed_keeps_the_lines_that_it_no_longer_got_to(repo):
    repo.commit({"prices.py": f"\n{PRICES}".encode()})
    record(
        repo,
        [(TAX, "test_doubles", [8], []), (TAX, "test_refuses", [8], [])],
        results={"test_doubles": "failed"},
    )
    assert executing_lines(repo, 12) == {"test_doubles"}
    record(repo, [(TAX, "", [], [])], results={"": "failed"})
    assert executing_lines(repo, 12) == {"test_doubles"}


def test_traces_may_name_anything(repo):
    wild = Trace(test="/etc/x", lines={"../y.py": "2", "prices.py": "f" * 9999 + "0" * 9}, reads=["/z"])
    record(repo, [*TRACES, (TAX, "test_doubles[a::secret]", [11], [])], more=[wild])
    assert executing_lines(repo, 11) == {"test_doubles"}


@pytest.mark.parametrize(
    ("executing", "after", "kept", "is_all"),
    [
        (14, DEARER, [14, 14], False),
        (20, DEARER, [2, 2], True),
        (1, DEARER | {"tests/conftest.py": "import os\n"}, [6, 4], False),
    ],
    ids=["all that execute it", "a few, and then the whole suite", "some guesses"],
)
def test_what_runs_ahead_of_a_slow_suite(repo, executing, after, kept, is_all):
    traces = [
        (path, f"test_{n}", [11 if n < executing else 15], []) for path in (TAX, SHIP) for n in range(20)
    ]
    record(repo, traces, milliseconds=990)
    with open_maps(str(repo.path)) as maps:
        group = FirstGroup(analysis_of(repo.change(None, after)), maps)
        ahead = group.ahead_of_the_whole(*maps, group.targets())
        assert ([len(target.titles) for target in ahead], group.is_nearly_all(*maps)) == (kept, is_all)


def test_the_use_of_a_changed_attribute_runs_before_guesses(repo):
    cart = "@register\nclass Cart:\n    LIMIT = 5\n\n    def add(self):\n        return 1\n"
    cart += "\n    def is_full(self):\n        return self.LIMIT\n"
    repo.commit({"prices.py": cart})
    traces = [(path, f"test_{n}", [6], []) for path in (TAX, SHIP) for n in range(20)]
    traces += [(SHIP, f"test_full_{n}", [6, 9], []) for n in range(6)]
    record(repo, [("", "", [1, 2, 3, 5, 8], []), *traces], milliseconds=990)
    with open_maps(str(repo.path)) as maps:
        group = FirstGroup(analysis_of(repo.change(None, edited("= 5", "= 6", cart))), maps)
        titles = [t for target in group.ahead_of_the_whole(*maps, group.targets()) for t in target.titles]
    assert (len(titles), sum("full" in title for title in titles)) == (10, 6)


def test_affected_leaves_out_what_does_not_execute_the_change(repo):
    [test] = select_tests(repo.change(None, DEARER)).tests
    assert test.via == ("prices.py", "recorded run", TAX)


@pytest.mark.parametrize(
    "since",
    [
        edited("weight + FEE", "tax(weight)"),
        {"prices.py": PRICES + "ship = tax\n"},
        {SHIP: "import prices\ndef test_ships():\n    prices.tax(1)\n"},
        {"tests/conftest.py": "import prices\nprices.ship = prices.tax\n"},
        {"templates/bill.html": "{{ tax }}\n"},
    ],
    ids=["function", "import", "test", "new file", "template"],
)
def test_affected_keeps_a_test_that_may_have_come_to_execute_it(repo, since):
    after = edited("net * RATE", "net", since.get("prices.py", PRICES))
    assert affected(repo, after, since) == [TAX, SHIP]


def test_affected_narrows_in_spite_of_newer_code_that_other_tests_do_not_run(repo):
    since = edited('"negative"', '"low"') | {
        "README.md": "New\n",
        "tests/test_new.py": "def test_it(): pass\n",
    }
    assert affected(repo, edited("net * RATE", "net", since["prices.py"]), since) == [TAX]


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_map_loses_no_test(repo, home, seed):
    [file], draw = home.glob("maps/*/*"), random.Random(seed)
    data = bytearray(file.read_bytes())
    for place in draw.sample([n for n, byte in enumerate(data) if byte], 1 + seed**2):
        data[place] ^= 0x55
    file.write_bytes(data)
    assert TAX in affected(repo, DEARER)


def test_maps_that_nobody_uses_are_removed(repo, home):
    unused = home / "maps" / "unused"
    unused.mkdir()
    os.utime(unused, (0, 0))
    record(repo)
    assert len([*home.glob("maps/*")]) == len([*home.glob("maps/*/*")]) == 1


@pytest.mark.parametrize(
    ("before", "after", "recording", "is_spared"),
    [
        (None, {"README.md": "Our shop\n"}, {}, True),
        ({"README.md": "The shop\n"}, {"docs/new.rst": "New\n"}, {}, True),
        (None, {"docs/terms.md": "Refunds\n"}, {}, False),
        (None, {"docs/new.md": "Of a kind that tests read\n"}, {}, False),
        (None, {"README.md": None}, {}, False),
        (DEARER, {"README.md": "Our shop\n"}, {}, False),
        (None, {"README.md": "Our shop\n"}, {"more": [Trace(reads=["./"])]}, False),
        (None, {"README.md": "Our shop\n"}, {"more": [Trace(test=TAX, gap="A child process")]}, False),
        (None, {"README.md": "Our shop\n"}, {"suite": Suite(name="unit", build=["make"])}, False),
    ],
    ids=["unread", "new", "read", "found by pattern", "removed", "old map", "listed", "gap", "build"],
)
def test_only_unread_documents_spare_the_tests(repo, before, after, recording, is_spared):
    record(repo, **recording)
    change = repo.change(before, after)
    suites = [recording["suite"]] if "suite" in recording else [*Suites(change.head, []).by_name.values()]
    with open_maps(str(repo.path)) as maps:
        kept = Maps(RunContext(change, None, RunOptions()), maps)
        assert kept.spare_every_test(analysis_of(change), suites) == is_spared


def test_edits_turn_the_old_lines_into_the_new():
    draw = random.Random(1)
    for _ in range(500):
        old, new = ([draw.randrange(4) for _ in range(draw.randrange(9))] for _ in "ab")
        lines = list(old)
        for removed, added in reversed(edits(old, new)):
            lines[removed.start : removed.stop] = new[added.start : added.stop]
        assert lines == new
