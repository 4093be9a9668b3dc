"""From what a user typed (a repository and two revisions) to a Change."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from reviews.engine.change import Change, Snapshot
from reviews.engine.errors import InputError
from reviews.repos.git import Git, GitError
from reviews.repos.objects import GitRepository

USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")
BRANCHES = ("refs/heads", "refs/remotes")


@contextmanager
def open_change(location: str = ".", base: str | None = None, head: str | None = None) -> Iterator[Change]:
    """With no base, the default branch; with no head, the working tree, or HEAD where there is none."""
    with ExitStack() as stack:
        if not os.path.isdir(os.path.expanduser(location)):
            from reviews.repos.mirror import verify_mirror_on_error

            stack.enter_context(verify_mirror_on_error(location))
        git, has_work_tree = open_repository(location)
        base_name = base or default_branch(git)
        base_tip, head_commit, merge_base = _resolve_range(git, base_name, head or "HEAD")
        if not base and _may_be_the_change_itself(git, base_name, head or "HEAD"):
            raise _no_base(git, f"{_short(base_name)} would be compared with itself")
        if has_work_tree and not head:
            from reviews.repos.worktree import working_tree_commit

            git, head_commit = stack.enter_context(working_tree_commit(git, head_commit))
            merge_base = None  # a merge in progress gives the working tree another
        change = change_between(git, base_tip, head_commit, merge_base=merge_base)
        if not base and change.head.commit == change.base.commit:
            _refuse_an_empty_range(git, base_name)
        with _repository_of(change).reader.keeping_git():
            yield change


def open_repository(location: str) -> tuple[Git, bool]:
    """The repository at a path or URL, and whether it has a working tree."""
    folder = os.path.abspath(os.path.expanduser(location))
    if not os.path.isdir(folder):
        from reviews.repos.mirror import is_url, update_mirror

        if not is_url(location):
            raise InputError(f"There is no folder at {location}. Give the path or URL of a git repository.")
        return update_mirror(location), False
    try:
        inside, *up = Git(folder).line("rev-parse", "--is-inside-work-tree", "--show-cdup").split("\n")
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        raise InputError(
            f"{folder} is not a git repository. Run this inside one, or name one with --repo."
        ) from None
    if inside != "true":
        return Git(folder), False
    return Git(os.path.normpath(os.path.join(os.path.realpath(folder), *up))), True


def change_between(
    git: Git, base_tip: str, head: str, title: str = "", body: str = "", merge_base: str | None = None
) -> Change:
    """Takes two commit ids."""
    merge_base = merge_base or git.ask("merge-base", base_tip, head)
    if not merge_base:
        pair = f"{base_tip[:12]} and {head[:12]} have no merge base"
        if git.line("rev-parse", "--is-shallow-repository") == "true":
            raise InputError(f"{pair} in this shallow clone. Run `git fetch --unshallow` and try again.")
        raise InputError(f"{pair}. Choose a base that shares history with the head.")
    repository = GitRepository(git)
    snapshots = {
        commit: Snapshot(repository, commit, commit == head) for commit in (merge_base, head, base_tip)
    }
    paths = repository.changed_paths(merge_base, head)
    return Change(snapshots[merge_base], snapshots[head], snapshots[base_tip], paths, title, body)


def _resolve_range(git: Git, base: str, head: str) -> tuple[str, str, str | None]:
    """Both ends and their merge base, in one call of git. Failing that, each end by itself."""
    answer = git.ask("rev-parse", "--revs-only", "--end-of-options", f"{base}^{{commit}}...{head}^{{commit}}")
    found = re.fullmatch(r"(\w+)\n(\w+)\n\^(\w+)", answer or "")
    return (found[2], found[1], found[3]) if found else (resolve(git, base), resolve(git, head), None)


def resolve(git: Git, revision: str) -> str:
    """The commit id of a revision. A branch that exists only on origin is found too."""
    for name in (revision, f"origin/{revision}"):
        commit = git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if commit and commit.isalnum():
            return commit
    if revision == "HEAD":
        raise InputError("HEAD names no commit in this repository. Commit something, or give --head.")
    raise InputError(
        f"{revision!r} is not a branch, tag or commit in this repository. Check the name, or fetch it first."
    )


def default_branch(git: Git) -> str:
    if name := git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return name
    if git.line("rev-parse", "--is-bare-repository") == "true":
        name = git.ask("symbolic-ref", "--quiet", "HEAD")
        if name and git.ask("rev-parse", "--verify", "--quiet", name):
            return name
    branches = git.line("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin").split()
    for usual in USUAL_DEFAULT_BRANCHES:
        for name in (f"refs/heads/{usual}", f"refs/remotes/origin/{usual}"):
            if name in branches:
                return name
    if len(branches) == 1:
        return branches[0]
    if not branches and not git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
        raise InputError("This repository has no branch with a commit. Commit something, or give --base.")
    raise _no_base(git, "The default branch is unknown: there is no origin/HEAD, main or master")


def _may_be_the_change_itself(git: Git, default: str, head: str) -> bool:
    """A clone of one branch takes that branch for the default, whichever it is."""
    name = _short(default)
    if name in USUAL_DEFAULT_BRANCHES or not git.line("remote"):
        return False
    fetched = git.ask("config", "--get-all", "remote.origin.fetch") or ""
    if "*" in fetched and git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return False
    branch = git.ask("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", head) or ""
    if branch.startswith(BRANCHES):
        return _short(branch) == name
    return git.is_ancestor(resolve(git, head), of=default)


def _refuse_an_empty_range(git: Git, default: str) -> None:
    """The base holds the head. That is no news where the base is a guess."""
    name, names = _short(default), _branch_names(git)
    if names == {name}:
        raise _no_base(git, f"The only branch here, {name}, would be compared with itself")
    # origin/HEAD is whatever the cloned repository had checked out.
    if name not in USUAL_DEFAULT_BRANCHES and not names.isdisjoint(USUAL_DEFAULT_BRANCHES):
        raise _no_base(git, f"{name} would be compared with itself")


def _no_base(git: Git, cause: str) -> InputError:
    remotes = git.line("remote").split()
    has_a_choice = len(names := _branch_names(git)) > 1 and not names.isdisjoint(USUAL_DEFAULT_BRANCHES)
    if has_a_choice or not remotes:
        advice = "Name the branch that the change merges into with --base"
    else:
        remote = "origin" if "origin" in remotes else remotes[0]
        name = "master" if "master" in names else "main"
        deepen = "--unshallow " if git.line("rev-parse", "--is-shallow-repository") == "true" else ""
        advice = (
            f"Fetch the branch that the change merges into, as in `git fetch {deepen}{remote} "
            f"{name}:refs/remotes/{remote}/{name}`, and give --base {remote}/{name}"
        )
    return InputError(
        f"{cause}. {advice}. --base HEAD~1 takes the last commit, and --base HEAD only uncommitted work."
    )


def _branch_names(git: Git) -> set[str]:
    return set(map(_short, git.line("for-each-ref", "--format=%(refname)", *BRANCHES).split())) - {"HEAD"}


def _short(ref: str) -> str:
    """A branch's name, here or on a remote."""
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]


def git_of(change: Change) -> Git:
    """For steps that need more than the engine's port, such as a checkout or a commit message."""
    return _repository_of(change).git


def _repository_of(change: Change) -> GitRepository:
    repository = change.head.repository
    assert isinstance(repository, GitRepository)
    return repository
