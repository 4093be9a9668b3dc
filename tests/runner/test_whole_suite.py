"""What a verdict rests on: every suite, on what would be merged, in the runner's own order."""

import json

import pytest

from tests.runner.test_python_suites import DJANGO
from tests.support.runner import CONFIG, logs, reviewed, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

FARES = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "fares.py": "def fare(stops):\n    return stops * 3\n",
    "tests/test_fares.py": "from fares import fare\n\ndef test_none():\n    assert fare(0) == 0\n",
}
DEARER = {"fares.py": "def fare(stops):\n    return stops * 4\n"}
SAME = {"fares.py": "def fare(stops):\n    return 3 * stops\n"}
UNSEEN = "def test_two():\n    assert __import__('FARES'.lower()).fare(2) == 6\n"
NEEDS_A_SERVER = (
    "import pytest\n@pytest.fixture\ndef db(): raise OSError('no db')\ndef test_saves(db): pass\n"
)


@pytest.fixture
def review(repo, facts):
    return lambda before, after, **options: reviewed(repo.change(FARES | before, after), facts, **options)


@pytest.mark.parametrize(
    "more",
    [
        {"tests/test_far.py": UNSEEN},
        {
            "pytest.ini": "[pytest]\npythonpath = .\npython_files = *_fares.py verify*.py\n",
            "verify.py": UNSEEN,
        },
        {
            "pytest.ini": "[pytest]\npythonpath = .\naddopts = --doctest-glob=*.rst\n",
            "manual.rst": ">>> from fares import fare\n>>> fare(2)\n6\n",
        },
        {"tools/pyproject.toml": "", "tools/test_far.py": f"import sys; sys.path.append('..')\n{UNSEEN}"},
    ],
    ids=["computed name", "own pattern", "doctest", "second suite"],
)
def test_a_test_that_the_graph_misses_still_fails_the_change(review, more):
    found = review(more, DEARER)
    assert found.verdict.reason == "This change breaks 1 test.", logs(found.test_run)


def test_a_project_with_only_doctests_has_a_suite(repo, facts):
    code = 'def fare(stops):\n    """\n    >>> fare(2)\n    6\n    """\n    return stops * 3\n'
    files = {"pytest.ini": "[pytest]\naddopts = --doctest-modules\n", "fares.py": code}
    assert (
        reviewed(repo.change(files, {"fares.py": code.replace("* 3", "* 4")}), facts).verdict.state
        == "failed"
    )


def test_django_runs_the_reached_tests_and_then_all_that_it_finds(repo, facts):
    case = (
        "from django.test import SimpleTestCase\nclass T(SimpleTestCase):\n    def test_{}(self): assert {}\n"
    )
    files = {name: DJANGO[name] for name in ("manage.py", "settings.py", "cart/__init__.py")} | {
        "fares.py": FARES["fares.py"],
        "cart/test_near.py": "from fares import fare\n" + case.format("none", "fare(0) == 0"),
        "cart/test_far.py": case.format("two", "__import__('FARES'.lower()).fare(2) == 6"),
        "loose/test_never.py": "import fares\n" + case.format("never", "False"),
    }
    said = []
    run = reviewed(repo.change(files, DEARER), facts, on_line=said.append).test_run
    assert verdicts(run) == {"T › test_none": "passed", "T › test_two": "change"}, logs(run)
    assert "» No break in the 1 test that it reaches; 1 test file still running" in said
    assert "django finds no test to run in loose/test_never.py." in run.notes


def test_the_count_of_tests_still_running_is_never_a_part_of_them(review):
    many = "import pytest\n@pytest.mark.parametrize('n', range(900))\ndef test_n(n): pass\n"
    said = []
    review({"tests/test_many.py": many}, SAME, on_line=said.append)
    counts = {line.rpartition("; ")[2] for line in said if line.endswith("still running")}
    assert counts == {"1 test file still running", "900 still running"}


def test_an_earlier_test_that_is_not_reached_can_break_one_that_is(review):
    before = {
        "fares.py": "RATE = 3\ndef fare(stops):\n    return stops * RATE\n",
        "tests/test_a.py": UNSEEN,
        "tests/test_fares.py": "import fares\ndef test_sale():\n    fares.RATE = 1\n"
        "    assert fares.fare(2) == 2\n",
    }
    cached = "import functools\nRATE = 3\n@functools.cache\ndef fare(stops):\n    return stops * RATE\n"
    assert verdicts(review(before, {"fares.py": cached}).test_run) == {
        "test_two": "passed",
        "test_sale": "change",
    }


def test_a_test_that_fails_alone_on_the_base_is_not_excused_in_the_whole_suite(review):
    before = {
        "fares.py": "RATES = []\ndef load():\n    RATES.append(3)\ndef fare(stops):\n    return 0\n",
        "tests/test_a.py": "def test_loads():\n    __import__('FARES'.lower()).load()\n",
        "tests/test_fares.py": "import fares\ndef test_rates():\n    assert fares.RATES\n",
    }
    found = review(before, {"fares.py": before["fares.py"].replace("RATES.append(3)", "return [3]")})
    assert verdicts(found.test_run) == {"test_loads": "passed", "test_rates": "change"}


def test_a_test_that_leaves_a_file_behind_does_not_meet_it_again(review):
    test = "import os, fares\ndef test_makes():\n    os.mkdir('out')\n"
    assert review({"tests/test_out.py": test, "tests/test_far.py": UNSEEN}, SAME).verdict.state == "passed"


def test_a_fault_in_every_fresh_checkout_is_no_flake(review):
    code = (
        "import os\ndef fare(stops):\n    was = os.path.exists('x')\n    open('x', 'w')\n    return 0 / was\n"
    )
    assert review({}, {"fares.py": code}).verdict.state == "failed"


def test_a_test_that_passes_only_among_the_others_is_unsteady(review):
    before = {"tests/test_a.py": "import builtins\ndef test_a():\n    builtins.RATE = 3\n"}
    found = review(before, {"fares.py": "def fare(stops):\n    return stops * RATE\n"})
    assert found.verdict.reason == "Check 1 unsteady test before merging."


@pytest.mark.parametrize(
    "more",
    [
        {"tests/test_old.py": "def test_old():\n    assert 1 == 2\n"},
        {"tests/test_old.py": "import absent_package\n"},
        {"tests/test_old.py": NEEDS_A_SERVER},
        {
            "tests/e2e/conftest.py": "import absent_package\n",
            "tests/e2e/test_old.py": "def test_old(): pass\n",
        },
    ],
    ids=["fails", "import", "fixture", "folder"],
)
def test_what_is_not_reached_and_ends_alike_on_the_base_is_listed_and_holds_nothing_up(review, more):
    found = review(more, SAME)
    assert found.verdict.state == "passed", logs(found.test_run)
    [old] = [case for case in found.test_run.cases if case.result != "passed"]
    assert (old.cause, bool(old.message), found.verdict.reason.endswith(": 1.")) == (
        "preexisting",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("test", "after"),
    [
        (f"import fares\n{NEEDS_A_SERVER}", SAME),
        ("__import__('FARES'.lower()).OLD\nimport absent_package\n", {"fares.py": SAME["fares.py"]}),
    ],
    ids=["reached", "for another reason"],
)
def test_any_other_test_that_cannot_run_leaves_it_incomplete(review, test, after):
    before = {"tests/test_old.py": test, "fares.py": FARES["fares.py"] + "OLD = 1\n"}
    assert review(before, after).verdict.state == "incomplete"


@pytest.mark.parametrize(("touched", "state"), [({}, "passed"), ({"site/x.txt": "new"}, "incomplete")])
def test_a_suite_that_never_starts_matters_only_to_a_change_in_its_folder(review, touched, state):
    before = {
        CONFIG: "suites: [{name: site, folder: site, framework: pytest, prepare: exit 3}]",
        "site/test_site.py": "def test_site(): pass\n",
    }
    verdict = review(before, SAME | touched).verdict
    assert (verdict.state, "site" in verdict.reason) == (state, True)


def test_a_suite_that_cannot_install_is_not_said_to_be_running(review):
    said = []
    found = review(
        {CONFIG: "suites: [{name: a, framework: pytest, setup: exit 3}]"}, SAME, on_line=said.append
    )
    assert (found.verdict.state, [line for line in said if "still running" in line]) == ("incomplete", [])


def test_suites_that_name_their_tests_run_only_those(review):
    config = """
        suites:
          - {name: unit, framework: pytest, tests: [tests/test_fares.py]}
          - {name: slow, framework: pytest, tests: [tests/slow/], env: {SLOW: "1"}}
    """
    slow = "import os\ndef test_slow():\n    assert os.environ['SLOW']\n"
    run = review(
        {CONFIG: config, "tests/slow/test_slow.py": slow, "tests/test_far.py": UNSEEN}, SAME
    ).test_run
    assert sorted((case.suite, case.title, case.result) for case in run.cases) == [
        ("pytest", "test_two", "passed"),
        ("slow", "test_slow", "passed"),
        ("unit", "test_none", "passed"),
    ]


def test_tests_in_the_changes_language_that_no_tool_runs_are_missing_evidence(review):
    before = {"api/rate.go": "const rate = 1\n", "api/rate_test.go": "func TestRate() {}\n"}
    assert (
        "No known tool runs api/rate_test.go"
        in review(before, {"api/rate.go": "const rate = 2\n"}).verdict.reason
    )


def test_the_bases_results_are_kept_to_excuse_and_never_to_blame(repo, facts):
    repo.change(
        FARES | {"tests/test_old.py": "def test_old():\n    assert 1 == 2\n", "tests/test_far.py": UNSEEN}, {}
    )

    def base_runs(files):
        said = []
        run = reviewed(repo.between("main", repo.commit(files)), facts, on_line=said.append).test_run
        assert verdicts(run)["test_old"] == "preexisting"
        return sum(line.endswith("on the base") for line in said)

    assert [base_runs(SAME), base_runs({"notes.txt": "a"}), base_runs(DEARER)] == [1, 0, 1]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {
                "fares.py": "def fare(stops):\n    return int(open('RATE.MD'.lower()).read())\n",
                "rate.md": "0",
            },
            {"rate.md": "1"},
        ),
        ({CONFIG: "ignore: [fares.py]"}, {"fares.py": "def fare("}),
    ],
    ids=["document", "ignored"],
)
def test_tests_run_for_a_change_that_the_review_is_quiet_about(review, before, after):
    assert review(before, after).verdict.state == "failed"


def test_only_reached_says_how_little_ran(repo, localdost):
    repo.change(FARES | {"tests/test_far.py": UNSEEN}, DEARER)
    done = localdost("review", "--only-reached", "--format", "json", cwd=repo.path)
    assert (done.returncode, json.loads(done.stdout)["verdict"]["reason"][-22:]) == (
        0,
        "1 of 2 test files ran.",
    )
    assert localdost("review", "--run-tests", cwd=repo.path).returncode == 1


def moved_on(repo, on_main, on_branch):
    repo.change(FARES, on_branch)
    repo.git("checkout", "-q", "main")
    repo.commit(on_main)
    return repo.between("main", "change")


def test_tests_run_on_the_merge_and_cite_the_heads_lines(repo, facts):
    test = FARES["tests/test_fares.py"]
    on_main = {"tests/test_far.py": UNSEEN, "tests/test_fares.py": f"import os\nimport sys\n{test}"}
    found = reviewed(moved_on(repo, on_main, DEARER), facts)
    assert {case.title: (case.cause, case.line) for case in found.test_run.cases} == {
        "test_none": (None, 3),
        "test_two": ("change", None),
    }
    assert found.test_run.merged_with == repo.git("rev-parse", "main")


def test_what_the_bases_tip_broke_or_mended_is_not_the_changes_doing(repo, facts):
    found = reviewed(moved_on(repo, {"tests/test_far.py": UNSEEN.replace("6", "7")}, SAME), facts)
    assert (found.verdict.state, verdicts(found.test_run)["test_two"]) == ("passed", "preexisting")


def test_a_conflict_is_named_and_is_no_pass(repo, facts):
    said = []
    verdict = reviewed(moved_on(repo, DEARER, SAME), facts, on_line=said.append).verdict
    assert said[0].startswith("» It cannot be merged with the base")
    assert (verdict.state, "conflicts with the base" in verdict.reason) == ("incomplete", True)
    assert "fares.py" in verdict.reason


def test_a_test_may_ask_git(repo, facts):
    test = """
        from subprocess import getoutput
        def test_git():
            assert len(getoutput("git rev-parse HEAD")) == 40
            assert getoutput("git describe --dirty").startswith("v1-1-g")
            assert getoutput("git status --short --untracked-files=no") == ""
    """
    repo.commit(FARES)
    repo.git("tag", "-am", "First", "v1")
    repo.branch("change")
    found = reviewed(repo.between("main", repo.commit({"tests/test_git.py": test})), facts)
    assert found.verdict.state == "passed", logs(found.test_run)
