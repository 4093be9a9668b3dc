"""Times localdost against its peers on one commit of a repository: whole processes, interleaved."""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from peers import lay_out, node_tool, python_tool

from reviews.engine.change import Change
from reviews.engine.languages.javascript import JavaScript
from reviews.engine.languages.javascript.configs import read_json_config
from reviews.engine.languages.javascript.projects import Projects
from reviews.engine.paths import name_of
from reviews.repos.ranges import open_change

LOCALDOST = str(Path(sys.executable).with_name("localdost"))
# A child starts with its parent's peak memory on record, so a small process starts each one.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, status)
"""
COMMANDS = {"affected": [], "review": ["--backend", "rules", "--format", "json"]}
RATIOS = (
    ("affected, warm", "fastest peer", 2),
    ("affected, warm", "jest, warm", 6),
    ("affected, cold", "jest, cold", 2),
    ("affected, cold", "fastest peer", None),
    ("review, warm", "jest, warm", 1),
)


class Contender(NamedTuple):
    command: list[str]
    prepare: Callable[[], object] = lambda: None


class Timing(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def run(contender: Contender, work: Path) -> Timing:
    contender.prepare()
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    variables["LOCALDOST_HOME"] = str(work / "home")
    command = [sys.executable, "-S", "-c", LAUNCHER, *contender.command]
    done = subprocess.run(command, cwd=work / "tree", env=variables, capture_output=True, text=True)
    wall, cpu, peak, status = map(float, done.stdout.split())
    if status:
        sys.exit(f"{' '.join(contender.command[:3])} failed: {done.stderr[-500:]}")
    return Timing(wall * 1000, cpu * 1000, peak / (1024**2 if sys.platform == "darwin" else 1024))


def restore(saved: Path | None, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if saved:
        shutil.copytree(saved, folder)


def ours(repo: str, head: str, work: Path) -> dict[str, Contender]:
    """Warm means that the same command last ran on the commit before; again, on this one."""
    home, contenders = work / "home", {}
    for name, extra in COMMANDS.items():
        command = [LOCALDOST, name, "--repo", repo, *extra]
        earlier = [*command, "--base", f"{head}~2", "--head", f"{head}~1"]
        run(Contender(earlier, lambda: restore(None, home)), work)
        saved = Path(shutil.copytree(home, work / f"{name}-home"))
        command += ["--base", f"{head}~1", "--head", head]
        contenders[f"{name}, warm"] = Contender(command, lambda saved=saved: restore(saved, home))
        run(contenders[f"{name}, warm"], work)
        known = Path(shutil.copytree(home, work / f"{name}-known"))
        contenders[f"{name}, again"] = Contender(command, lambda known=known: restore(known, home))
        contenders[f"{name}, cold"] = Contender(command, lambda: restore(None, home))
    return contenders


def script_peers(change: Change, changed: list[str], work: Path) -> dict[str, Contender]:
    tree, cache = work / "tree", work / "jest-cache"
    config = {"rootDir": str(tree), "transform": {}, "watchman": False, "cacheDirectory": str(cache)}
    config["moduleNameMapper"] = aliases_for_jest(change)
    jest = [node_tool("jest"), "--config", json.dumps(config), "--listTests", "--findRelatedTests", *changed]
    run(Contender(jest), work)
    saved = Path(shutil.copytree(cache, work / "jest-saved"))
    rev_dep = [node_tool("rev-dep"), "resolve", "--file", changed[0], "--compact-summary"]
    return {
        "rev-dep": Contender([*rev_dep, "--follow-monorepo-packages"]),
        "jest, warm": Contender(jest, lambda: restore(saved, cache)),
        "jest, cold": Contender(jest, lambda: restore(None, cache)),
    }


def aliases_for_jest(change: Change) -> dict[str, list[str]]:
    paths = [path for path in change.head.files if name_of(path) in ("tsconfig.json", "package.json")]
    configs = {path: read_json_config(text) for path, text in change.head.texts(paths).items()}
    projects = Projects(configs, lambda path: read_json_config(change.head.text(path) or ""))
    mapper: dict[str, list[str]] = {}
    for path in paths:
        for pattern, targets in projects.options(path).paths.items():
            key = "^" + "(.*)".join(map(re.escape, pattern.split("*"))) + "$"
            mapper.setdefault(key, []).extend(f"<rootDir>/{target.replace('*', '$1')}" for target in targets)
    return mapper


def report(timings: dict[str, list[Timing]]) -> None:
    median = {
        name: Timing(*map(statistics.median, zip(*runs, strict=True))) for name, runs in timings.items()
    }
    print(f"\n{'':18}{'wall ms':>9}{'CPU ms':>9}{'peak MB':>9}")
    for name, timing in median.items():
        print(f"{name:18}{timing.wall:9.0f}{timing.cpu:9.0f}{timing.megabytes:9.0f}")
    median["fastest peer"] = median.get("rev-dep") or median["ruff"]
    print()
    for name, peer, target in RATIOS:
        if peer in median:
            wall, cpu = median[peer].wall / median[name].wall, median[peer].cpu / median[name].cpu
            goal = f"; target {target}x" if target else ""
            print(f"{name} is {wall:.2f}x as fast as {peer} (by CPU time {cpu:.2f}x{goal})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=os.path.abspath, help="a git repository; it is only read")
    parser.add_argument("--head", default="HEAD", help="a commit that edits code and has a grandparent")
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_change(args.repo, f"{args.head}~1", args.head) as change,
    ):
        work = Path(scratch).resolve()
        scripts = sum(path.endswith(JavaScript.endings) for path in change.head.files)
        python = sum(path.endswith(".py") for path in change.head.files)
        endings = JavaScript.endings if scripts > python else ".py"
        changed = [
            edit.path for edit in change.paths if edit.path.endswith(endings) and edit.status == "modified"
        ]
        if not changed:
            sys.exit(f"{args.head} edits no source file. Name another commit with --head.")
        print(f"{max(scripts, python):,} source files, {len(change.paths)} files changed, {args.runs} runs")
        lay_out(change.base, work / "tree")
        if scripts > python:
            contenders = script_peers(change, changed, work)
        else:
            contenders = {
                "ruff": Contender(
                    [python_tool("ruff"), "analyze", "graph", "-q", "--direction", "dependents"]
                )
            }
        lay_out(change.head, work / "tree")
        contenders |= ours(args.repo, change.head.commit, work)
        timings: dict[str, list[Timing]] = {name: [] for name in contenders}
        for _ in range(args.runs):
            for name in random.sample(list(contenders), len(contenders)):
                timings[name].append(run(contenders[name], work))
        report(timings)


if __name__ == "__main__":
    main()
