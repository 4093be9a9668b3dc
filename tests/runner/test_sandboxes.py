import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from reviews.engine.config.file import load_config
from reviews.engine.errors import InputError
from reviews.pipeline.run_tests import RunOptions, Target
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext
from reviews.runner.detect import SuiteFinder
from reviews.runner.prepared import PreparedSuite
from tests.support.runner import CONFIG, logs, run_tests, verdicts

SHELL_SUITE = {
    CONFIG: "suites: [{name: a, command: cp passed.xml report.xml, junit: report.xml, image: 'golang:1'}]",
    "passed.xml": "<testsuite><testcase name='ok'/></testsuite>",
}
# Stands in for the client: it records its arguments and starts the agent where it is.
CONTAINER_CLIENT = """#!{python}
import json, os, sys
arguments = sys.argv[1:]
if arguments[0] == "run":
    json.dump(arguments, open({record!r}, "w"))
    os.execve(sys.executable, [sys.executable, *arguments[arguments.index("-I"):]], dict(PATH=os.defpath))
"""
SERVICES = """
suites:
  - name: a
    services:
      - {name: PostgreSQL, database: shop, user: owner}
      - redis
      - mail
      - {name: marker, command: touch up && sleep 600, ready: test -f up}
    prepare: psql -c "create table orders (id int)"
"""
USES_SERVICES = """
    import glob, os, smtplib, socket, subprocess

    def test_services():
        subprocess.run(["psql", os.environ["DATABASE_URL"], "-c", "select * from orders"], check=True)
        redis = socket.create_connection(("127.0.0.1", os.environ["REDIS_PORT"]))
        subprocess.run(["psql", "-U", "postgres", "-c", "select 1"], check=True)
        redis.sendall(b"*2\\r\\n$4\\r\\nAUTH\\r\\n$3\\r\\nany\\r\\n")
        assert redis.recv(5) == b"+OK\\r\\n"
        redis.sendall(b"PING\\r\\n")
        assert redis.recv(5) == b"+PONG"
        with smtplib.SMTP(os.environ["SMTP_HOST"], os.environ["SMTP_PORT"]) as mail:
            mail.sendmail("a@localhost", "b@localhost", "Hello")
        assert [open(f).read() for f in glob.glob(os.environ["MAIL_FOLDER"] + "/*")] == ["Hello\\n"]
        assert os.path.exists("up") and not os.path.exists("broken")
"""


@pytest.fixture
def bare_path(tmp_path, monkeypatch, program):
    """A PATH with no sandbox on it."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "cp"):
        (folder / name).symlink_to(program(name))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def test_with_no_sandbox_nothing_runs_and_the_fix_is_named(repo, bare_path):
    run = run_tests(repo.change(SHELL_SUITE, {}), sandbox="auto")
    assert (run.status, run.suites[0].outcome, run.cases) == ("incomplete", "not_run", [])
    assert "Run `" in run.missing[0]


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_a_container_is_used_where_bubblewrap_fails(repo, bare_path, tmp_path, engine):
    record = tmp_path / "arguments.json"
    client = CONTAINER_CLIENT.format(python=sys.executable, record=str(record))
    for name, text in {"bwrap": "#!/bin/sh\nexit 1", engine: client}.items():
        (bare_path / name).write_text(text)
        (bare_path / name).chmod(0o755)
    run = run_tests(repo.change(SHELL_SUITE, {}), sandbox="auto", variables={"TOKEN": "planted"})
    assert (run.sandbox, verdicts(run)) == (engine, {"ok": "passed"})
    line = " ".join(json.loads(record.read_text()))
    for flag in (
        "--rm",
        "--network none",
        "--cap-drop ALL",
        "--read-only",
        "--memory",
        "--pids-limit",
        "golang:1",
    ):
        assert flag in line
    assert "planted" not in line
    assert str(repo.path) not in line


@pytest.mark.slow
def test_the_sandbox_works_for_a_user_who_is_not_root(repo, bwrap, program):
    repo.change(SHELL_SUITE, {})
    code = (
        "import os, sys; from tests.support.repos import Repo; from tests.support.runner import *; "
        "print(os.getuid() > 0, verdicts(run_tests(Repo(sys.argv[1]).between('main', 'change'))))"
    )
    as_user = [program("unshare"), "--map-user=1000", "--map-group=1000"] if os.getuid() == 0 else []
    command = [*as_user, sys.executable, "-c", code, repo.path]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2]) == b"True {'ok': 'passed'}\n"


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "trusted"])
def test_services_start_fresh_for_each_side(repo, bwrap, program, sandbox):
    program("psql"), program("redis-server")
    change = repo.change({CONFIG: SERVICES, "test_a.py": USES_SERVICES}, {"broken": "yes"})
    run = run_tests(change, "test_a.py", sandbox=sandbox)
    assert verdicts(run) == {"test_services": "change"}, logs(run)


def test_a_service_that_dies_is_could_not_run(repo, bwrap):
    config = SHELL_SUITE[CONFIG].replace(
        "name: a", "name: a, services: [{name: db, command: exit 3, port: 9}]"
    )
    run = run_tests(repo.change(SHELL_SUITE | {CONFIG: config}, {}))
    assert (run.suites[0].outcome, run.cases) == ("could_not_run", [])
    assert "db ended before it was ready" in run.suites[0].detail


@pytest.mark.slow
def test_a_prepared_checkout_runs_written_files_again_and_again(repo, bwrap, tmp_path):
    (repo.path / "out").symlink_to(tmp_path)
    change = repo.change({"rate.py": "RATE = 1\n"}, {})
    suite = SuiteFinder(change.head, load_config(change).suites).assign(["test_new.py"])["test_new.py"]
    with PreparedSuite(RunContext(change, git_of(change), RunOptions("bubblewrap")), suite, "base") as base:
        base.write({"test_new.py": "from rate import RATE\ndef test_rate():\n    assert RATE == 1\n"})
        failures = []
        for source in ("RATE = 1\n", "RATE = 2\n", "RATS = 1\n"):
            base.write({"rate.py": source})
            failures += [case.failure for case in base.run([Target("test_new.py")]).cases]
        assert failures == [None, "assertion", "setup"]
        for path in ("../escape", "out/escape"):
            with pytest.raises(InputError):
                base.write({path: "x"})
