"""Merges a change with its base's tip, outside the repository."""

from collections.abc import Iterator
from contextlib import contextmanager

from reviews.engine.change import Change
from reviews.repos.checkout import borrowing_repository
from reviews.repos.git import GitError
from reviews.repos.ranges import change_between, git_of
from reviews.repos.scratch import scratch_folder
from reviews.repos.worktree import IDENTITY


class Conflict(Exception):
    def __init__(self, paths: list[str]) -> None:
        super().__init__(paths)
        self.paths = paths


@contextmanager
def as_merged(change: Change) -> Iterator[Change]:
    """From the base's tip to what merging would make of it. Raises Conflict or GitError."""
    tip, git = change.base_tip.commit, git_of(change)
    if change.base.commit == tip:
        yield change
        return
    with scratch_folder() as folder:
        # `git merge-tree` would do, from git 2.38 on. This writes only the files that the change touches.
        merger = borrowing_repository(git, folder, tip).with_variables(**IDENTITY)
        merger.run("read-tree", tip)
        try:
            merger.run("merge", "--no-ff", "--quiet", "--message=Merge for the tests", change.head.commit)
        except GitError:
            entries = merger.line("ls-files", "--unmerged", "-z").split("\0")[:-1]
            if not entries:
                raise
            raise Conflict(sorted({entry.partition("\t")[2] for entry in entries})) from None
        reader = git.with_variables(GIT_OBJECT_DIRECTORY=f"{folder}/.git/objects")
        yield change_between(reader, tip, merger.line("rev-parse", "HEAD"), change.title, change.body)
