"""The line that says why tests cannot run."""

import random
import subprocess
import sys

import pytest

from reviews.runner.advice import diagnose
from reviews.runner.diagnosis import MAX_LINE, error_line
from reviews.runner.project.variables import NOT_COPIED
from tests.support.runner import CONFIG, logs, run_tests, verdicts

TEST = {"test_a.py": "import shop\ndef test_a(): assert shop.PRICE == 1\n", "shop.py": "PRICE = 1\n"}
WORKFLOW = "jobs: {test: {steps: [{run: python build.py}, {run: pytest}]}}"
DETECTED = TEST | {".github/workflows/ci.yml": WORKFLOW, "pytest.ini": "[pytest]\n"}


@pytest.mark.parametrize(
    ("code", "error", "setting"),
    [
        ("import absent", "No module named 'absent'", "`requirements`"),
        ("import os; os.environ['SHOP_KEY']", "KeyError: 'SHOP_KEY'", "Set `SHOP_KEY`"),
        ("open('dist/absent.json')", "dist/absent.json", "`build`"),
        ("raise ConnectionRefusedError('port 5432')", "port 5432", "Add `postgres`"),
        ("import os; os.system('absent-tool')", "absent-tool", "Declare `absent-tool`"),
    ],
)
def test_an_error_comes_with_its_setting_and_a_private_one_without_its_words(code, error, setting):
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False).stderr
    said = diagnose(output).said
    assert error in said
    assert setting in said
    private = diagnose(output, is_private=True)
    assert error in private.error
    assert not any(word in private.said for word in ("absent", "SHOP_KEY", "5432"))


def test_an_unknown_error_gets_no_guess():
    assert diagnose("starting\nValueError: odd\n").said == ": ValueError: odd."


def test_a_package_that_was_left_out_is_named():
    output = "ModuleNotFoundError: No module named 'ldap'"
    assert "lber.h" in diagnose(output, left_out_packages={"python-ldap": "no lber.h"}).said


def test_any_output_gives_one_short_plain_line():
    chance = random.Random(1)
    pieces = ["\x1b[31m", "\r\n", "\x07", "Error: ", "x" * 300, " ", "npm error ", "\u2028"]
    for _ in range(200):
        line = error_line("".join(chance.choices(pieces, k=20)))
        assert len(line) <= MAX_LINE
        assert line.isprintable()


def test_a_download_that_fails_names_its_host_and_keeps_its_cause():
    address = "https://engines.example/" + "all/" * 60
    said = diagnose(f"Error: request to {address} failed, reason: getaddrinfo EAI_AGAIN").said
    assert "EAI_AGAIN" in said
    assert "`engines.example` as it installs, allow that host" in said


def test_a_warning_that_pytest_raised_is_the_error(tmp_path):
    (tmp_path / "conftest.py").write_text("import warnings\nwarnings.warn('old_api is going')\n")
    command = [sys.executable, "-m", "pytest", "-W", "error"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert error_line(done.stdout + done.stderr) == "UserWarning: old_api is going"


@pytest.mark.slow
@pytest.mark.usefixtures("bwrap")
class TestSteps:
    def test_a_declared_step_stops_the_suite_and_says_why(self, repo):
        config = "suites: [{name: a, framework: pytest, prepare: [python -c 'import absent']}]"
        run = run_tests(repo.change(TEST | {CONFIG: config}, {"shop.py": "PRICE = 2\n"}), "test_a.py")
        assert run.status == "incomplete"
        assert "`python -c 'import absent'` failed: ModuleNotFoundError" in run.suites[0].detail

    def test_the_words_of_a_step_that_had_variables_are_not_published(self, repo):
        config = "suites: [{name: a, framework: pytest, prepare: [python seed.py]}]"
        files = TEST | {CONFIG: config, "seed.py": "import os\n__import__(os.environ['KEY'][::-1])\n"}
        run = run_tests(
            repo.change(files, {"shop.py": "PRICE = 2\n"}), "test_a.py", variables={"KEY": "secret"}
        )
        assert "a module is missing" in run.suites[0].detail
        assert "terces" in run.suites[0].error
        assert "terces" not in str([run.suites[0].detail, run.missing, run.notes])

    def test_a_detected_step_that_fails_on_the_base_too_is_skipped(self, repo):
        files = DETECTED | {"build.py": "import absent\n"}
        run = run_tests(repo.change(files, {"shop.py": "PRICE = 2\n"}), "test_a.py")
        assert verdicts(run) == {"test_a": "change"}, logs(run)
        assert run.suites[0].skipped_steps == ["python build.py"]
        assert any("No module named 'absent'" in note for note in run.notes)

    def test_a_detected_step_that_the_change_breaks_is_not(self, repo):
        run = run_tests(
            repo.change(DETECTED | {"build.py": ""}, {"build.py": "import absent\n"}), "test_a.py"
        )
        assert [case.cause for case in run.cases] == ["change"], logs(run)
        assert not run.suites[0].skipped_steps


@pytest.mark.parametrize(
    "output",
    [
        "E   ValidationError: 1 validation error for Settings\nE   API_KEY\nE     Field required",
        "ValidationError: 2 validation errors for Settings\nAPI_KEY\n  Field required [type=missing]",
        "decouple.UndefinedValueError: API_KEY not found. Declare it as envvar or define a default value.",
        "RuntimeError: Please set API_KEY",
        "Error: Missing required env: API_KEY",
        "Error: API_KEY is not defined in the environment",
        "./seed.sh: line 3: API_KEY: parameter null or not set",
    ],
)
def test_a_missing_variable_is_known_in_the_usual_words(output):
    assert "Set `API_KEY`" in diagnose(output).said
    assert "API_KEY" not in diagnose(output, is_private=True).said


def test_a_withheld_variable_is_not_blamed_for_a_missing_module():
    causes = [f"{NOT_COPIED}: TOKEN."]
    assert "TOKEN" not in diagnose("ModuleNotFoundError: No module named 'a'", likely_causes=causes).said
    assert "TOKEN" in diagnose("ValueError: odd", likely_causes=causes).said
