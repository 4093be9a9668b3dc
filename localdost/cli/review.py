"""`localdost review`."""

import sys
from typing import Any

import click

from localdost.cli._options import config_option, model_options, range_options, sandbox_options


@click.command("review")
@click.argument("url", required=False, metavar="[PULL_REQUEST_URL]")
@range_options
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    default="text",
    help="Default: text.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["critical", "high", "medium", "low"], case_sensitive=False),
    help="Exit with 1 on a confirmed risk of this severity or worse.",
)
@click.option("--post", is_flag=True, help="Publish the review on the pull request. Needs GITHUB_TOKEN.")
@config_option
@click.option("--coverage", multiple=True, metavar="FILE", help="An lcov, Istanbul or Cobertura report.")
@click.option("--base-coverage", multiple=True, metavar="FILE", help="The same, measured on the base.")
@model_options
@click.option("--verify-model", metavar="NAME", help="Default: LOCALDOST_VERIFY_MODEL, else the same model.")
@click.option(
    "--tool-mode",
    type=click.Choice(["none", "read"]),
    default="none",
    help="With read, claude-cli may read the repository's files.",
)
@click.option(
    "--max-prompt-kb", type=click.IntRange(min=4), default=160, metavar="KB", help="Per round. Default: 160."
)
@click.option("--run-tests", is_flag=True, help="Run every test in a sandbox, those that it reaches first.")
@click.option("--only-reached", is_flag=True, help="Run only the tests that it reaches, for a long suite.")
@click.option(
    "--pages/--no-pages",
    default=None,
    help="Also start the app to compare its pages; or compare nothing, not even what the tests see.",
)
@click.option("--probe", is_flag=True, help="Undo the riskiest hunks, to see whether a test notices.")
@sandbox_options
def command(url: str | None, output: str, post: bool, run_tests: bool, **options: Any) -> None:
    """Say what a change could break, and what to test.

    \b
    Examples:
      localdost review
      localdost review --base main --head my-branch --run-tests
      localdost review --pages --probe --artifacts pictures
      localdost review --coverage coverage/lcov.info --fail-on high
      localdost review --backend anthropic --format markdown
      localdost review https://github.com/OWNER/NAME/pull/58 --post

    \b
    Exit status:
      0  done
      1  the change breaks a test or a page, or --fail-on was met
      2  bad usage or input
      3  the review, or something that it should have run, is incomplete
    """
    if url and (options["base"] or options["head"] or options["repo"] != "."):
        raise click.UsageError("A pull request names its own range. Leave out --repo, --base and --head.")
    if post and not url:
        raise click.UsageError("--post needs a pull request's URL.")

    run_tests = run_tests or options["only_reached"]

    from localdost.cli._opening import opening

    checks_out = run_tests and not options["no_sandbox"]
    with opening(None if url else options["repo"], options["base"], options["head"], checks_out) as opened:
        from localdost.cli._request import Request
        from localdost.cli._reviewing import finish, run_review

        reviewed = run_review(Request(**options), opened, url, post, run_tests)
    sys.exit(finish(reviewed, output, post, options["fail_on"]))
