"""A change that removes, skips or empties a test."""

import pytest

from tests.runner.test_python_suites import DJANGO
from tests.support.runner import CONFIG, logs, reviewed

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

INI, FILE = "[pytest]\npythonpath = .\n", "tests/test_fares.py"
FARE = "def fare(stops):\n    return stops * 3\n"
PASS = "\n\ndef day_pass():\n    return 9\n"
KEPT = "import pytest\nfrom fares import fare\n\ndef test_none():\n    assert fare(0) == 0\n\n"
TWO = "def test_two():\n    assert fare(2) == 6\n"
EACH = "@pytest.mark.parametrize(('n', 'due'), {})\ndef test_each(n, due):\n    assert fare(n) == due\n"
OF_THE_PASS = "from fares import day_pass\n\ndef test_pass():\n    assert day_pass() == 9\n"
WARMS_UP = "import pytest, fares\n@pytest.fixture(autouse=True)\ndef up(): fares.fare({})\n"
FORGIVES = (
    "import pytest\n@pytest.hookimpl(hookwrapper=True)\n"
    "def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n"
)
ALL_STEPS = """for step in steps/*.sh; do
    cases="$cases<testcase classname='$step' name='holds'>$(sh $step || echo '<failure/>')</testcase>"
done
echo "<testsuite>$cases</testsuite>" > out.xml
"""
OWN_HELPER = "def costs(stops, due):\n    {}\ndef test_two():\n    costs(2, 6)\n"
CI, JOB = ".github/workflows/ci.yml", "jobs:\n  test:\n    steps:\n      - run: pytest {}\n"
BASE = {"pytest.ini": INI, "fares.py": FARE, FILE: KEPT + TWO}
DEARER = {"fares.py": FARE.replace("3", "4")}
APART = {FILE: KEPT, "tests/test_two.py": f"from fares import fare\n{TWO}"}
HELPED = {
    FILE: f"{KEPT}from tests.checks import costs\ndef test_two():\n    costs(2, 6)\n",
    "tests/checks.py": "from fares import fare\ndef costs(stops, due):\n    assert fare(stops) == due\n",
}
SILENCED = {
    "deleted": ({}, {FILE: KEPT}),
    "file deleted": (APART, {"tests/test_two.py": None}),
    "last file deleted": ({}, {FILE: None}),
    "file renamed away": (APART, {"tests/test_two.py": None, "tests/two.py": APART["tests/test_two.py"]}),
    "renamed away": ({}, {FILE: KEPT + TWO.replace("test_two", "old_two")}),
    "swapped for another": ({}, {FILE: f"{KEPT}def test_kind():\n    assert isinstance(fare(1), int)\n"}),
    "skipped": ({}, {FILE: f"{KEPT}@pytest.mark.skipif(1 + 1 == 2, reason='')\n{TWO}"}),
    "expected to fail": ({}, {FILE: f"{KEPT}@pytest.mark.xfail\n{TWO}"}),
    "module skipped": (APART, {"tests/test_two.py": f"import pytest\npytest.importorskip('nil')\n{TWO}"}),
    "emptied": ({}, {FILE: f"{KEPT}def test_two():\n    fare(2)\n"}),
    "loosened": ({}, {FILE: f"{KEPT}def test_two():\n    assert fare(2) > 0\n"}),
    "returns early": ({}, {FILE: KEPT + TWO.replace("    assert", "    return\n    assert")}),
    "swallowed": (
        {},
        {FILE: KEPT + TWO.replace("    assert", "    try: assert") + "    except Exception: 0\n"},
    ),
    "hidden by its namesake": ({}, {FILE: KEPT + TWO + TWO.replace("(2) == 6", "(0) == 0")}),
    "called passed by a hook": ({}, {"conftest.py": FORGIVES}),
    "parameter dropped": (
        {FILE: KEPT + EACH.format("[(0, 0), (2, 6)]")},
        {FILE: KEPT + EACH.format("[(0, 0)]")},
    ),
    "deselected": ({}, {"pytest.ini": f"{INI}addopts = -k 'not two'\n"}),
    "deselected in CI": ({CI: JOB.format("")}, {CI: JOB.format("-k none")}),
    "file left out in CI": (APART | {CI: JOB.format("")}, {CI: JOB.format("--ignore tests/test_two.py")}),
    "ignored": (APART, {"tests/conftest.py": "collect_ignore = ['test_two.py']\n"}),
    "helper emptied": (HELPED, {"tests/checks.py": "def costs(stops, due):\n    pass\n"}),
    "helper in its own file emptied": (
        {FILE: KEPT + OWN_HELPER.format("assert fare(stops) == due")},
        {FILE: KEPT + OWN_HELPER.format("return fare(stops) == due")},
    ),
    "helper emptied, file edited": (
        HELPED,
        {FILE: f"{HELPED[FILE]}# Checked\n", "tests/checks.py": "def costs(stops, due):\n    pass\n"},
    ),
    "beside a removed feature": ({"fares.py": FARE + PASS, FILE: KEPT + TWO + OF_THE_PASS}, {FILE: KEPT}),
    "under an ignored path": ({CONFIG: "ignore: [tests/]"}, {FILE: KEPT}),
}
UPDATED = {
    "new value": ({}, DEARER | {FILE: KEPT + TWO.replace("6", "8")}),
    "new name and value": ({}, DEARER | {FILE: KEPT + TWO.replace("6", "8").replace("two", "two_stops")}),
    "moved": ({}, DEARER | APART | {"tests/test_two.py": APART["tests/test_two.py"].replace("6", "8")}),
    "new parameters": (
        {FILE: KEPT + EACH.format("[(2, 6)]")},
        DEARER | {FILE: KEPT + EACH.format("[(2, 8)]")},
    ),
    "deleted, with its fixture brought up to date": (
        {
            "tests/conftest.py": WARMS_UP.format(1),
            "tests/test_idle.py": "def test_idle(): pass\n",
        },
        {
            "fares.py": FARE.replace("    return", "    assert stops != 1\n    return"),
            "tests/conftest.py": WARMS_UP.format(2),
            "tests/test_idle.py": None,
        },
    ),
    "deleted, and still true": (APART, {"tests/test_two.py": None}),
}
LEFT = {
    "function": ({"fares.py": FARE + PASS, FILE: KEPT + OF_THE_PASS}, {"fares.py": FARE, FILE: KEPT}),
    "module": (
        {"passes.py": PASS, "tests/test_passes.py": OF_THE_PASS.replace("fares", "passes")},
        {"passes.py": None, "tests/test_passes.py": None},
    ),
    "option": (
        {
            "fares.py": FARE.replace("stops):\n", "stops, child=False):\n    if child: return 1\n"),
            FILE: f"{KEPT}def test_child():\n    assert fare(2, child=True) == 1\n",
        },
        {"fares.py": FARE, FILE: KEPT},
    ),
}


@pytest.fixture
def review(repo, facts):
    return lambda before, after: reviewed(repo.change(BASE | before, after), facts)


def ran(review):
    return [risk for risk in review.risks if risk.basis == "ran"]


@pytest.mark.parametrize(("before", "after"), SILENCED.values(), ids=SILENCED)
def test_a_test_that_the_change_breaks_and_silences_is_a_high_risk(review, before, after):
    found = review(before, DEARER | after)
    assert [risk.severity for risk in ran(found)] == ["high"], logs(found.test_run)
    assert "test_pass" not in ran(found)[0].why
    assert found.verdict.state != "passed"


@pytest.mark.parametrize(("before", "after"), UPDATED.values(), ids=UPDATED)
def test_a_test_that_follows_the_change_is_no_risk(review, before, after):
    found = review(before, after)
    assert (found.verdict.state, ran(found)) == ("passed", []), logs(found.test_run)


@pytest.mark.parametrize(("before", "after"), LEFT.values(), ids=LEFT)
def test_a_test_that_left_with_its_feature_is_one_line(review, before, after):
    found = review(before, after)
    assert (found.verdict.state, found.shown_risks) == ("passed", []), logs(found.test_run)
    assert sum("left with the feature" in item.scenario for item in found.what_to_test) == 1


def test_the_risk_cites_the_silenced_test_and_not_the_files_first_edit(review):
    [risk] = ran(review({}, DEARER | {FILE: KEPT.replace("import pytest", "import os")}))
    assert risk.evidence[0].line >= 5


def test_a_removed_function_that_other_code_still_calls_is_no_removed_feature(review):
    ticket = "import fares\ndef ticket():\n    return getattr(fares, 'DAY_PASS'.lower())()\n"
    test = "from tickets import ticket\ndef test_ticket():\n    assert ticket() == 9\n"
    before = {"fares.py": FARE + PASS, "tickets.py": ticket, "tests/test_tickets.py": test}
    assert len(ran(review(before, {"fares.py": FARE, "tests/test_tickets.py": None}))) == 1


def test_a_test_that_the_product_now_skips_must_be_looked_at(review):
    test = f"{KEPT}import fares\n@pytest.mark.skipif(not fares.ON, reason='off')\n{TWO}"
    found = review({"fares.py": f"{FARE}ON = True\n", FILE: test}, {"fares.py": f"{FARE}ON = False\n"})
    assert found.verdict.state == "needs_testing"
    assert any("can no longer run (`test_two`)" in item.scenario for item in found.what_to_test)


@pytest.mark.parametrize("address", ["'/{}/'", "self.{}"], ids=["in the test", "in its class"])
def test_a_page_that_left_with_its_django_test_is_no_risk(repo, facts, address):
    urls = "from django.http import HttpResponse as R\nfrom django.urls import path\nurlpatterns = [\n{}]\n"
    route, case = "    path('{}/', lambda request: R()),\n", "    def test_{0}(self):\n        {1}\n"
    case = "    {0} = '/{0}/'\n" * address.startswith("self") + case
    check = f"self.assertEqual(self.client.get({address}).status_code, 200)"

    def site(*pages):
        tests = "".join(case.format(page, check.format(page)) for page in pages)
        return {
            "urls.py": urls.format("".join(map(route.format, pages))),
            "cart/tests.py": f"from django.test import SimpleTestCase\nclass T(SimpleTestCase):\n{tests}",
        }

    files = DJANGO | {"settings.py": DJANGO["settings.py"] + "ROOT_URLCONF = 'urls'\n"}
    found = reviewed(repo.change(files | site("cart", "offers"), site("cart")), facts)
    assert ran(found) == [], logs(found.test_run)
    assert any("left with the feature" in item.scenario for item in found.what_to_test)


@pytest.mark.parametrize(
    "edit",
    [{"steps/2.sh": None}, {"all.sh": ALL_STEPS.replace("*.sh", "0.sh")}],
    ids=["file deleted", "left out by the script"],
)
def test_the_tests_of_a_command_may_have_any_name(repo, facts, edit):
    files = {
        CONFIG: "suites: [{name: steps, command: sh all.sh, junit: out.xml}]",
        "all.sh": ALL_STEPS,
        "rate": "3",
        **{f"steps/{n}.sh": f"[ $(({n} * $(cat rate))) = {n * 3} ]" for n in (0, 2)},
    }
    found = reviewed(repo.change(files, {"rate": "4"} | edit), facts)
    assert [risk.severity for risk in ran(found)] == ["high"], logs(found.test_run)


BY_PACKAGE = """for name in $(grep -o 'Test[A-Z][a-z]*' fare_test.go); do
    grep -q "$name.*t.Error" fare_test.go && ! grep -q 3 fare.go && end='<failure/>' || end=''
    cases="$cases<testcase classname='example.com/fares' name='$name'>$end</testcase>"
done
echo "<testsuite>$cases</testsuite>" > out.xml
"""
GO_KEPT = "package fares\nfunc TestNothing(t *testing.T) {}\n"
GO_RATE = 'func TestRate(t *testing.T) { if Rate != 3 { t.Error("dearer") } }\n'


@pytest.mark.parametrize("left", ["", GO_RATE.replace("Error", "Log")], ids=["deleted", "emptied"])
def test_a_report_that_names_packages_hides_no_silenced_test(repo, facts, left):
    files = {
        CONFIG: "suites: [{name: go, command: sh all.sh, junit: out.xml}]",
        "all.sh": BY_PACKAGE,
        "fare.go": "package fares\nconst Rate = 3\n",
        "fare_test.go": GO_KEPT + GO_RATE,
    }
    edit = {"fare.go": "package fares\nconst Rate = 4\n", "fare_test.go": GO_KEPT + left}
    found = reviewed(repo.change(files, edit), facts)
    assert [risk.severity for risk in ran(found)] == ["high"], logs(found.test_run)


def test_the_status_says_when_only_the_bases_versions_are_left_to_run(repo, facts):
    said = []
    reviewed(repo.change(BASE, {FILE: KEPT}), facts, on_line=said.append)
    assert "» No break in the 1 test that it reaches; checking that it silences no test" in said
