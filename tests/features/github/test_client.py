import subprocess
import sys
import time

import pytest

from localdost.base.hosts import is_loopback
from tests.support.github.server import Answer
from watches.forges.github.addresses import api_url, parse_pull_url, site_of
from watches.forges.github.api import Api
from watches.forges.github.checks import Check, put_check_run
from watches.forges.github.errors import GitHubError, NotFound, RateLimited, Refused, Unavailable
from watches.forges.github.records import Annotation
from watches.forges.github.repository import Repository


@pytest.fixture
def repository(github, shop):
    return Repository(Api(github.url, github.add_token("demo-qa[bot]")), shop.full_name)


def check_with(size):
    words = {"annotation_level": "notice", "title": "Title", "message": "Message"}
    notes = [Annotation(path="a.py", start_line=line, end_line=line, **words) for line in range(1, size + 1)]
    return Check("a" * 40, "run-1", "neutral", "Title", "Summary", annotations=notes)


@pytest.mark.parametrize(("size", "batches"), [(0, [0]), (50, [50]), (51, [50, 1]), (120, [50, 50, 20])])
def test_annotations_go_in_batches_and_each_once(github, shop, repository, size, batches):
    put_check_run(repository, check_with(size))
    assert [len(call.body["output"]["annotations"]) for call in github.calls if call.body] == batches

    put_check_run(repository, check_with(size))
    [check] = shop.check_runs.values()
    assert (len(check["annotations"]), check["status"]) == (size, "completed")


def test_annotations_resume_after_a_failure_half_way(github, shop, repository):
    github.intercept("PATCH", "/check-runs", Answer(500))
    with pytest.raises(Unavailable):
        put_check_run(repository, check_with(120))
    put_check_run(repository, check_with(120))

    [check] = shop.check_runs.values()
    assert [note["start_line"] for note in check["annotations"]] == list(range(1, 121))


def test_failures_are_told_apart_and_nothing_is_retried(github, repository):
    reset = int(time.time()) + 3000
    answers = [
        (Answer(401, "Bad credentials"), Refused, 0),
        (Answer(403, "Resource not accessible by integration"), Refused, 0),
        (Answer(404, "Not Found"), NotFound, 0),
        (Answer(503), Unavailable, 0),
        (Answer(429), RateLimited, 60),
        (Answer(403, "Slow down", Retry_After=600), RateLimited, 600),
        (Answer(403, "Spent", X_RateLimit_Remaining=0, X_RateLimit_Reset=reset), RateLimited, 2000),
    ]
    for answer, kind, seconds in answers:
        github.intercept("POST", "/comments", answer)
        with pytest.raises(kind) as raised:
            repository.add_comment(1, "Hello")
        assert getattr(raised.value, "seconds", 0) >= seconds
    assert len(github.calls) == len(answers)


@pytest.mark.parametrize(
    ("typed", "api"),
    [
        (" GitHub.com/ ", "https://api.github.com"),
        ("https://api.github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.example:8443/api/v3/", "https://git.example:8443/api/v3"),
    ],
)
def test_any_address_on_a_github_names_its_api(typed, api):
    assert api_url(site_of(typed)) == api


def test_pull_request_addresses():
    assert parse_pull_url("https://git.example/a/b.js/pull/7/files?w=1#x") == (
        "https://git.example",
        "a/b.js",
        7,
    )
    for path in ("a/b/issues/7", "a/../pull/7", "a/b/pull/0"):
        with pytest.raises(GitHubError, match="not a pull request"):
            parse_pull_url(f"https://git.example/{path}")
    with pytest.raises(GitHubError, match=r"such as https://github\.com/OWNER"):
        parse_pull_url("main...work")
    for url in ("http://git.example/a/b/pull/7", "https://[/a", "ftp://git.example", "https://a;b/"):
        with pytest.raises(GitHubError, match=r"unencrypted|not a web address"):
            parse_pull_url(url)


def test_loopback_addresses():
    assert all(
        map(is_loopback, ["http://localhost:8000", "http://127.0.0.2", "http://[::1]:1", "http://0.0.0.0"])
    )
    assert not is_loopback("https://localhost.example")


@pytest.mark.slow
def test_the_client_needs_neither_django_nor_reviews():
    modules = ", ".join(f"watches.forges.github.{name}" for name in ("app", "checks", "events", "polling"))
    script = f"import sys, {modules}; sys.exit(bool(sys.modules.keys() & {{'django', 'reviews'}}))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    "site", ["https://api.api.acme.ghe.com", "https://api.ghe.com", "http://localhost:443"]
)
def test_a_site_is_not_mistaken_for_another(site):
    assert site_of(site) == site
