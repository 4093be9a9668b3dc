"""Shows how time and memory grow when a repository and its change become ten times as large."""

import argparse
import tempfile
from pathlib import Path

from made_up import KINDS, make
from speed import COMMANDS, LOCALDOST, Contender, Timing, run

SIZES = [(5_000, 500), (50_000, 5_000)]
# The cold run fills the cache, and the warm one meets the next commit, which is just as large.
RANGES = {"cold": ["--base", "main~2", "--head", "main~1"], "warm": ["--base", "main~1", "--head", "main"]}


def measure(repo: Path, command: str) -> dict[str, Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "tree").mkdir()
        start = [LOCALDOST, command, "--repo", str(repo), *COMMANDS[command]]
        return {cache: run(Contender([*start, *commits]), work) for cache, commits in RANGES.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=KINDS, action="append")
    parser.add_argument("--command", choices=COMMANDS, action="append")
    parser.add_argument("--size", type=int, nargs=2, metavar=("FILES", "CHANGED"), action="append")
    parser.add_argument("--keep", type=Path, help="a folder in which the repositories are kept for next time")
    args = parser.parse_args()
    print(f"{'':28}{'files':>7}{'changed':>8}{'wall ms':>9}{'CPU ms':>9}{'peak MB':>9}  growth")
    first: dict[str, Timing] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for language in args.language or KINDS:
            for files, changed in args.size or SIZES:
                repo = (args.keep or Path(scratch)).resolve() / f"{language}-{files}-{changed}"
                if not repo.exists():
                    make(repo, language, files, changed)
                for command in args.command or COMMANDS:
                    for cache, timing in measure(repo, command).items():
                        row = f"{language}, {command}, {cache}"
                        small = first.setdefault(row, timing)
                        growth = " ".join(
                            f"{now / then:.1f}x" for now, then in zip(timing, small, strict=True)
                        )
                        figures = "".join(f"{figure:9.0f}" for figure in timing)
                        print(f"{row:28}{files:7}{changed:8}{figures}  {growth}", flush=True)


if __name__ == "__main__":
    main()
