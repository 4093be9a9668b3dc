"""A burst of pushes against a whole installation. Run it as `python -m benchmarks.burst`.

It starts PostgreSQL (without fsync), Redis, the GitHub stand-in, `localdost serve --no-worker` and two
`localdost worker`, all on this machine. One watch gets about half of the pushes, and gets them first.

A newer push to a pull request supersedes the older one's review, which would make the burst cheap. So here
each push opens a pull request of its own, and a superseded run counts as a fault. A push is two signed
webhooks, as on GitHub. They are sent by the clock, whether or not the earlier ones have been answered.
The reviews are by the rules, of a small repository, with tests turned off.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

SETTLE_SECONDS = 900
PAGE_EVERY_SECONDS = 0.25
FILES = {
    **{f"shop/part_{n}.py": f"def price_{n}(count):\n    return count * {n}\n" for n in range(20)},
    "shop/cart.py": "def add(cart, n):\n    if n > 9:\n        raise ValueError\n    cart.append(n)\n",
    "tests/test_cart.py": "from shop.cart import add\n\n\ndef test_adds():\n    add([], 1)\n",
}


class Push(NamedTuple):
    pull: Any
    is_busy: bool
    webhooks: list[tuple[bytes, dict[str, str]]]


def ask(port: int, path: str, headers: dict[str, str], body: bytes | None = None) -> tuple[int, float]:
    """The status and the milliseconds, on a new connection."""
    start = time.perf_counter()
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        response.read()
        return response.status, (time.perf_counter() - start) * 1000
    except OSError:
        return 0, (time.perf_counter() - start) * 1000
    finally:
        connection.close()


def send_webhooks(port: int, path: str, timetable: list[tuple[float, Any]]) -> list[tuple[int, float]]:
    with ThreadPoolExecutor(200) as senders:
        answers = []
        for moment, webhooks in timetable:
            time.sleep(max(0, moment - time.time()))
            answers += [senders.submit(ask, port, path, headers, body) for body, headers in webhooks]
        return [answer.result() for answer in answers]


def load_pages(port: int, cookie: str, paths: list[str], stop: Path) -> list[tuple[str, int, float]]:
    loads = []
    for path in cycle(paths):
        if stop.exists() and len(loads) >= len(paths):
            break
        loads.append((path, *ask(port, path, {"Cookie": cookie})))
        time.sleep(PAGE_EVERY_SECONDS)
    return loads


def prepare_pushes(github: Any, repositories: list[Any], total: int, secret: str) -> list[Push]:
    """Makes each commit and its webhooks. GitHub does not show the pull requests yet."""
    busy, *quiet = repositories
    targets = quiet * (total // 2 // len(quiet))
    github.webhooks.clear()
    pushes = []
    for number, repository in enumerate([busy] * (total - len(targets)) + targets):
        pull = repository.open_pull({"shop/cart.py": f"def add(cart, n):\n    cart.append({number})\n"})
        pushes.append(Push(pull, repository is busy, github.take_webhooks(secret)))
    for push in pushes:
        del push.pull.repo.pulls[push.pull.number]
    return pushes


@contextmanager
def running(log: Path, home: Path, *args: str) -> Any:
    command = [str(Path(sys.executable).with_name("localdost")), *args]
    with log.open("a") as output:
        process = subprocess.Popen(
            command, env=os.environ | {"LOCALDOST_HOME": str(home)}, stdout=output, stderr=output
        )
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def wait_until(is_done: Any, what: str, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            print(f"Gave up waiting for {what}.")
            return False
        time.sleep(0.5)
    return True


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def spread(name: str, values: list[float], unit: str) -> None:
    figures = (percentile(values or [0], share) for share in (0.5, 0.99, 1))
    print(f"{name:34}{len(values):6}", *(f"{figure:8.1f}" for figure in figures), unit)


def faults_of(push: Push, runs: list[Any], posts: Counter[str]) -> list[str]:
    pull = push.pull
    checks = pull.repo.checks_on(pull.head)
    comments = posts[f"/repos/{pull.repo.full_name}/issues/{pull.number}/comments"]
    expected = {
        "one run, done by its first worker": [(run.state, run.claims) for run in runs] == [("done", 1)],
        "one comment": comments == len(pull.comments) == 1,
        "one check, completed": [check["status"] for check in checks] == ["completed"],
    }
    errors = [run.error for run in runs if run.error]
    return errors + [f"{pull.url} lacks {what}" for what, holds in expected.items() if not holds]


def burst(options: argparse.Namespace, folder: Path, stack: ExitStack) -> bool:
    from tests.support.faults.services import redis_server
    from tests.support.github import StandIn
    from tests.support.postgres import running_postgres

    # In processes and sessions of their own, so that the stand-in's work is not counted as the server's.
    clients = stack.enter_context(ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), os.setsid))
    home, log, stop = folder / "web", folder / "log", folder / "stop"
    stack.callback(stop.touch)
    kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=str(folder), LOCALDOST_HOME=str(home))
    os.environ["REDIS_URL"] = stack.enter_context(redis_server("redis-server", folder)).url
    if not options.sqlite:
        os.environ["DATABASE_URL"] = stack.enter_context(running_postgres())

    from localdost.server.startup import prepare_database

    prepare_database()
    from django.conf import settings
    from django.db import connections
    from django.test import Client

    from localdost.accounts.models import Role, User
    from localdost.base.keys import shared_keys
    from reviews.models import OutboxMessage, Publication, Run
    from watches.connections import connect_with_app, watch_repository
    from watches.forges.github.app import manifest
    from watches.models import Watch

    stack.callback(connections.close_all)
    github = stack.enter_context(StandIn(folder / "github"))
    repositories = [github.add_repository(f"acme/shop-{n}", FILES) for n in range(options.watches)]
    github.manifests["code"] = manifest("burst", *[github.url] * 4)
    connection = connect_with_app(github.url, "code", str(uuid.uuid4()))
    busy, *_ = (watch_repository(connection, repository.full_name) for repository in repositories)
    Watch.objects.update(run_tests=False)
    pushes = prepare_pushes(github, repositories, options.pushes, connection.webhook_secret)
    browser = Client()
    browser.force_login(User.objects.create_user("owner", role=Role.OWNER))
    cookie = f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shared_keys()  # the copies below would otherwise race the server's first start
    stack.enter_context(running(log, home, "serve", "--no-worker", "--port", str(port)))
    for machine in ("first", "second"):
        if not options.sqlite:  # with mirrors and caches of its own
            shutil.copytree(home / "keys", folder / machine / "keys")
        stack.enter_context(running(log, home if options.sqlite else folder / machine, "worker"))
    if not wait_until(lambda: ask(port, "/health/worker", {})[0] == 200, "the workers", 120):
        print(log.read_text())
        return False
    wait_until(lambda: log.read_text().count("Working on") == 2, "both workers", 120)
    pages = ["/", "/watches/", f"/watches/{busy.pk}/", "/api/v1/runs/"]
    for page in pages * 4:
        ask(port, page, {"Cookie": cookie})

    log.write_text("")  # of the start, when the health check had to fail
    start = time.time() + 3
    moments = [start + options.seconds * n / len(pushes) for n in range(len(pushes))]
    timetable = [(moment, push.webhooks) for moment, push in zip(moments, pushes, strict=True)]
    sending = clients.submit(send_webhooks, port, f"/github/webhook/{connection.hook_id}/", timetable)
    loading = clients.submit(load_pages, port, cookie, [*pages, "/runs/1/"], stop)
    for moment, push in zip(moments, pushes, strict=True):
        time.sleep(max(0, moment - 0.1 - time.time()))
        with github.lock:
            push.pull.repo.pulls[push.pull.number] = push.pull
    answers = sending.result()

    def is_settled() -> bool:
        return Run.objects.exclude(state__in=Run.ACTIVE).count() >= len(pushes) and not (
            OutboxMessage.objects.exclude(due_at=None).exists()
            or Publication.objects.filter(is_pending=True).exists()
        )

    wait_until(is_settled, "the last publication", SETTLE_SECONDS)
    seconds = time.time() - start
    stop.touch()
    loads = loading.result()

    runs: dict[str, list[Run]] = {push.pull.head: [] for push in pushes}
    for run in Run.objects.select_related("publication"):
        runs.setdefault(run.head_commit, []).append(run)
    posts = Counter(call.path for call in github.called("POST"))
    faults = [fault for push in pushes for fault in faults_of(push, runs[push.pull.head], posts)]
    faults += [f"A webhook was answered with {status}" for status, _ in answers if status != 202]
    faults += [f"{path} was answered with {status}" for path, status, _ in loads if status not in (200, 404)]
    faults += [f"Logged: {line}" for line in log.read_text().splitlines() if " ERROR " in line]

    database = "SQLite" if options.sqlite else "PostgreSQL"
    print(f"{len(pushes)} pushes in {options.seconds} s, {options.watches} watches, {database}, Redis")
    print(f"{'':34}{'count':>6}", *(f"{heading:>8}" for heading in ("p50", "p99", "max")))
    spread("webhooks", [took for _, took in answers], "ms")
    for page in dict.fromkeys(path for path, *_ in loads):
        spread(f"page {page}", [took for path, status, took in loads if (path, status) == (page, 200)], "ms")
    for name, is_busy in (("busy watch", True), ("quiet watches", False)):
        timed = [
            (moment, run)
            for moment, push in zip(moments, pushes, strict=True)
            for run in runs[push.pull.head]
            if push.is_busy == is_busy and run.started_at and run.publication.published_at
        ]
        spread(f"{name}: push to review", [run.started_at.timestamp() - at for at, run in timed], "s")
        published = [run.publication.published_at.timestamp() - at for at, run in timed]
        spread(f"{name}: push to comment", published, "s")
    states = Counter(Run.objects.values_list("state", flat=True))
    locked = log.read_text().count("database is locked")
    print(f"Runs: {json.dumps(states)}. All published after {seconds:.0f} s.")
    print(f"Reviews a minute: {states['done'] * 60 / seconds:.0f}")
    print(f"Calls to GitHub's API for each push: {len(github.calls) / len(pushes):.1f}")
    print(f"“database is locked”: {locked}")
    print(*faults[:20] or ["Each push was reviewed once and published once."], sep="\n")
    return not faults and not locked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pushes", type=int, default=500)
    parser.add_argument("--watches", type=int, default=50, help="at least 2")
    parser.add_argument("--seconds", type=float, default=10, help="over which the pushes are spread")
    parser.add_argument("--sqlite", action="store_true", help="in place of PostgreSQL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        is_right = burst(options, Path(folder), stack)
    sys.exit(0 if is_right else 1)


if __name__ == "__main__":
    main()
