"""How localdost's own CPU time and memory grow with the number of tests and the size of their output.

A shell script stands in for the test tool. One test in ten fails on the head, so it is retried and traced.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from reviews.engine.config.file import load_config
from reviews.engine.limits import MB
from reviews.pipeline.run_tests import RunOptions, TestRunner
from reviews.repos.ranges import open_change
from reviews.runner.options import Limits

SUITES = {
    "junit": {"command": "cp report out.xml; cat output; test ! -e broken", "junit": "out.xml"},
    "pytest": {"framework": "pytest", "command": 'cp report "$LOCALDOST_REPORT"; test ! -e broken; exit; :'},
}
SIZES = [(tool, cases, 0) for tool in SUITES for cases in (5_000, 50_000)] + [
    ("junit", 1, 20),
    ("junit", 1, 200),
]


def report(tool: str, cases: int, is_broken: bool) -> str:
    lines = []
    for number in range(cases):
        fails, message = is_broken and number % 10 == 9, f"assert {number} == 0" + " in a frame" * 50
        if tool == "junit":
            failure = f'<failure message="{message}"/>' * fails
            lines.append(f'<testcase classname="test_a" name="test_{number}">{failure}</testcase>')
        else:
            test = {"file": "test_a.py", "names": [f"test_{number}"], "result": "not_run"}
            result = (
                {"result": "failed", "assertion": True, "summary": message} if fails else {"result": "passed"}
            )
            lines += [json.dumps(test), json.dumps(test | result)]
    text = "\n".join(lines) + "\n"
    return f"<testsuite>{text}</testsuite>" if tool == "junit" else text


def make_repository(folder: Path, tool: str, cases: int, megabytes: int) -> None:
    suite = {"name": "a", **SUITES[tool]}
    suite["command"] = suite["command"].replace("cat output", f"yes {'word' * 63} | head -c {megabytes}M")
    (folder / ".localdost").mkdir()
    (folder / ".localdost/review.yml").write_text(json.dumps({"suites": [suite]}))
    (folder / "test_a.py").write_text("def test_a(): pass\n")
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    subprocess.run([*git, "init", "-qb", "main"], cwd=folder, check=True)
    for is_broken in (False, True):
        (folder / "report").write_text(report(tool, cases, is_broken))
        (folder / ("broken" if is_broken and cases > 1 else f"side-{is_broken}")).touch()
        for arguments in (["add", "-A"], ["commit", "-qm", "A side"]):
            subprocess.run([*git, *arguments], cwd=folder, check=True)


def measure(folder: str) -> None:
    options = RunOptions(variables={"KEY": "a-test-variable"}, limits=Limits(output_bytes=256 * MB))
    before = resource.getrusage(resource.RUSAGE_SELF)
    with (
        open_change(folder, "HEAD~", "HEAD") as change,
        TestRunner(change, load_config(change), options) as runner,
    ):
        run = runner.run_everything()
    after = resource.getrusage(resource.RUSAGE_SELF)
    assert run.status == "complete", run.missing
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    traced = sum(case.cause == "change" for case in run.cases)
    print(f"{seconds:.2f} s of CPU, {after.ru_maxrss // 1024} MB at most, {traced:,} failures traced")


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(measure(sys.argv[1]))
    for tool, cases, megabytes in SIZES:
        with tempfile.TemporaryDirectory() as project:
            make_repository(Path(project), tool, cases, megabytes)
            print(f"{tool}, {cases:,} cases, {megabytes} MB of output: ", end="", flush=True)
            subprocess.run([sys.executable, __file__, project], check=True)
