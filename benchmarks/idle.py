"""The processes and memory of an idle `localdost serve`. Run it on Linux as `python -m benchmarks.idle`.

It measures a new server, and the same one after it has reviewed the demo's branches and served their pages.
PSS divides each shared page among the processes that map it, so the figures add up.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median_low

import psutil

from benchmarks.burst import ask, running, wait_until
from tests.support.faults.processes import free_port

MAX_PROCESSES, MAX_MB = 12, 250
SETTLE_SECONDS = 8


def measure(server: psutil.Process) -> list[tuple[str, float]]:
    found = []
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):
            found.append((process.name(), process.memory_full_info().pss / 1e6))
    return found


def report(moment: str, server: psutil.Process, seconds: int) -> bool:
    """Prints the median and the largest of four samples a second. True if both are within the limits."""
    time.sleep(SETTLE_SECONDS)
    samples = []
    for _ in range(seconds * 4):
        samples.append(measure(server))
        time.sleep(0.25)
    sizes = [sum(megabytes for _, megabytes in sample) for sample in samples]
    counts = [len(sample) for sample in samples]
    print(f"{moment}: {median_low(counts)} processes, {median_low(sizes):.0f} MB PSS")
    print(f"  at most {max(counts)} processes and {max(sizes):.0f} MB in {seconds} s:")
    for name, megabytes in samples[sizes.index(max(sizes))]:
        print(f"  {name:16}{megabytes:6.1f}")
    return max(counts) <= MAX_PROCESSES and max(sizes) <= MAX_MB


def use(port: int, shop: Path) -> None:
    from django.conf import settings
    from django.test import Client

    from localdost.accounts.models import Role, User
    from reviews.demo.repository import build_shop
    from reviews.features.watches.service import add_watch, review_branch
    from reviews.models import Run

    branches = build_shop(shop)
    watch = add_watch(str(shop))
    watch.run_tests = False
    watch.save()
    for branch in branches:
        review_branch(watch, branch)
    wait_until(lambda: not Run.objects.filter(state__in=Run.ACTIVE), "the reviews", 300)
    browser = Client()
    browser.force_login(User.objects.create_user("owner", role=Role.OWNER))
    cookie = f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"
    pages = ["/", "/watches/", "/api/v1/runs/"]
    for run in Run.objects.all():
        pages += [f"/runs/{run.pk}/", f"/runs/{run.pk}/files/", f"/api/v1/runs/{run.pk}/review/"]
    served = sum(ask(port, page, {"Cookie": cookie})[0] == 200 for page in pages * 3)
    print(f"{Run.objects.filter(state='done').count()} reviews, {served} pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=int, default=65, help="of sampling; the sweep runs once a minute")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder:
        home, port = Path(folder, "home"), free_port()
        kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
        os.environ.clear()
        os.environ.update(kept, HOME=folder, LOCALDOST_HOME=str(home))
        with running(Path(folder, "log"), home, "serve", "--port", str(port)):
            [server] = psutil.Process().children()
            wait_until(lambda: ask(port, "/health/worker", {})[0] == 200, "the server", 120)
            is_small = report("New", server, seconds)

            from localdost.server.startup import load_django

            load_django()
            use(port, Path(folder, "shop"))
            is_small &= report("After reviews", server, seconds)
        print(Path(folder, "log").read_text().partition("/setup/")[2].partition("\n")[2].strip())
    sys.exit(0 if is_small else 1)


if __name__ == "__main__":
    main()
