"""Where branches landed among the commits that the default branch has gained."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from reviews.repos.git import Git

MAX_COMMITS_SEARCHED = 200  # for a squash or a rebase, from the newest

Edit = tuple[bytes, bytes]  # a file's header line, and one hunk without its line numbers


class Gain:
    """The commits from `start` to `tip`."""

    def __init__(self, git: Git, start: str, tip: str) -> None:
        self.git, self.start, self.tip = git, start, tip
        rows = (row.split() for row in git.line("rev-list", "--parents", f"{start}..{tip}").splitlines())
        self.parents = {commit: parents for commit, *parents in rows}
        self.line = git.line("rev-list", "--first-parent", "--reverse", f"{start}..{tip}").split()
        self._base_of = cache(lambda head: git.ask("merge-base", start, head))
        self._edits = cache(lambda base, head: set(_edits(git, base, head)))

    def landing_of(self, head: str) -> str | None:
        """The first commit of the line that holds `head`, or all of its edits after a squash or a rebase."""
        if head in self.parents:
            return self._brought_by[head]
        if not (base := self._base_of(head)) or not self.shares_a_file(head, self.tip):
            return None
        # What an earlier squash of the branch brought is in the default branch already.
        edits = self._edits(base, head) - self._edits(base, self.start)
        if not edits or not _files(edits) <= _files(self._edits(self.start, self.tip)):
            return None
        searched = self.line[-MAX_COMMITS_SEARCHED:]
        return next((commit for commit in searched if edits <= self._edits(self.start, commit)), None)

    def shares_a_file(self, head: str, end: str) -> bool:
        """Whether `head`'s branch and the line up to `end` change a file in common."""
        base = self._base_of(head)
        return bool(base and _files(self._edits(base, head)) & _files(self._edits(self.start, end)))

    def merges_a_branch(self, commit: str) -> bool:
        """Not so where a branch took in the default one, and was then fast-forwarded."""
        return any(parent in self.parents for parent in self.parents[commit][1:])

    @cached_property
    def _brought_by(self) -> dict[str, str]:
        brought: dict[str, str] = {}
        for end in self.line:
            waiting = [end]
            while waiting:
                if (commit := waiting.pop()) in self.parents and commit not in brought:
                    brought[commit] = end
                    waiting += self.parents[commit]
        return brought


def _files(edits: set[Edit]) -> set[bytes]:
    return {file for file, _ in edits}


def _edits(git: Git, base: str, head: str) -> Iterator[Edit]:
    patch = git.run("diff-tree", "-r", "-p", "-U0", "--full-index", "--no-renames", base, head)
    for part in re.split(rb"^diff --git ", patch, flags=re.M)[1:]:
        header, *hunks = re.split(rb"^@@ [^@]*@@", part, flags=re.M)
        # A binary file has no hunk, and its header names its content.
        yield from ((header.partition(b"\n")[0], hunk) for hunk in hunks or [header])
