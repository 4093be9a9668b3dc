"""Times every feature through the command line, the worker, the pages and the API, on any changes.

    python -m benchmarks.everywhere path/to/small@HEAD~1..HEAD path/to/large@v1..v2

Each change gets a data folder and a real `localdost serve` of its own, and is a column of the table. Times
are wall-clock medians. What runs a project's own code is left to benchmarks/run_tests.py.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

LOCALDOST = str(Path(sys.executable).with_name("localdost"))
ROUNDS = 5
COMMANDS = (
    "affected",
    "review",
    "review --format markdown",
    "review --format json",
    "guide",
    "guide --format html",
    "guide --tour",
)
# Prints the owner's token and session, then every URL pattern.
SIGN_IN = """
import django; django.setup()
from django.test import Client
from django.urls import get_resolver
from localdost.accounts.models import Role, User
from localdost.accounts.tokens import create_token
owner, client = User.objects.create_user("owner", role=Role.OWNER), Client()
client.force_login(owner)
print(create_token(owner, "benchmark")[1], client.session.session_key)
print(*{f"/{forms[0][0]}" for forms, *_ in get_resolver().reverse_dict.values()})
"""
Timings = Iterator[tuple[str, float]]


def timed(action: Callable[[], object], rounds: int = ROUNDS) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(rounds))


def command(*words: str) -> Callable[[], None]:
    def run() -> None:
        done = subprocess.run([LOCALDOST, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode not in (0, 3):  # 3 is an answer too: something could not be read
            sys.exit(f"localdost {' '.join(words)} failed: {done.stderr.decode()[-500:]}")

    return run


def command_line(repo: str, base: str, head: str) -> Timings:
    change = ("--repo", repo, "--base", base, "--head", head)
    yield "CLI: `review`, empty cache", timed(command("review", *change), rounds=1)
    for words in COMMANDS:
        yield f"CLI: `{words}`", timed(command(*words.split(), *change), rounds=3)
    yield "CLI: `init --print`", timed(command("init", "--print", "--repo", repo), rounds=3)


class Site(requests.Session):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url, self.trust_env = url, False
        environment = os.environ | {"DJANGO_SETTINGS_MODULE": "localdost.settings"}
        printed = subprocess.check_output([sys.executable, "-c", SIGN_IN], env=environment, text=True)
        token, session, *self.patterns = printed.split()
        self.headers["Authorization"] = f"Bearer {token}"
        self.cookies["localdost_session"] = session

    def api(self, path: str, method: str = "GET", **body: object) -> Any:
        answer = self.request(method, f"{self.url}/api/v1/{path}", json=body or None)
        if not answer.ok:
            sys.exit(f"{method} {path}: {answer.text}")
        return answer.json()

    def wait(self, path: str, state: Callable[[Any], str] = lambda answer: answer["state"]) -> None:
        while (now := state(self.api(path))) in ("queued", "running"):
            time.sleep(0.05)
        if now != "done":
            sys.exit(f"{path} ended as {now}.")


@contextmanager
def serving() -> Iterator[Site]:
    with subprocess.Popen([LOCALDOST, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stdout or () if (found := re.search(r"http\S+\d", line)))
            yield Site(url)
        finally:
            server.terminate()


def server(site: Site, repo: str, base: str, head: str) -> Timings:
    watch = site.api("watches/", "POST", location=repo)["id"]
    site.api(f"watches/{watch}/tests/", "PATCH", run_tests=False)
    runs, walkthroughs = [site.api(f"watches/{watch}/review/", "POST", base=base, head=head)["id"]], {}
    site.wait(f"runs/{runs[0]}/")

    def review() -> None:
        runs.append(site.api(f"runs/{runs[-1]}/rerun/", "POST")["id"])
        site.wait(f"runs/{runs[-1]}/")

    def walk(kind: str) -> None:
        walkthroughs[kind] = site.api(f"runs/{runs[-1]}/walkthroughs/", "POST", kind=kind)["id"]
        site.wait(f"walkthroughs/{walkthroughs[kind]}/")

    def draft() -> None:
        site.api(f"runs/{runs[-1]}/drafts/", "POST")
        site.wait(f"runs/{runs[-1]}/drafts/", lambda answer: answer["job"]["state"])

    yield "Worker: a review, from asking to done", timed(review, rounds=3)
    yield "Worker: a Guide", timed(lambda: walk("guide"), rounds=3)
    yield "Worker: a Tour", timed(lambda: walk("tour"), rounds=3)
    run = runs[-1]
    site.api(f"runs/{run}/items/", "POST", scenario="Try it by hand")
    yield "Worker: skeleton drafts", timed(draft, rounds=1)
    file = site.api(f"runs/{run}/files/")["results"][0]["id"]
    key = site.api(f"runs/{run}/review/")["whatToTest"][0]["key"]
    marks = iter(["passed", "skipped"] * ROUNDS)
    yield "API: a tick", timed(lambda: site.api(f"runs/{run}/ticks/", "POST", key=key, result=next(marks)))
    yield from reads(
        site, {"runs": [run], "watches": [watch], "walkthroughs": [*walkthroughs.values()]}, file
    )


def reads(site: Site, ids: dict[str, list[int]], file: int) -> Timings:
    """Every URL that these rows can fill in, and that answers a GET."""
    for pattern in sorted(site.patterns):
        owner = re.search(r"(\w+)/%\(pk\)s", pattern)
        values = [{"pk": pk, "file_id": file, "number": 1} for pk in ids.get(owner[1], [])] if owner else [{}]
        urls = [site.url + pattern % v for v in values if set(re.findall(r"%\((\w+)", pattern)) <= set(v)]
        if urls := [url for url in urls if site.get(url, allow_redirects=False).status_code == 200]:
            name = re.sub(r"%\(\w+\)s", "N", pattern)
            worst = max(timed(lambda url=url: site.get(url).raise_for_status()) for url in urls)
            yield f"{'API' if name.startswith('/api/') else 'Page'}: `{name}`", worst


def measure(change: str) -> dict[str, float]:
    repo, _, commits = change.rpartition("@")
    place = (os.path.abspath(repo), *commits.split(".."))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(LOCALDOST_HOME=f"{scratch}/home", LOCALDOST_API_READS="100000")
        timings = dict(command_line(*place))
        with serving() as site:
            timings |= dict(server(site, *place))
            timings["CLI: `doctor`"] = timed(command("doctor"), rounds=1)
            timings["CLI: `backup`"] = timed(command("backup", f"{scratch}/backup.zip"), rounds=1)
        os.environ["LOCALDOST_HOME"] = f"{scratch}/restored"
        timings["CLI: `restore`"] = timed(command("restore", f"{scratch}/backup.zip"), rounds=1)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("changes", nargs="+", metavar="REPOSITORY@BASE..HEAD")
    changes = parser.parse_args().changes
    for name in ("DATABASE_URL", "REDIS_URL", "LOCALDOST_URL", "LOCALDOST_LLM", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    columns = [measure(change) for change in changes]
    print("| Milliseconds |", " | ".join(changes), "|\n|---|" + "---:|" * len(changes))
    for row in dict.fromkeys(name for column in columns for name in column):
        print(f"| {row} |", " | ".join(f"{c[row]:,.0f}" if row in c else "" for c in columns), "|")


if __name__ == "__main__":
    main()
