"""Runs a test repository's tests in the sandbox with the capturing hooks on."""

from reviews.engine.config.file import load_config
from reviews.repos.ranges import git_of
from reviews.runner.capture.running import capture
from reviews.runner.checkouts import WHOLE_SUITE
from reviews.runner.context import Capturing, RunContext
from reviews.runner.options import RunOptions
from reviews.runner.prepared import PreparedSuite
from reviews.runner.suites import Suites

NOW = 1_790_000_000


def captured(change, *targets, side="head", tries_routes=True, **options):
    """Of the first suite. With no targets it runs whole."""
    context = RunContext(change, git_of(change), RunOptions(**{"sandbox": "bubblewrap"} | options))
    suite = next(iter(Suites(change.head, load_config(change).suites).by_name.values()))
    with PreparedSuite(context, suite, side) as prepared:
        prepared.discovers = not suite.tests
        found, attempt = capture(prepared, targets or [WHOLE_SUITE], Capturing(NOW, tries_routes))
        assert attempt.cases, prepared.log
        return found
