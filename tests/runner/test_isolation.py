import os
import signal
import subprocess
import sys
import tempfile
import threading
import uuid
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

from reviews.engine.limits import MB
from reviews.repos.scratch import PREFIX, scratch_folder, sweep_scratch
from reviews.runner.options import Limits
from tests.support.runner import CONFIG, logs, processes_with, run_tests, verdicts

pytestmark = pytest.mark.usefixtures("bwrap")

PASS = "echo '<testsuite><testcase name=\"ok\"/></testsuite>' > report.xml"
TRESPASS = """
    import os, socket, subprocess, sys, urllib.request

    def attempt(action):
        try:
            print("GOT", action())
        except OSError as error:
            print("REFUSED", type(error).__name__)

    for path in {secrets}:
        attempt(lambda: open(path).read())
    print(os.environ)
    os.system("echo x > {outside}")  # at most, this lands in the sandbox's own /tmp
    attempt(lambda: socket.create_connection(("127.0.0.1", {port}), 5))
    attempt(lambda: urllib.request.urlopen("http://127.0.0.1:{port}/proxied", timeout=5).status)
    subprocess.Popen(["sh", "-c", "sleep 600; : {marker}"], start_new_session=True)
    print("TRIED EVERYTHING")
"""


def suite(repo, script, extra=""):
    config = f"suites:\n- name: shell\n  command: sh run.sh\n  junit: report.xml\n  {extra}\n"
    return repo.change({CONFIG: config, "run.sh": dedent(script)}, {"a": "a"})


@pytest.mark.parametrize("stage", ["test", "setup", pytest.param("npm", marks=pytest.mark.slow)])
def test_the_changes_code_gets_nothing(repo, home, tmp_path, monkeypatch, start_server, program, stage):
    server, marker, outside = start_server(), uuid.uuid4().hex, tmp_path / "outside"
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PLANTED", "planted-value")
    secrets = [home / "secret", tmp_path / "user" / ".netrc", repo.path / ".git" / "secret"]
    for secret in secrets:
        secret.parent.mkdir(exist_ok=True)
        secret.write_text("planted-value")
    script = TRESPASS.format(
        secrets=[*map(str, secrets)], outside=str(outside), port=server.server_port, marker=marker
    )
    repo.write({"trespass.py": script})
    if stage == "npm":
        program("npm")
        repo.write({"package.json": '{"scripts": {"preinstall": "$LOCALDOST_PYTHON trespass.py"}}'})
    extra = {"setup": "setup: $LOCALDOST_PYTHON trespass.py", "npm": "prepare: node -v", "test": ""}[stage]
    change = suite(repo, "$LOCALDOST_PYTHON trespass.py\n" * (stage == "test") + PASS, extra)

    run = run_tests(change)

    assert "TRIED EVERYTHING" in logs(run)
    assert "planted-value" not in logs(run)
    assert "GOT" not in logs(run)
    assert not outside.exists()
    assert server.seen == []
    assert processes_with(marker) == []


def test_a_build_reaches_the_allowed_host_alone(repo, start_server):
    allowed, other = start_server(), start_server()
    repo.write({"get.py": "import sys, urllib.request as r; print(len(r.urlopen(sys.argv[1]).read()))"})
    steps = f"build: [$LOCALDOST_PYTHON get.py {allowed.url}/a, $LOCALDOST_PYTHON get.py {other.url}/b]"
    run = run_tests(suite(repo, PASS, steps), allowed_hosts=(allowed.address,))
    assert (set(allowed.seen), other.seen) == ({"/a"}, [])
    assert "500000" in logs(run)
    assert run.suites[0].outcome == "could_not_run"
    assert other.address in run.suites[0].detail


def test_tests_reach_the_network_only_when_granted(repo, start_server):
    server = start_server()
    change = suite(
        repo, f"$LOCALDOST_PYTHON -c \"import urllib.request as r; r.urlopen('{server.url}/x')\"\n{PASS}"
    )
    run_tests(change, allowed_hosts=(server.address,))
    assert server.seen == []
    run_tests(change, network=True)
    assert server.seen == ["/x"]


def test_variables_reach_only_tests_and_are_masked(repo):
    script = """
        echo "test sees $PLANTED $(printf %s "$PLANTED" | base64) $DERIVED"
        case="<testcase name='t $PLANTED'><failure>$PLANTED</failure></testcase>"
        echo "<testsuite>$case</testsuite>" > report.xml
    """
    extra = """setup: echo "setup sees [$PLANTED]"\n  build: echo "build sees [$PLANTED]"\n"""
    extra += '  env: {DERIVED: "x-${PLANTED}"}'
    lines = []
    run = run_tests(suite(repo, script, extra), variables={"PLANTED": "blue-heron"}, on_line=lines.append)
    assert {"setup sees []", "build sees []", "test sees [redacted] [redacted]== x-[redacted]"} <= set(lines)
    assert "blue-heron" not in run.model_dump_json() + "".join(lines)


@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_a_hang_times_out_and_leaves_no_descendant(repo, sandbox):
    marker = uuid.uuid4().hex
    change = suite(repo, f"(setsid sh -c 'sleep 600; : {marker}' &); echo started; sleep 600", "timeout: 1")
    run = run_tests(change, sandbox=sandbox)
    assert (run.status, run.suites[0].outcome) == ("incomplete", "timed_out")
    assert processes_with(marker) == []


@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_a_cancel_ends_everything(repo, sandbox):
    marker, cancel = uuid.uuid4().hex, threading.Event()
    change = suite(repo, f"setsid sh -c 'echo started; sleep 600; : {marker}'")
    run = run_tests(
        change, sandbox=sandbox, cancel=cancel, on_line=lambda line: line == "started" and cancel.set()
    )
    assert (run.status, run.suites[0].outcome) == ("incomplete", "cancelled")
    assert processes_with(marker) == []


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_a_killed_worker_leaves_no_process(repo, sandbox, tmp_path):
    marker = uuid.uuid4().hex
    suite(repo, f"setsid sh -c 'echo started; sleep 600; : {marker}'")
    code = f"""
        from tests.support.repos import Repo
        from tests.support.runner import run_tests
        run_tests(Repo({str(repo.path)!r}).between("main", "change"), sandbox={sandbox!r}, on_line=print)
    """
    with subprocess.Popen(
        [sys.executable, "-uc", dedent(code)],
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as worker:
        assert "started\n" in worker.stdout
        left = processes_with(marker)
        worker.send_signal(signal.SIGKILL)
    assert left
    psutil.wait_procs(left, timeout=30)
    assert processes_with(marker) == []


@pytest.fixture
def stop_review(repo, tmp_path):
    """Signals the command while its test runs, and returns its status and its temporary folder."""

    def stop(number):
        marker, scratch = uuid.uuid4().hex, tmp_path / "scratch"
        suite(repo, f"echo started; sh -c 'sleep 600; : {marker}'")
        (repo.path / "uncommitted.sh").write_text("true")
        scratch.mkdir()
        with subprocess.Popen(
            [Path(sys.executable).with_name("localdost"), "review", "--run-tests", "--base", "main"],
            cwd=repo.path,
            env=os.environ | {"TMPDIR": str(scratch)},
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as review:
            assert any("started" in line for line in review.stderr)
            review.send_signal(number)
            review.stderr.read()
        assert psutil.wait_procs(processes_with(marker), timeout=30)[1] == []
        return review.returncode, scratch

    return stop


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_command_leaves_nothing_and_reports_no_broken_test(stop_review, number):
    status, scratch = stop_review(number)
    assert (status, list(scratch.iterdir())) == (128 + number, [])


@pytest.mark.slow
def test_a_killed_command_leaves_no_folder(stop_review):
    _, scratch = stop_review(signal.SIGKILL)
    psutil.wait_procs(processes_with(str(scratch)), timeout=30)
    assert list(scratch.iterdir()) == []


def test_folders_that_nobody_holds_are_swept(tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    (scratch / f"{PREFIX}left" / "checkout").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with scratch_folder() as in_use:
        for folder in scratch.iterdir():
            os.utime(folder, (0, 0))
        sweep_scratch()
        assert list(scratch.iterdir()) == [Path(in_use)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "limits", "words"),
    [
        ("yes " + "y" * 200, Limits(output_bytes=MB), "printed more than 1 MB"),
        (
            'for n in $(seq 600); do head -c 1M /dev/urandom > "$HOME/$n"; sleep 0.05; done',
            Limits(disk_bytes=10 * MB),
            "over 10 MB of disk",
        ),
        ("for n in $(seq 40); do sleep 600 & done; wait", Limits(processes=20), "over 20 processes"),
        (
            "$LOCALDOST_PYTHON -c \"import time; x = b'x' * 200_000_000; time.sleep(600)\"",
            Limits(memory_bytes=100 * MB),
            "over 100 MB of memory",
        ),
    ],
    ids=["output", "disk", "processes", "memory"],
)
def test_limits_stop_a_run(repo, script, limits, words):
    run = run_tests(suite(repo, script), limits=limits)
    assert words in run.suites[0].detail
    assert len(run.suites[0].log) < MB


@pytest.mark.parametrize("making", ["ln -s {secret} report.xml", "mkfifo report.xml"])
def test_a_report_must_be_a_plain_file(repo, tmp_path, making):
    secret = tmp_path / "secret.xml"
    secret.write_text("<testsuite><testcase name='planted'/></testsuite>")
    run = run_tests(suite(repo, making.format(secret=secret)))
    assert (run.suites[0].outcome, run.cases) == ("could_not_run", [])


def test_attachments_are_kept_without_following_links(repo, tmp_path):
    (tmp_path / "secret.txt").write_text("planted")
    names = ("page.html", "link.txt", "up/secret.txt", f"{tmp_path}/secret.txt")
    attachments = "".join(f"[[ATTACHMENT|{name}]]" for name in names)
    case = f"<testcase name='t'><failure>no</failure><system-out>{attachments}</system-out></testcase>"
    script = f"""
        echo page > page.html; ln -sf {tmp_path}/secret.txt link.txt; ln -sfn {tmp_path} up
        echo "<testsuite>{case}</testsuite>" > report.xml
    """
    run = run_tests(suite(repo, script), artifact_folder=str(tmp_path / "kept"))
    assert [(file.suffix, file.read_text()) for file in (tmp_path / "kept").iterdir()] == [(".bin", "page\n")]
    assert len(run.cases[0].artifacts) == 1


def test_a_committed_report_proves_nothing(repo):
    repo.write({"report.xml": "<testsuite><testcase name='stale'/></testsuite>"})
    run = run_tests(suite(repo, "true"))
    assert (run.status, verdicts(run)) == ("incomplete", {})


def test_reports_are_found_at_any_depth_but_not_through_links(repo):
    script = """
        for folder in . api shop/cart; do
          mkdir -p $folder/reports
          echo "<testsuite><testcase name='in $folder'/></testsuite>" > $folder/reports/junit.xml
        done
        ln -s .. api/up; ln -s .. shop/up
    """
    config = "suites:\n- name: shell\n  command: sh run.sh\n  junit: '**/reports/*.xml'\n"
    run = run_tests(repo.change({CONFIG: config, "run.sh": dedent(script)}, {"a": "a"}))
    assert verdicts(run) == dict.fromkeys(("in .", "in api", "in shop/cart"), "passed")
