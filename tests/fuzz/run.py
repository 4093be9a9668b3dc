"""Fuzzes our own parsers with atheris: `python -m tests.fuzz.run [AREA[.TARGET] ...] --seconds 120`.

Each other module here is an area, with `TARGETS = {"name": Target(parse, seeds)}`. `parse` takes bytes, and
may raise InputError. Any other exception, a slow input or too much memory is a finding, and is saved in
`.fuzz/`. An area that needs Django calls `django.setup()` itself.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviews.engine.errors import InputError

SLOW_SECONDS = 10  # instrumented code is several times slower
MAX_INPUT_BYTES = 8192
FINDINGS = Path(".fuzz")


class Target(NamedTuple):
    parse: Callable[[bytes], object]
    seeds: list[bytes]

    def feed(self, content):
        with suppress(InputError):
            self.parse(content)


def areas():
    here = Path(__file__)
    return sorted(path.stem for path in here.parent.glob("*.py") if path != here and "test_" not in path.name)


def targets(area):
    return importlib.import_module(f"tests.fuzz.{area}").TARGETS


def fuzz(name, seconds):
    import atheris

    area, _, key = name.partition(".")
    corpus = FINDINGS / name  # kept, so that the next run goes on from here
    corpus.mkdir(parents=True, exist_ok=True)
    # The block stays open, because parsers import their heavy parts on first use.
    with atheris.instrument_imports(include=["localdost", "reviews", "watches"]):
        target = targets(area)[key]
        for number, seed in enumerate(target.seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
            target.feed(seed)
        options = {
            "max_total_time": seconds,
            "timeout": SLOW_SECONDS,
            "max_len": MAX_INPUT_BYTES,
            "artifact_prefix": f"{corpus}-",
            "print_final_stats": 1,
            "verbosity": 0,
        }
        atheris.Setup(
            [name, str(corpus), *(f"-{key}={value}" for key, value in options.items())], target.feed
        )
        atheris.Fuzz()


def fuzz_apart(name, seconds):
    """libFuzzer ends its process, and cleans nothing up."""
    print(f"== {name}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "tests.fuzz.run", name, "--seconds", str(seconds), "--here"]
        return subprocess.run(command, env=os.environ | {"TMPDIR": scratch}).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=areas())
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    importlib.import_module("tests.isolation")
    os.environ["DJANGO_SETTINGS_MODULE"] = "localdost.settings"
    if given.here:
        fuzz(given.names[0], given.seconds)
    names = []
    for name in given.names:
        names += [name] if "." in name else [f"{name}.{key}" for key in targets(name)]
    if failed := [name for name in names if not fuzz_apart(name, given.seconds)]:
        sys.exit(f"Findings in: {', '.join(failed)}")


if __name__ == "__main__":
    main()
