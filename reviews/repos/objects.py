"""Trees, blobs and diffs, through git's plumbing, which ignores a user's diff settings."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from reviews.engine.change import ChangedPath, Status
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_CHANGED_FILES
from reviews.engine.ports import Span
from reviews.repos.blobs import BlobReader
from reviews.repos.git import Git, GitError

DIFF_TREE = ("diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", "-l3000")
STATUSES: dict[str, Status] = {"A": "added", "D": "removed", "R": "renamed"}
# Without context, every line of content starts with + or -, so these match headers only. Files are told
# apart by blob id, which spares reading the quoted paths.
HEADER = rb"\n(?:index (\w+)\.\.(\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)"


class GitRepository:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.identity = ascii(git.folder)
        self.reader = BlobReader(git)
        self._trees: dict[str, dict[str, str]] = {}
        self._diffs: dict[str, tuple[str, tuple[ChangedPath, ...]]] = {}

    def tree(self, commit: str) -> dict[str, str]:
        if commit not in self._trees:
            head, paths = self._diffs.get(commit, ("", ()))
            self._trees[commit] = _undone(self.tree(head), paths) if head else self._listed(commit)
        return self._trees[commit]

    def _listed(self, commit: str) -> dict[str, str]:
        listing = self.git.run("ls-tree", "-r", "-z", "--full-tree", commit).decode(errors="replace")
        rows = (row.partition("\t") for row in listing.split("\0") if row.startswith("100"))
        return {path: entry[len("100644 blob ") :] for entry, _, path in rows}

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return self.reader.read(ids)

    def digests(self, ids: list[str], function: Callable[[bytes], bytes]) -> dict[str, bytes]:
        return self.reader.digest(ids, function)

    def changed_paths(self, base: str, head: str) -> tuple[ChangedPath, ...]:
        try:
            listing = self.git.run(*DIFF_TREE, "-z", "-M", base, head)
        except GitError:
            # Similar files are found by reading them, which fails in a copy that lacks a blob.
            listing = self.git.run(*DIFF_TREE, "-z", "-M100%", base, head)
        fields = iter(listing.decode(errors="replace").split("\0")[:-1])
        paths = []
        for entry in fields:
            *modes_and_blobs, letter = entry[1:].split()
            old_mode, new_mode, old_blob, new_blob = (
                field if field.strip("0") else "" for field in modes_and_blobs
            )
            old_path = next(fields)
            status = STATUSES.get(letter[0], "modified")
            path = next(fields) if status == "renamed" else old_path
            paths.append(ChangedPath(path, old_path, status, old_blob, new_blob, old_mode, new_mode))
        if len(paths) > MAX_CHANGED_FILES:
            raise InputError(
                f"The change touches {len(paths):,} files, and the limit is {MAX_CHANGED_FILES:,}. "
                "Check the base, or review it in parts."
            )
        if base != head and head not in self._diffs:
            self._diffs[base] = (head, tuple(paths))
        return tuple(paths)

    def spans(self, base: str, head: str, skip: Collection[str]) -> dict[tuple[str, str], list[Span]]:
        # --text, because the change's own .gitattributes could otherwise hide a file as binary.
        patch = self.git.run(
            *DIFF_TREE,
            *("-M", "--diff-filter=MR", "-p", "-U0", "--text", "--full-index", "--indent-heuristic"),
            *(base, head, "--", *(f":(top,exclude,literal){path}" for path in skip)),
        )
        spans: dict[tuple[str, str], list[Span]] = {}
        current: list[Span] = []
        for old_blob, new_blob, *numbers in re.findall(HEADER, patch):
            if old_blob:
                current = spans[old_blob.decode(), new_blob.decode()] = []
            else:
                current.append(Span(*(int(number or 1) for number in numbers)))
        return spans


def _undone(files: dict[str, str], paths: tuple[ChangedPath, ...]) -> dict[str, str]:
    """The base's tree from the head's, which is quicker than asking git for it."""
    before = dict(files)
    for changed in paths:
        before.pop(changed.path, None)
    before.update((old.old_path, old.old_blob) for old in paths if old.old_mode.startswith("100"))
    return {path: before[path] for path in sorted(before)}
