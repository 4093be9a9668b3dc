import pytest

from reviews.pipeline.run_tests import Target
from tests.support.runner import CONFIG, logs, run_tests, verdicts

pytestmark = pytest.mark.usefixtures("bwrap")

PYTEST_TESTS = """
    import os, pytest
    from shop import total

    def test_holds():
        assert total([]) == 0

    class TestTotal:
        @pytest.mark.parametrize("price", [3])
        def test_adds(self, price):
            assert total([price, price]) == 6

    def test_already_broken():
        assert object() is None

    def test_broken_differently():
        assert total([1, 1]) == 9

    def test_fails_when_fresh():
        seen = os.path.exists("seen")
        open("seen", "w").close()
        assert seen

    @pytest.mark.skip
    def test_skipped():
        pass
"""
SHOP = {"shop.py": "def total(prices):\n    return sum(prices)\n"}
BROKEN_SHOP = {"shop.py": "def total(prices):\n    return sum(set(prices))\n"}
DJANGO = {
    "manage.py": """
        import os, sys
        from django.core.management import execute_from_command_line
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
        execute_from_command_line(sys.argv)
    """,
    "settings.py": "SECRET_KEY = 'x'\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n",
    "cart/__init__.py": "",
    "cart/tests.py": """
        import os
        from django.test import TestCase
        from shop import total

        class CartTests(TestCase):
            def test_holds(self):
                self.assertEqual(total([]), 0)

            def test_adds(self):
                for price in (0, 3):
                    with self.subTest(price):
                        self.assertEqual(total([price, price]), 2 * price)

            def test_already_broken(self):
                self.assertEqual(1, 2)

            def test_fails_when_fresh(self):
                seen = os.path.exists("seen")
                open("seen", "w").close()
                self.assertTrue(seen)
    """,
}


def test_pytest_tells_broken_from_already_broken(repo):
    new = {"tests/test_new.py": "def test_new():\n    assert False\n"}
    change = repo.change(SHOP | {"tests/test_shop.py": PYTEST_TESTS}, BROKEN_SHOP | new)
    run = run_tests(change, "tests/test_shop.py", "tests/test_new.py")
    assert verdicts(run) == {
        "test_holds": "passed",
        "TestTotal › test_adds[3]": "change",
        "test_already_broken": "preexisting",
        "test_broken_differently": "change",
        "test_fails_when_fresh": "preexisting",
        "test_skipped": "skipped",
        "test_new": "change",
    }, logs(run)
    assert (run.status, run.sandbox) == ("complete", "bubblewrap")
    broken = next(case for case in run.cases if "adds" in case.title)
    assert broken.path == "tests/test_shop.py"
    assert "assert 3 == 6" in broken.message
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_django_tells_broken_from_already_broken(repo, sandbox):
    tax = {"cart/test_tax.py": "from cart.tests import *\nimport shop\nshop.RATE"}
    change = repo.change(DJANGO | tax | {"shop.py": SHOP["shop.py"] + "RATE = 1\n"}, BROKEN_SHOP)
    run = run_tests(change, "cart/tests.py", "cart/test_tax.py", sandbox=sandbox)
    assert verdicts(run) == {
        "CartTests › test_holds": "passed",
        "CartTests › test_adds": "change",
        "CartTests › test_already_broken": "preexisting",
        "CartTests › test_fails_when_fresh": "preexisting",
        "cart/test_tax.py": "change",
    }, logs(run)
    assert [suite.framework for suite in run.suites] == ["django"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "path"), [(DJANGO, "cart/tests.py"), ({"test_shop.py": PYTEST_TESTS}, "test_shop.py")]
)
def test_one_title_runs_alone(repo, files, path):
    run = run_tests(repo.change(SHOP | files, {"a": "a"}), Target(path, ("test_adds",)))
    assert [case.result for case in run.cases] == ["passed"], logs(run)
    assert run.partial == [path]


@pytest.mark.slow
def test_an_unknown_title_runs_its_whole_file(repo):
    change = repo.change({"test_a.py": "def test_a(): pass\n"}, {"a": "a"})
    run = run_tests(change, Target("test_a.py", ("test_guessed",)))
    assert (verdicts(run), run.partial) == ({"test_a": "passed"}, [])


def test_a_file_without_tests_is_no_pass(repo):
    run = run_tests(repo.change({"tests/test_stub.py": "X = 1\n"}, {"a": "a"}), "tests/test_stub.py")
    assert (run.status, run.suites[0].outcome) == ("incomplete", "no_tests")
    assert verdicts(run) == {"tests/test_stub.py": "not_run"}


@pytest.mark.slow
def test_a_set_up_error_on_both_sides_is_could_not_run(repo):
    test = "import pytest\n@pytest.fixture\ndef db(): raise OSError('no db')\ndef test_a(db): pass\n"
    run = run_tests(repo.change({"test_a.py": test}, {"a": "a"}), "test_a.py")
    assert (run.status, run.suites[0].outcome) == ("incomplete", "could_not_run")
    assert verdicts(run) == {"test_a": "not_run"}


@pytest.mark.slow
def test_a_change_that_stops_the_suite_from_starting_is_blamed(repo):
    files = SHOP | {"conftest.py": "from shop import total\n", "test_a.py": "def test_a(): pass\n"}
    run = run_tests(repo.change(files, {"shop.py": "X = 1\n"}), "test_a.py")
    assert (verdicts(run), run.suites[0].outcome) == ({"test_a.py": "change"}, "could_not_run")
    assert "cannot import name" in run.cases[0].message
    assert "cannot import name" in run.suites[0].detail


@pytest.mark.slow
def test_the_cause_is_unknown_when_the_base_cannot_run(repo):
    files = {CONFIG: "suites: [{name: unit, build: test -f mended}]", "test_a.py": "def test_a(): assert 0\n"}
    run = run_tests(repo.change(files, {"mended": "yes"}), "test_a.py")
    assert (verdicts(run), run.status) == ({"test_a": "unknown"}, "incomplete")


@pytest.mark.slow
def test_a_renamed_file_is_compared_with_its_old_self(repo):
    test = "def test_a():\n    assert 1 == 2\n"
    run = run_tests(repo.change({"test_a.py": test}, {"test_a.py": None, "test_b.py": test}), "test_b.py")
    assert verdicts(run) == {"test_a": "preexisting"}


@pytest.mark.slow
@pytest.mark.parametrize("framework", ["pytest", "django"])
def test_tests_after_a_sudden_exit_did_not_run(repo, framework):
    test = """
        import os, unittest
        class T(unittest.TestCase):
            def test_a(self): pass
            def test_b(self): os._exit(0)
    """
    files = DJANGO | {CONFIG: f"suites: [{{name: a, framework: {framework}}}]", "test_t.py": test}
    run = run_tests(repo.change(files, {}), "test_t.py", variables={"USER_NAME": "test"})
    assert (verdicts(run), run.status) == ({"T › test_a": "passed", "T › test_b": "not_run"}, "incomplete")


def test_a_program_under_pytest_does_not_see_our_flags(repo):
    files = {"test_cli.py": "import argparse\ndef test_parses(): argparse.ArgumentParser().parse_args()\n"}
    run = run_tests(repo.change(files, {}), "test_cli.py")
    assert verdicts(run) == {"test_parses": "passed"}, logs(run)
