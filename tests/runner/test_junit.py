from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.runner.junit import FileFinder, junit_cases
from reviews.runner.results import ReportError

NESTED = """<?xml version="1.0" encoding="UTF-8"?>
<testsuite tests="0" failures="0">
  <testcase name="a" time="1,200.5"/>
  <testsuite><testcase name="b"><failure/></testcase><testcase name="c"><error/></testcase></testsuite>
</testsuite>"""


def read_junit(data, files=(), folder=""):
    return junit_cases(data, FileFinder(files, folder))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cases_are_counted_at_any_depth(encoding):
    cases = read_junit(NESTED.replace("\n", "\r\n").encode(encoding))
    assert [(case.title, case.result, case.failure) for case in cases] == [
        ("a", "passed", None),
        ("b", "failed", "assertion"),
        ("c", "failed", "error"),
    ]
    assert cases[0].duration_ms == 1_200_500


@pytest.mark.parametrize(("time", "milliseconds"), [("0,25", 250), ("1.200,5", 1_200_500), ("0.125", 125)])
def test_times_are_read_in_any_locale(time, milliseconds):
    assert (
        read_junit(f'<testsuite><testcase time="{time}"/></testsuite>'.encode())[0].duration_ms
        == milliseconds
    )


@pytest.mark.parametrize("encoding", ["windows-1252", "ISO-8859-1", "UTF-8"])
@pytest.mark.parametrize("saved_as", [None, "utf-16", "utf-8-sig"])
def test_the_declared_encoding_holds_unless_a_mark_says_otherwise(encoding, saved_as):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><testsuite><testcase name="crème"/></testsuite>'
    assert read_junit(xml.encode(saved_as or encoding))[0].title == "crème"


@pytest.mark.parametrize("escape", ["\x1b", "&#27;", "&#x1B;"])
def test_colour_codes_are_removed(escape):
    xml = (
        f'<testsuite><testcase name="a"><failure>{escape}[31mred{escape}[0m</failure></testcase></testsuite>'
    )
    assert read_junit(xml.encode())[0].message == "red"


@pytest.mark.parametrize(
    "data", [b"", b"<testsuite><testcase", b"<html/>", b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>']
)
def test_an_unreadable_report_is_never_zero_tests(data):
    with pytest.raises(ReportError):
        read_junit(data)


def test_pytests_class_names_become_files():
    void = '<testcase classname="tests.test_pay.TestCard" name="test_void">'
    xml = f"""<testsuites><testsuite name="pytest">
      {void}<failure message="assert 1 == 2"/></testcase>
      {void}<error message="failed on teardown with boom"/></testcase>
      <testcase classname="" name="tests.test_ship"><error message="collection failure"/></testcase>
    </testsuite></testsuites>"""
    files = ["api/tests/test_pay.py", "api/tests/test_ship.py", "other/tests/test_pay.py"]
    paid, shipped = read_junit(xml.encode(), files, folder="api")
    assert (paid.path, paid.title, paid.failure) == (files[0], "TestCard › test_void", "assertion")
    assert "assert 1 == 2" in paid.message
    assert "teardown" in paid.message
    assert (shipped.path, shipped.title, shipped.failure) == (files[1], "", "setup")


@pytest.mark.parametrize(
    "where", ['classname="src/a.test.ts"', 'file="/ci/job/web/src/a.test.ts"', 'file="src\\a.test.ts"']
)
def test_a_file_is_found_however_the_tool_names_it(where):
    xml = f'<testsuite><testcase {where} name="cart &gt; adds"/></testsuite>'
    assert read_junit(xml.encode(), ["web/src/a.test.ts"])[0].name == ("web/src/a.test.ts", "cart › adds")


@given(st.text())
def test_no_message_hides_a_failure(message):
    xml = f'<testsuite><testcase name="a"><failure message={quoteattr(message)}/></testcase></testsuite>'
    assert [case.result for case in read_junit(xml.encode())] == ["failed"]


@pytest.mark.parametrize("tag", ["error", "failure"])
def test_a_suites_own_error_is_a_failure_of_its_file(tag):
    report = f"""<testsuites><testsuite name="cart.test.js"><testcase name="adds"/>
        <{tag} message="afterAll threw"/></testsuite></testsuites>"""
    cases = junit_cases(report.encode(), FileFinder(["cart.test.js"], ""))
    assert {case.name: case.result for case in cases} == {
        ("cart.test.js", ""): "failed",
        ("cart.test.js", "adds"): "passed",
    }
