"""Times `review --run-tests` beside pytest-testmon, `vitest --changed` and `jest --changedSince`.

Each application is a clean clone with one suite, and with its .venv or node_modules in place.
If a Django project's runner changes its settings, do the same for pytest in a conftest.py that git ignores.
Faults are planted in its working tree, and taken out again.
"""

import argparse
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import compress, islice
from pathlib import Path
from statistics import geometric_mean, mean, median
from typing import NamedTuple

from first_groups import Outcome, failing_in, outcome, record
from planting import Fault, faults, written

from reviews.engine.change import decode
from reviews.engine.schema import TestRun
from reviews.repos.ranges import open_change
from reviews.runner.results import without_colour
from reviews.runner.status import FIRST_GROUP_THROUGH

LOCALDOST = [
    str(Path(sys.executable).with_name("localdost")),
    "review",
    "--run-tests",
    "--no-pages",
    "--base",
    "HEAD",
]
TIMED_FAULTS = 5
MAX_SECONDS = 300
NO_NETWORK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
BARE = {
    "pytest": ".venv/bin/pytest",
    "django": ".venv/bin/python manage.py test",
    "vitest": "node_modules/.bin/vitest run",
    "jest": "node_modules/.bin/jest",
}


class Command(NamedTuple):
    words: list[str]
    marker: str = ""  # the clock stops when this is printed, or else at the end

    @property
    def bounded(self) -> list[str]:
        """Like ours, a peer's tests get no network."""
        return ["timeout", str(MAX_SECONDS), *NO_NETWORK * (self.words != LOCALDOST), *self.words]


class App:
    def __init__(self, repo: Path) -> None:
        self.repo, self.sound = repo, record(repo)
        suite, *others = self.sound.suites
        if others:
            sys.exit(f"{repo.name} has more than one suite.")
        if suite.outcome != "ran":
            sys.exit(f"{repo.name}: {suite.detail}")
        self.folder, _, self.tool = suite.name.rpartition("/")
        self.is_python = self.tool in ("pytest", "django")
        self.cwd = repo / self.folder
        self.maps = Path(os.environ["LOCALDOST_HOME"], "maps")
        # In the working tree, testmon's record would be part of the change.
        os.environ["TESTMON_DATAFILE"] = str(self.maps / repo.name / "testmon")
        (self.maps / repo.name).mkdir()
        self.bare = BARE.get(self.tool, "").split()
        # A test that fails on the sound code is no news for either side.
        self.failing = failing_in(self.sound)

    def peers(self, to_first_failure: bool) -> list[Command]:
        """The peer at each of its settings that may be the best."""
        if self.is_python:
            installed = {path.name for path in self.cwd.glob(".venv/lib/*/site-packages/*")}
            words = [BARE["pytest"], "--testmon", "-v", *["-n0"] * ("xdist" in installed)]
            words += ["--no-cov"] * ("pytest_cov" in installed)
            words += [f"--deselect={c.path}::{c.title.replace(' › ', '::')}" for c in self.failing]
            settings, marker = [words], r" (?:FAILED|ERROR)\b"
            if self.tool == "django":  # testmon needs pytest
                module = re.search(
                    r"DJANGO_SETTINGS_MODULE\W+([\w.]+)", (self.cwd / "manage.py").read_text()
                )[1]
                words += [f"--ds={module}", "-o", "python_files=test*.py", "--reuse-db"]
                settings.append([*words, "--no-migrations"])
        elif self.tool == "vitest":
            words = [*self.bare, "--changed", "--no-coverage", "--passWithNoTests"]
            settings, marker = [words, [*words, "--pool=threads"]], r"FAIL |\d+ failed"
        else:
            words = [*self.bare, "--changedSince=HEAD", "--coverage=false"]
            settings, marker = [words, [*words, "--runInBand"], [*words, "--maxWorkers=100%"]], "FAIL "
        return [Command(words, marker * to_first_failure) for words in settings]

    @contextmanager
    def warm(self) -> Iterator[None]:
        """Both sides start each run with the records of the sound code."""
        with tempfile.TemporaryDirectory() as kept:
            shutil.copytree(self.maps, kept, dirs_exist_ok=True)
            yield
            shutil.rmtree(self.maps)
            shutil.copytree(kept, self.maps)

    def seconds(self, command: Command) -> float:
        started, took = time.monotonic(), None
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
        with subprocess.Popen(command.bounded, cwd=self.cwd, start_new_session=True, **pipes) as process:
            for line in process.stdout:
                if not took and command.marker and re.search(command.marker, without_colour(decode(line))):
                    took = time.monotonic() - started
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGTERM)
        return took or time.monotonic() - started

    def passes(self, command: Command) -> bool:
        with self.warm():
            return not subprocess.run(command.bounded, cwd=self.cwd, capture_output=True).returncode

    def race(self, ours: Command, peers: Sequence[Command], rounds: int) -> tuple[float, float]:
        """Our median, and the peer's at its best setting."""
        commands = [ours, *peers]
        times: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds):
            for index in random.sample(range(len(commands)), len(commands)):
                with self.warm():
                    times[index].append(self.seconds(commands[index]))
        return median(times[0]), min(map(median, times[1:]))


def plant(app: App, seed: int) -> Iterator[tuple[Fault, Outcome]]:
    with open_change(str(app.repo), "HEAD", "HEAD") as change:
        drawn = list(faults(change.head, app.folder, app.is_python, seed))
    for fault in drawn:
        with written(app.repo / fault.path, fault.broken):
            found = outcome(app.repo, app.sound)
        word = "first group" if found.is_first else "MISSED" if found.is_caught else "no test fails"
        print(f"  {fault}: {word}, {found.share:.0%} of the suite's time", flush=True)
        if found.is_caught:
            yield fault, found


def time_faults(app: App, chosen: Sequence[Fault], rounds: int) -> Iterator[tuple[float, float]]:
    """For each fault, our time over the peer's: to the first failure, and for the sound edit."""
    if app.is_python:
        packages = ["pytest-testmon", *["pytest-django"] * (app.tool == "django")]
        subprocess.run([app.cwd / ".venv/bin/python", "-m", "pip", "install", "-qq", *packages], check=True)
    if app.seconds(app.peers(False)[0] if app.is_python else Command(app.bare)) >= MAX_SECONDS:
        sys.exit(f"{app.repo.name}: the peer's first run did not finish.")
    # A setting under which the sound code fails would seem to be quick.
    with written(app.repo / chosen[0].path, chosen[0].sound):
        works = [app.passes(command) for command in app.peers(False)]
    to_failure, to_the_end = (list(compress(app.peers(flag), works)) for flag in (True, False))
    if not to_the_end:
        sys.exit(f"{app.repo.name}: the peer fails on a sound edit.")
    known = "|".join(re.escape(str(case)) for case in app.failing) or "$^"
    for fault in chosen:
        with written(app.repo / fault.path, fault.broken):
            failure = app.race(Command(LOCALDOST, f"Failing: (?!{known})"), to_failure, rounds)
        with written(app.repo / fault.path, fault.sound):
            sound = app.race(Command(LOCALDOST, FIRST_GROUP_THROUGH), to_the_end, rounds)
        print(f"  {fault}: first failure {_beside(*failure)}; sound edit {_beside(*sound)}", flush=True)
        yield failure[0] / failure[1], sound[0] / sound[1]


def time_verdict(app: App, chosen: Sequence[Fault], rounds: int) -> None:
    """The peers never run every test, so this is against the bare tool."""
    pairs = []
    for fault in chosen[:rounds]:
        with written(app.repo / fault.path, fault.sound):
            pairs.append(app.race(Command(LOCALDOST), [Command(app.bare)], 1))
    print(f"  A sound edit's verdict: {'; '.join(_beside(*pair) for pair in pairs)}", flush=True)


def time_recording(app: App, rounds: int) -> None:
    """The whole command against the bare tool. With an unknown file, it records again, in one shard."""
    unread = app.repo / "unread.bench"
    try:
        unread.write_text("\n")
        times = app.race(Command(LOCALDOST), [Command(app.bare)], rounds)
    finally:
        unread.unlink()
    print(f"  The whole suite, recorded and bare: {_beside(*times)}", flush=True)


def _beside(ours: float, theirs: float) -> str:
    return f"{ours:.2f} s against {theirs:.2f} s ({ours / theirs:.2f})"


def _summary(outcomes: Sequence[Outcome]) -> str:
    shares = [each.share for each in outcomes]
    first = sum(each.is_first for each in outcomes)
    share = f"median {median(shares):.1%}, mean {mean(shares):.1%}"
    return f"{first} of {len(outcomes)} in the first group; its share of the time: {share}"


def _describe(run: TestRun) -> str:
    return f"{sum(case.result == 'passed' for case in run.cases)} of {len(run.cases)} tests pass"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", type=Path)
    parser.add_argument("--faults", type=int, default=50, help="for each application, that a test catches")
    parser.add_argument("--rounds", type=int, default=3, help="0 times nothing")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    outcomes: list[Outcome] = []
    ratios: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"LOCALDOST_HOME": home, "LOCALDOST_LLM": "rules", "PYTHONUNBUFFERED": "1"}
        os.environ["CI"] = "true"
        for repo in arguments.apps:
            app = App(repo.resolve())
            print(f"{repo.name}, with {app.tool}: {_describe(app.sound)}", flush=True)
            planted = plant(app, arguments.seed)
            caught = list(islice(planted, arguments.faults))
            outcomes += [found for _, found in caught]
            print(f"  {_summary([found for _, found in caught])}", flush=True)
            if arguments.rounds and app.bare:  # other tools have no peer
                with_twins = (fault for source in (caught, planted) for fault, _ in source if fault.sound)
                chosen = list(islice(with_twins, TIMED_FAULTS))
                timed = time_faults(app, chosen, arguments.rounds)
                ratios.setdefault("Python" if app.is_python else "JavaScript", []).extend(timed)
                time_verdict(app, chosen, arguments.rounds)
                time_recording(app, arguments.rounds)
    print(f"All faults: {_summary(outcomes)}")
    for language, pairs in ratios.items():
        failure, sound = map(geometric_mean, zip(*pairs, strict=True))
        print(f"{language}, of the peer's time: first failure {failure:.2f}, sound edit {sound:.2f}")


if __name__ == "__main__":
    main()
