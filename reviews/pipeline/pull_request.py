"""A pull request for the command line: no server, and no state but the comment itself."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from reviews.engine.errors import InputError
from reviews.engine.evidence import Evidence, Tick
from reviews.engine.options import CoverageReport
from reviews.engine.overlay import item_files
from reviews.engine.schema import QaReview, Severity
from reviews.pipeline.ci.artifacts import CommitCi
from reviews.pipeline.ci.evidence import ci_evidence, suite_files
from reviews.pipeline.posting import UNKNOWN_EDITOR, check_of, files_url, find_comment, put_comment
from reviews.render.comment import BY_HAND, GONE, RETEST, box_id, read_comment, render_comment
from reviews.repos.commits import fetch_commits
from reviews.repos.git import GitError
from reviews.repos.objects import GitRepository
from reviews.repos.ranges import change_between
from watches.forges.github.access import login_of
from watches.forges.github.addresses import GITHUB_COM, parse_pull_url, site_of
from watches.forges.github.api import Api
from watches.forges.github.checks import put_check_run, put_status
from watches.forges.github.errors import GitHubError, NotFound
from watches.forges.github.records import Comment
from watches.forges.github.repository import Repository


class NotPosted(Exception):
    """The review stands, but GitHub does not show all of it."""


@contextmanager
def open_pull_request(url: str, to_post: bool = False) -> Iterator["PullRequest"]:
    try:
        address = parse_pull_url(url)
        token = _token_for(address.site)
        hint = "Set GITHUB_TOKEN" + (
            "" if address.site == GITHUB_COM else f" and GITHUB_SERVER_URL={address.site}"
        )
        if to_post and not token:
            raise InputError(f"--post needs a token. {hint}.")
        try:
            pull = PullRequest(Repository(Api(address.site, token), address.repository), address.number)
        except NotFound as error:
            advice = "Check the address and the token" if token else f"If it is private: {hint}"
            raise InputError(
                f"{address.repository} shows no pull request {address.number}. {advice}."
            ) from error
        yield pull
    except GitHubError as error:
        raise InputError(str(error)) from None


def _token_for(site: str) -> str:
    """A token goes only to the GitHub that it is for, not to whichever host an address names."""
    own_site = site_of(os.environ.get("GITHUB_SERVER_URL") or os.environ.get("GH_HOST") or GITHUB_COM)
    token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or ""
    return token.strip() if site == own_site else ""


class PullRequest:
    def __init__(self, repository: Repository, number: int) -> None:
        self.repository = repository
        self.pull = pull = repository.pull(number)
        self.is_fork = pull.is_fork
        base = repository.base_commit(pull)
        git = fetch_commits(repository.web_url, (base, pull.head.sha), lambda: repository.git_credentials)
        self.change = change_between(git, base, pull.head.sha, pull.title, pull.body)
        self._ci = CommitCi(repository, pull.head.sha)

    @property
    def notes(self) -> list[str]:
        """What could not be read from GitHub."""
        return self._ci.notes

    def coverage_reports(self) -> tuple[CoverageReport, ...]:
        """GitHub gives artifacts and logs only to a token."""
        return self._ci.coverage_or_note() if self.repository.api.token else ()

    def evidence(self, review: QaReview) -> list[Evidence]:
        """CI's results, and the ticks in the comment."""
        found: list[Evidence] = []
        if not self.repository.api.token:
            return found
        try:
            if self._ci.finished:
                found += ci_evidence(review, self._ci, self.change.head.files, suite_files(self.change))
        except GitHubError as error:
            self.notes.append(f"CI's results were not read. {error}")
        try:
            found += self._ticks_in(self._comment(), review)
        except GitHubError as error:
            self.notes.append(f"The ticks on the pull request were not read. {error}")
        return found

    def post(self, review: QaReview, block_on: Severity | None = None) -> str:
        """Takes an assessed review, and returns the comment's address. Raises NotPosted."""
        repository, number = self.repository, self.pull.number
        check = check_of(review, repository, f"pull-{number}", block_on)
        failures = []
        try:
            if repository.pull(number).head.sha != review.head:
                raise GitHubError("The pull request has a newer push. Review it again.")
            existing = self._comment()
            earlier = existing.body if existing else ""
            body = render_comment(review, earlier=earlier, files_url=files_url(repository, review))
            comment = put_comment(repository, number, existing, body)
        except GitHubError as error:
            failures.append(f"The comment was not posted. {error}")
        try:
            # Only an App's token, such as a workflow's, may write checks.
            (put_check_run if self._login.endswith("[bot]") else put_status)(repository, check)
        except GitHubError as error:
            failures.append(f"The check was not posted. {error}")
        if failures:
            raise NotPosted(" ".join(failures))
        return comment.html_url

    @cached_property
    def _login(self) -> str:
        return login_of(self.repository.api)

    def _comment(self) -> Comment | None:
        return find_comment(self.repository, self.pull.number, self._login)

    def _ticks_in(self, comment: Comment | None, review: QaReview) -> list[Tick]:
        posted = read_comment(comment.body if comment else "")
        ticked = posted.ticked_by_hand
        changed = self._changed_since(posted.head) if ticked else set()
        ticks = []
        for item in review.what_to_test:
            box = box_id(item.key)
            was = posted.written.get(box)
            if item.is_automated and was not in (BY_HAND, GONE):
                continue  # only a tick that an earlier version took in still counts
            if box in ticked or was == RETEST:
                files = item_files(review, item.key)
                touched = changed is None or bool(changed & files if files else changed)
                outdated = touched or box not in ticked or was == GONE
                ticks.append(Tick(key=item.key, result="passed", by=UNKNOWN_EDITOR, outdated=outdated))
        return ticks

    def _changed_since(self, commit: str) -> set[str] | None:
        """None when that commit is gone, as it may be after a force push."""
        try:
            git = fetch_commits(self.repository.web_url, [commit], lambda: self.repository.git_credentials)
            return {path.path for path in GitRepository(git).changed_paths(commit, self.pull.head.sha)}
        except GitError:
            return None
