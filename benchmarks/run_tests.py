"""What `localdost review --run-tests` adds to a bare test command, and how soon it shows a failure.

The suite is generated: 30 files of 10 tests, each of which waits, so that it takes about 30 seconds.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MODULES = 30
LOCALDOST = [str(Path(sys.executable).with_name("localdost")), "review", "--run-tests", "--format", "json"]
NODE_PROJECT = Path(__file__).parents[1] / "tests/runner/projects/unit"


class Language(NamedTuple):
    bare: list[str]
    suffix: str
    shared: str
    module: str
    test_name: str
    test: str
    failure: str  # the tool prints this when a test fails


LANGUAGES = {
    "pytest": Language(
        [sys.executable, "-m", "pytest"],
        "py",
        "def rate():\n    return {value}\n",
        "from shared import rate\n\ndef price():\n    return rate() * {value}\n",
        "test_part{number:02}.py",
        "import time, pytest\nfrom part{number:02} import price\n\n@pytest.mark.parametrize('n', range(10))\n"
        "def test_price(n):\n    time.sleep(0.098)\n    assert price() == 1\n",
        "FFFFFFFFFF",
    ),
    "vitest": Language(
        ["node_modules/.bin/vitest", "run"],
        "js",
        "export const rate = () => {value};\n",
        "import {{ rate }} from './shared.js';\nexport const price = () => rate() * {value};\n",
        "part{number:02}.test.js",
        "import {{ it, expect }} from 'vitest';\nimport {{ price }} from './part{number:02}.js';\n"
        "it.each([...Array(10).keys()])('price %i', async () => {{\n"
        "  await new Promise((done) => setTimeout(done, 70));\n  expect(price()).toBe(1);\n}});\n",
        "10 failed",
    ),
}


def make_project(folder: Path, language: Language) -> None:
    (folder / ".gitignore").write_text("node_modules\n__pycache__\n.pytest_cache\n")
    (folder / f"shared.{language.suffix}").write_text(language.shared.format(value=1))
    for number in range(MODULES):
        (folder / f"part{number:02}.{language.suffix}").write_text(language.module.format(value=1))
        (folder / language.test_name.format(number=number)).write_text(language.test.format(number=number))
    if language.suffix == "js":
        shutil.copytree(NODE_PROJECT, folder, dirs_exist_ok=True)
        (folder / "vitest.config.mjs").write_text("export default { test: { maxWorkers: 1 } };\n")
        subprocess.run(["npm", "ci", "--silent"], cwd=folder, check=True)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    for arguments in (["init", "-qb", "main"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)


def timed(command: list[str], folder: Path, status: int, marker: str = "") -> tuple[float, float]:
    """Seconds until the marker is printed, and until the end."""
    started, seen = time.monotonic(), []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as process:
        seen += (time.monotonic() - started for line in process.stdout if marker in line)
    assert process.returncode == status, f"{command} ended with {process.returncode}"
    return seen[0], time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=LANGUAGES)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    language = LANGUAGES[arguments.framework]
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as home:
        os.environ |= {"LOCALDOST_HOME": home, "LOCALDOST_LLM": "rules", "PYTHONUNBUFFERED": "1"}
        folder = Path(project)
        make_project(folder, language)

        (folder / f"shared.{language.suffix}").write_text(language.shared.format(value="2 - 1"))
        rounds = [
            [timed(command, folder, 0)[1] for command in (language.bare, LOCALDOST)]
            for _ in range(arguments.rounds)
        ]
        bare, ours = map(statistics.median, zip(*rounds, strict=True))
        print(f"Every test selected: bare {bare:.1f} s, localdost {ours:.1f} s ({ours / bare - 1:+.1%})")

        (folder / f"shared.{language.suffix}").write_text(language.shared.format(value=1))
        (folder / f"part{MODULES // 2}.{language.suffix}").write_text(language.module.format(value=2))
        commands = {"bare": language.bare, "localdost": LOCALDOST, "reached": [*LOCALDOST, "--only-reached"]}
        for name, command in commands.items():
            first, end = timed(command, folder, 1, language.failure)
            print(f"One module broken, {name}: first failure after {first:.1f} s, done after {end:.1f} s")


if __name__ == "__main__":
    main()
