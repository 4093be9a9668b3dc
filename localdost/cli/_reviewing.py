"""One review from the command line, from the opened change to the exit status."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import click

from localdost.cli import INCOMPLETE
from localdost.cli._opening import Opened
from localdost.cli._request import Request
from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.errors import InputError
from reviews.engine.evidence import Evidence, TestResults
from reviews.engine.schema import QaReview, Severity
from reviews.engine.scope.records import ChangeScope
from reviews.engine.verdict import assess, blocking_risks
from reviews.pipeline.progress import Progress
from reviews.pipeline.reading import build_reader
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts

if TYPE_CHECKING:
    from reviews.pipeline.pull_request import PullRequest
    from reviews.runner.options import RunOptions

DONE = 0
FAILED = 1


class Reviewed(NamedTuple):
    review: QaReview
    scope: ChangeScope
    pull: "PullRequest | None"


def run_review(request: Request, opened: Opened, url: str | None, post: bool, run_tests: bool) -> Reviewed:
    choice, progress = request.backend_choice(), opened.progress
    with ExitStack() as stack:
        pull = _open_pull(stack, request, url, post) if url else None
        change = pull.change if pull else opened.change
        assert change
        options = request.review_options(change, pull.coverage_reports() if pull else ())
        reader = build_reader(choice, options)
        facts = stack.enter_context(open_facts())
        config = load_config(change, options.config)
        if request.pages:
            from reviews.engine.pages.web_server import find_app

            find_app(config, change.base_tip)  # refuses now, before a model or a test is paid for

        evidence: list[Evidence] = []
        testing = stack.enter_context(ExitStack())
        if run_tests:
            from reviews.pipeline.run_tests import TestRunner

            run_options = _run_options(request, change, pull)
            tests = testing.enter_context(TestRunner(change, config, run_options, progress))
            tests.warm_up(opened.checkout)

        # Imported only now, while the test tool starts on another core.
        from reviews.pipeline.review import analyse, conclude

        analysis = analyse(change, facts, options, progress, tests.start if run_tests else lambda _: None)
        review = conclude(analysis, options, reader, progress)
        if run_tests:
            evidence.append(tests.finish(review))
            testing.close()  # its services may hold the ports that the next steps need
        has_tests = any(isinstance(entry, TestResults) and entry.run.to_compare for entry in evidence)
        if request.pages or (has_tests and request.pages is None):
            run_options, tested = _run_options(request, change, pull), assess(review, evidence)
            evidence.append(_compare_pages(analysis, tested, run_options, progress, bool(request.pages)))
        if request.probe:
            from reviews.pipeline.probe import probe

            tested = assess(review, evidence)
            evidence.append(probe(analysis, tested, facts, _run_options(request, change, pull), progress))
        if pull:
            evidence += pull.evidence(review)
            review = review.model_copy(update={"notes": [*review.notes, *pull.notes]})
        return Reviewed(assess(review, evidence, request.fail_on), analysis.scope, pull)


def finish(reviewed: Reviewed, output: str, post: bool, fail_on: Severity | None) -> int:
    """Shows and posts the review, and returns the exit status."""
    review, scope, pull = reviewed
    _show(review, scope, output)
    posted = _post(pull, review, fail_on) if pull and post else True
    assert review.verdict
    if review.verdict.state == "failed" or (fail_on and blocking_risks(review, fail_on)):
        return FAILED
    return DONE if posted and review.verdict.state != "incomplete" else INCOMPLETE


def _run_options(request: Request, change: Change, pull: "PullRequest | None") -> "RunOptions":
    options = request.run_options(change)
    if not pull:
        return options
    head_scope, base_scope = f"pull/{pull.pull.number}", f"base {pull.pull.base.ref}"
    return replace(options, head_scope=head_scope, base_scope=base_scope, keeps_map=False)


def _compare_pages(
    analysis: Analysis, review: QaReview, options: "RunOptions", progress: Progress, starts_app: bool
) -> Evidence:
    import secrets
    import tempfile

    from reviews.pipeline.compare_pages import compare_pages

    folder = options.artifact_folder or f"{tempfile.gettempdir()}/localdost-pages-{secrets.token_hex(6)}"
    options = replace(options, artifact_folder=folder)
    compared = compare_pages(analysis, review, options, progress, starts_app=starts_app)
    if any(difference.pictures for difference in compared.comparison.differences):
        click.echo(f"The pictures are in {one_line(folder)}", err=True)
    return compared


def _open_pull(stack: ExitStack, request: Request, url: str, post: bool) -> "PullRequest":
    from reviews.pipeline.pull_request import open_pull_request

    pull = stack.enter_context(open_pull_request(url, to_post=post))
    if pull.is_fork and request.no_sandbox:
        raise InputError("A fork's code runs only in the sandbox. Leave out --no-sandbox.")
    return pull


def _show(review: QaReview, scope: ChangeScope, output: str) -> None:
    if output == "json":
        click.echo(review.model_dump_json(indent=2, ensure_ascii=True))
    elif output == "markdown":
        from reviews.render.escape import for_export
        from reviews.render.sections import report

        click.echo(for_export(report(review)))
    else:
        from rich.console import Console

        from reviews.render.terminal import WIDEST, print_review

        print_review(review, scope, Console(width=None if sys.stdout.isatty() else WIDEST))


def _post(pull: "PullRequest", review: QaReview, block_on: Severity | None) -> bool:
    from reviews.pipeline.pull_request import NotPosted

    try:
        click.echo(f"Posted: {one_line(pull.post(review, block_on))}", err=True)
    except NotPosted as error:
        click.echo(f"localdost: {one_line(str(error))}", err=True)
        return False
    return True
