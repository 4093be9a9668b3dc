"""Backlogs, logs and settings far past any sane size, each under a cap on memory and time."""

import subprocess
import sys

import pytest

from tests.support.oversize import capped

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux"),
]
START = """
from localdost.server.startup import prepare_database
prepare_database()
import pytest
from reviews.engine.errors import InputError
from reviews.models import *
from reviews.jobs.monitor import Monitor
from reviews.jobs.scheduling import claim_next
from reviews.features.tests.setup import *
from watches.models import Watch

def run_of(name):
    watch = Watch.objects.create(name=name, location=name)
    return Run.objects.create(watch=watch, subject=watch.subjects.create(), state="done")
"""
CASES = {
    "a backlog": """
busy, quiet = run_of("busy"), run_of("quiet")
TestJob.objects.bulk_create(TestJob(run=busy) for _ in range(20_000))
TestJob.objects.create(run=quiet)
assert [claim_next("tests")[1].run for _ in range(3)] == [busy, quiet, busy]
""",
    "a log": """
TestJob.objects.create(run=run_of("one"))
monitor = Monitor(claim_next("tests")[1])
for number in range(200_000):
    monitor.log(f"line {number}")
monitor.log("word " * 1_000_000 + "end")
monitor.confirm()
log = TestJob.objects.get().log
assert len(log) <= 32_000 and log.endswith("end")
""",
    "test settings": """
for text in ("A='" + "x' " * 1_000_000 + "x", "A" * 10**6, "#\\n" * 1_000_000 + "?", "A" + " " * 3_000_000):
    with pytest.raises(InputError, match="Line"):
        parse_variables(text)
with pytest.raises(InputError, match="over 64,000"):
    change_variables(Watch(), parse_variables("".join(f"A{n}=1\\n" for n in range(300_000))))
with pytest.raises(InputError, match="not a host"):
    parse_hosts("a." * 2_000_000)
""",
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_handled_or_refused(case):
    command = [sys.executable, "-c", START + CASES[case]]
    done = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
