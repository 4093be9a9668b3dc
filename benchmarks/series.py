"""Times localdost on consecutive commits that share one cache, as in daily use."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from speed import COMMANDS, LOCALDOST, Contender, Timing, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=os.path.abspath, help="a git repository; it is only read")
    parser.add_argument("--head", default="HEAD", help="the last of the commits")
    parser.add_argument("--commits", type=int, default=12)
    args = parser.parse_args()
    print(f"{'':18}{'wall ms':>9}{'CPU ms':>9}{'peak MB':>9}")
    for name, extra in COMMANDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            (work / "tree").mkdir()
            timings = []
            for back in range(args.commits, -1, -1):
                commits = ["--base", f"{args.head}~{back + 1}", "--head", f"{args.head}~{back}"]
                timings.append(run(Contender([LOCALDOST, name, "--repo", args.repo, *extra, *commits]), work))
        warm = list(zip(*timings[1:], strict=True))  # the first run fills the cache
        for label, pick in (("median", statistics.median), ("worst", max)):
            timing = Timing(*map(pick, warm))
            print(f"{f'{name}, {label}':18}{timing.wall:9.0f}{timing.cpu:9.0f}{timing.megabytes:9.0f}")


if __name__ == "__main__":
    main()
