"""What a test run is handed, far past any sane size, under a cap on memory and time."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support.oversize import capped
from tests.support.runner import CONFIG

pytestmark = pytest.mark.slow

COMMAND = "suites: [{name: a, command: sh run.sh, junit: '*.xml'}]"
JEST = "suites: [{name: a, framework: jest, command: sh run.sh}]"
PYTEST = "suites: [{name: a, framework: pytest, command: sh run.sh}]"
TO_JEST = 'for word; do case $word in --outputFile=*) exec > "${word#*=}";; esac; done\n'


def run_capped(code):
    done = subprocess.run(
        [sys.executable, "-c", dedent(code)],
        preexec_fn=capped,
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize(
    ("config", "script", "words"),
    [
        (COMMAND, "truncate -s 4G a.xml", "larger than 256 MB"),
        (COMMAND, "(echo '<testsuite>'; yes '<a/>' | head -c 100M) > a.xml", "over 5,000,000 entries"),
        (JEST, TO_JEST + "echo '{\"testResults\": ['; yes '0,' | head -c 100M", "over 5,000,000 entries"),
        (JEST, TO_JEST + "echo '{\"testResults\": ['; yes '{},' | head -c 8M; echo '{}]}'", "damaged"),
        (JEST, TO_JEST + "head -c 10M /dev/zero | tr '\\0' '['", "damaged"),
        (PYTEST, 'truncate -s 4G "$LOCALDOST_REPORT"', "larger than 256 MB"),
        (COMMAND, "tr '\\0' x < /dev/zero", "printed more than 64 MB"),
        (COMMAND, "yes", "printed more than 1,000,000 lines"),
    ],
    ids=["junit", "tags", "values", "bad values", "nesting", "lines", "one line", "short lines"],
)
def test_a_huge_report_or_output_makes_the_run_incomplete(repo, program, config, script, words):
    program("bwrap")
    repo.change({CONFIG: config, "run.sh": "exit 1"}, {"run.sh": script})
    code = f"""
        from tests.support.repos import Repo
        from tests.support.runner import run_tests
        run = run_tests(Repo({str(repo.path)!r}).between("main", "change"))
        print(run.model_dump_json(include={{"status", "missing"}}))
    """
    run = json.loads(run_capped(code))
    assert run["status"] == "incomplete"
    assert words in run["missing"][0]


def test_an_archive_that_unpacks_to_too_much_is_not_kept():
    code = """
        import io, zipfile
        from reviews.runner.masking import Masker
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open("a", "w") as member:
                member.writelines([bytes(2**20)] * 700)
        print(Masker(["blue-heron"]).in_file(file.getvalue()))
    """
    assert run_capped(code) == "None\n"


def test_repetitive_failure_messages_are_read_in_linear_time():
    code = r"""
        from reviews.runner.causes import is_same_failure
        from reviews.runner.frameworks import jest_report, vitest
        from reviews.runner.results import Case
        for piece in ("\n", " ", "\n ", "a", "1", "Snapshot ", "\x1b["):
            text = "\n FAIL " + piece * 300_000
            jest_report.ASSERTION.search(jest_report.summary_of(text))
            vitest.FAILED.findall(text)
            case = Case("a", "b", "failed", "error", text, detail=text)
            assert is_same_failure(case, case, case)
    """
    run_capped(code)


def test_a_draft_is_checked_quickly_however_it_nests():
    code = r"""
        from reviews.engine.drafts.safety import DraftPaths, objections
        for path, code in [
            ("tests/test_a.py", "def test_a():\n    assert a ==" + " " * 60_000 + "b"),
            ("tests/test_a.py", "def test_a():\n    " + "assert_a(" * 6000 + ")" * 6000),
            ("tests/a.test.js", "it('a', () => " * 3000 + "expect(a).toBe(1)" + ")" * 3000),
            ("tests/a.test.js", "expect(a)" + ".b()" * 15_000),
            ("tests/a.test.js", "a" * 50_000_000),
        ]:
            print(objections(path, code, DraftPaths([], [])))
    """
    plain, *refused = run_capped(code).splitlines()
    assert plain == "[]"
    assert ["nests" in line for line in refused] == [True, True, True, False]
    assert "larger than 64 KB" in refused[-1]


def test_a_workflow_of_endless_aliases_still_gives_a_proposal(repo):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    job = "jobs: {test: {services: {db: {image: *a12}}, steps: [{working-directory: *a12, run: pytest}]}}"
    repo.change(
        {".github/workflows/ci.yml": f"a0: &a0 x\n{levels}{job}", "test_a.py": "def test_a(): pass"}, {}
    )
    code = f"""
        from reviews.runner.propose import propose_config
        from tests.support.repos import Repo
        print(propose_config(Repo({str(repo.path)!r}).between("main", "change").head))
    """
    assert "framework: pytest" in run_capped(code)


@pytest.mark.parametrize(
    ("name", "content", "size"),
    [
        ("page.json", "{}", 2**32),
        ("page.json", json.dumps({"errors": [0] * 2_000_000}), None),
        ("page.json", "[" * 1_000_000, None),
        ("page.png", "", 2**32),
    ],
    ids=["report", "values", "nesting", "picture"],
)
def test_a_huge_page_report_stops_the_comparison(tmp_path, name, content, size):
    (tmp_path / "page.json").write_text("{}")
    with (tmp_path / name).open("w") as file:
        file.write(content)
        file.truncate(size)
    code = f"""
        from reviews.runner.page_report import Masker, Stopped, read_load
        try:
            read_load({str(tmp_path)!r}, {str(tmp_path / "page")!r}, Masker([]))
        except Stopped as stopped:
            print(stopped.detail)
    """
    assert "too large" in run_capped(code)
