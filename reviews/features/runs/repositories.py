"""A watch's repository: a local one is read in place and never written to; any other is mirrored."""

import os
import re

from reviews.engine.change import Change
from reviews.engine.errors import InputError
from reviews.models import Run
from reviews.repos.commits import fetch_commits, has_commit
from reviews.repos.git import Git, GitError
from reviews.repos.mirror import open_mirror, update_mirror
from reviews.repos.ranges import change_between, open_repository, resolve
from watches.connections import repository_of
from watches.forges.github.errors import GitHubError
from watches.models import Watch


def repository(watch: Watch) -> Git:
    """As it is on this machine now. It never uses the network."""
    if watch.source == Watch.Source.LOCAL:
        return open_folder(watch.location)
    return open_mirror(watch.location)


def open_folder(folder: str) -> Git:
    if not os.path.isdir(folder):
        raise InputError(
            f"There is no folder at {folder} on the machine that runs localdost. Check the path."
        )
    try:
        return open_repository(folder)[0]
    except GitError as error:
        raise InputError(f"git cannot read {folder}: {error}.") from None
    except InputError:
        raise InputError(f"{folder} is not a git repository. Give the folder that holds .git.") from None


def fetched_repository(watch: Watch) -> Git:
    if watch.source == Watch.Source.LOCAL:
        return repository(watch)
    return update_mirror(watch.location, credentials=watch.credentials)


def repository_with(watch: Watch, *commits: str) -> Git:
    """Fetches only when this machine lacks one of the commits."""
    if watch.source == Watch.Source.GITHUB:
        return _fetched_from_github(watch, commits)
    git = repository(watch)
    return git if all(has_commit(git, commit) for commit in commits) else fetched_repository(watch)


def change_of(run: Run) -> Change:
    git = repository_with(run.watch, run.base_commit, run.head_commit)
    base, head = (resolve(git, commit) for commit in (run.base_commit, run.head_commit))
    return change_between(git, base, head, run.title, run.body)


def commit_of(watch: Watch, ref: str) -> str:
    """A GitHub watch's mirror holds commits and no branches, so GitHub says where a branch stands."""
    git = repository(watch)
    if watch.source == Watch.Source.GIT and _is_behind(git, watch):
        git = fetched_repository(watch)
    if watch.source != Watch.Source.GITHUB or (re.fullmatch("[0-9a-f]{40}", ref) and has_commit(git, ref)):
        return resolve(git, ref)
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


def _is_behind(git: Git, watch: Watch) -> bool:
    """The last poll may have run on another machine."""
    here = git.ask("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads") or ""
    polled = {f"{name} {commit}" for name, commit in watch.branches.values_list("name", "commit")}
    return not polled <= set(here.splitlines())


def _fetched_from_github(watch: Watch, commits: tuple[str, ...]) -> Git:
    try:
        return fetch_commits(watch.location, commits, lambda: repository_of(watch.github).git_credentials)
    except GitHubError as error:
        raise InputError(str(error)) from None
