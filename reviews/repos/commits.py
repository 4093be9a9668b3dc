"""Fetching commits by id, which holds whatever has happened to their branch or pull request since."""

import os
from collections.abc import Callable, Collection

from localdost.base.locks import locked
from reviews.repos.git import Git, GitError
from reviews.repos.mirror import TAGS, open_mirror, update_mirror


def has_commit(git: Git, commit: str) -> bool:
    """With its history. A fetch that was killed can leave a commit without its parents or its files."""
    return git.ask("rev-list", "--quiet", "--objects", f"{commit}^{{commit}}", "--not", "--all") is not None


def fetch_commits(url: str, commits: Collection[str], credentials: Callable[[], str]) -> Git:
    """Each gets a ref, so that git keeps it. Nothing is asked of the network when all are here."""
    git = open_mirror(url)
    refs = {f"refs/commits/{commit}": commit for commit in commits}
    fetched = (git.ask("for-each-ref", "--format=%(refname)", *refs) or "").split()  # a fetch writes it last
    wanted = [
        f"+{commit}:{ref}" for ref, commit in refs.items() if not (ref in fetched or has_commit(git, commit))
    ]
    # With the tags, for tests that ask `git describe` for their version.
    return update_mirror(url, [*wanted, TAGS], credentials()) if wanted else git


def check_files(git: Git, commit: str) -> None:
    """A mirror has every file. One that it has lost would pass for a file that cannot be read."""
    if b" BAD\t" in git.run("ls-tree", "-r", "-l", commit):
        raise GitError(f"The mirror has lost a file of {commit[:12]}.")


def release_commits(url: str, kept: Collection[str]) -> None:
    """Git's own upkeep then drops what only the others needed. They are fetched again if asked for."""
    git = open_mirror(url)
    if os.path.isdir(git.folder):
        with locked(f"{git.folder}.lock"):
            held = (git.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/commits") or "").split()
            if orders := [f"delete refs/commits/{commit}\n" for commit in held if commit not in kept]:
                git.run("update-ref", "--stdin", stdin="".join(orders).encode())
