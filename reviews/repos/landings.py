"""Where branches landed among the commits that the default branch has gained."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain

from reviews.repos.git import Git

MAX_COMMITS_SEARCHED = 200  # for a squash or a rebase, from the newest

Edit = tuple[bytes, bytes]  # a file's header line, and one hunk without its line numbers


class NewCommits:
    """The commits from `start` to `tip`."""

    def __init__(self, git: Git, start: str, tip: str) -> None:
        self.start, self.tip = start, tip
        rows = (row.split() for row in git.line("rev-list", "--parents", f"{start}..{tip}").splitlines())
        self.parents = {commit: parents for commit, *parents in rows}
        self.line = git.line("rev-list", "--first-parent", "--reverse", f"{start}..{tip}").split()
        self._base_of = cache(lambda head: git.ask("merge-base", start, head))
        self._edits = cache(lambda base, head: dict(_edits(git, base, head)))
        self._message = cache(lambda commit: git.line("log", "-1", "--format=%B", commit))

    def landing_of(self, head: str) -> str | None:
        """The first commit of the line that holds `head`, or all of its edits after a squash or a rebase."""
        if head in self.parents:
            return self._brought_by[head]
        if not (base := self._base_of(head)):
            return None
        # What an earlier squash of the branch brought is in the default branch already.
        edits = self._edits(base, head).keys() - self._edits(base, self.start).keys()
        if not _files(edits) & _files(self._edits(self.start, self.tip)):
            return None
        searched = self.line[-MAX_COMMITS_SEARCHED:]
        whole = (commit for commit in searched if edits <= self._edits(self.start, commit).keys())
        resolved = (commit for commit in searched if self._resolves(commit, base, head, edits))
        return next(chain(whole, resolved), None)

    def _resolves(self, commit: str, base: str, head: str, edits: set[Edit]) -> bool:
        """Whether it is a squash that makes all of the edits but those that were in conflict."""
        if len(self.parents[commit]) != 1:
            return False
        [parent] = self.parents[commit]
        made, wanted = _lines(self._edits(parent, commit)), _lines(edits)
        # git's own message for a squash names the commits.
        if 2 * len(wanted & made) < max(len(wanted), 1) and head not in self._message(commit):
            return False
        ours, theirs = self._edits(base, head), self._edits(base, parent)

        def is_excused(edit: Edit) -> bool:
            own, others = ours[edit], [span for (file, _), span in theirs.items() if file == edit[0]]
            if others and _lines([edit]) <= made:
                return True  # under another heading, such as a function that was renamed
            return any(span.start < own.stop and own.start < span.stop for span in others)

        return all(map(is_excused, edits - self._edits(parent, commit).keys()))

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


def _files(edits: Iterable[Edit]) -> set[bytes]:
    return {file for file, _ in edits}


def _lines(edits: Iterable[Edit]) -> set[tuple[bytes, bytes]]:
    """Each with its file and its sign, but for those that hold no word."""
    return {(file, line) for file, hunk in edits for line in re.findall(rb"\n([-+].*\w.*)", hunk)}


def _edits(git: Git, base: str, head: str) -> Iterator[tuple[Edit, range]]:
    """Each with the lines that it replaces and the one after, since git finds neighbours in conflict."""
    patch = git.run("diff-tree", "-r", "-p", "-U0", "--full-index", "--no-renames", base, head)
    for part in re.split(rb"^diff --git ", patch, flags=re.M)[1:]:
        header, *rest = re.split(rb"^@@ -(\d+),?(\d*) [^@]*@@", part, flags=re.M)
        file = header.partition(b"\n")[0]
        if not rest:  # a binary file has no hunk, and its header names its content
            yield (file, header), range(1)
        for start, length, hunk in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            first = int(start) + (length == b"0")  # an insertion names the line before it
            yield (file, hunk), range(first, first + int(length or 1) + 1)
