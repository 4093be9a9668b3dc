"""A watch's repository: a local one is read in place and never written to; any other is mirrored."""

import re

from reviews.engine.change import Change
from reviews.engine.errors import InputError
from reviews.models import Run
from reviews.repos.commits import fetch_commits, has_commit
from reviews.repos.git import Git
from reviews.repos.mirror import open_mirror, update_mirror
from reviews.repos.ranges import change_between, open_repository, resolve
from watches.models import Watch


def repository(watch: Watch) -> Git:
    """As it is on this machine now. It never uses the network."""
    if watch.source == Watch.Source.LOCAL:
        return open_repository(watch.location)[0]
    return open_mirror(watch.location)


def fetched_repository(watch: Watch) -> Git:
    if watch.source == Watch.Source.LOCAL:
        return repository(watch)
    return update_mirror(watch.location, credentials=watch.credentials)


def change_of(run: Run) -> Change:
    """Fetches only when this machine lacks one of the run's commits."""
    git = repository(run.watch)
    commits = (run.base_commit, run.head_commit)
    if run.watch.source == Watch.Source.GITHUB:
        git = _fetched_from_github(run.watch, commits)
    elif not all(has_commit(git, commit) for commit in commits):
        git = fetched_repository(run.watch)
    base, head = (resolve(git, commit) for commit in commits)
    return change_between(git, base, head, run.title, run.body)


def commit_of(watch: Watch, ref: str) -> str:
    """A GitHub watch's mirror holds commits and no branches, so GitHub says where a branch stands."""
    git = repository(watch)
    if watch.source != Watch.Source.GITHUB or (re.fullmatch("[0-9a-f]{40}", ref) and has_commit(git, ref)):
        return resolve(git, ref)
    from watches.connections import repository_of
    from watches.github.errors import GitHubError

    try:
        tip = repository_of(watch.github).branch_tip(ref)
    except GitHubError as error:
        raise InputError(str(error)) from None
    if tip:
        return resolve(_fetched_from_github(watch, (tip,)), tip)
    try:
        return resolve(git, ref)
    except InputError:
        raise InputError(
            f"{ref!r} is neither a branch on GitHub nor a commit of an earlier run. Check the name."
        ) from None


def _fetched_from_github(watch: Watch, commits: tuple[str, ...]) -> Git:
    from watches.connections import repository_of
    from watches.github.errors import GitHubError

    try:
        return fetch_commits(watch.location, commits, lambda: repository_of(watch.github).git_credentials)
    except GitHubError as error:
        raise InputError(str(error)) from None
