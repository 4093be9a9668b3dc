"""Fetching commits by id, which holds whatever has happened to their branch or pull request since."""

from collections.abc import Callable, Iterable

from reviews.repos.git import Git
from reviews.repos.mirror import open_mirror, update_mirror


def has_commit(git: Git, commit: str) -> bool:
    return git.ask("cat-file", "-e", f"{commit}^{{commit}}") is not None


def fetch_commits(url: str, commits: Iterable[str], credentials: Callable[[], str]) -> Git:
    """Each gets a ref, so that git keeps it. Nothing is asked of the network when all are here."""
    git = open_mirror(url)
    wanted = [f"+{commit}:refs/commits/{commit}" for commit in set(commits) if not has_commit(git, commit)]
    return update_mirror(url, wanted, credentials()) if wanted else git
