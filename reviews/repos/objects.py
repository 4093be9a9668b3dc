"""Trees, blobs and diffs, through git's plumbing, which ignores a user's diff settings."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator

from reviews.engine.change import ChangedPath, Status
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_CHANGED_FILES, MAX_LISTING_BYTES, MAX_PATH_CHARS, MB
from reviews.engine.ports import Span
from reviews.repos.blobs import BlobReader
from reviews.repos.git import Git, GitError

DIFF_TREE = ("diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", "-l3000")
MAX_COMMITS, MAX_MESSAGE_CHARS = 50, 4000  # enough to tell what a change is for
PATHS_PER_CALL = 200  # a command line has a limit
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
        self._diffs: dict[tuple[str, str], tuple[ChangedPath, ...]] = {}

    def tree(self, commit: str) -> dict[str, str]:
        if commit not in self._trees:
            head = next((head for base, head in self._diffs if base == commit), None)
            self._trees[commit] = (
                _undone(self._trees[head], self._diffs[commit, head]) if head else self._listed(commit)
            )
        return self._trees[commit]

    def _listed(self, commit: str) -> dict[str, str]:
        # Folders are listed too, since a few trees that hold each other many times over make any number.
        with self.git.stream("ls-tree", "-r", "-t", "-z", "--full-tree", commit) as output:
            listing = output.read(MAX_LISTING_BYTES + 1)
            if len(listing) > MAX_LISTING_BYTES:
                raise InputError(
                    f"The list of files in {commit[:12]} is over the limit of {MAX_LISTING_BYTES // MB} MB, "
                    "or about 500,000 files. Take generated and vendored folders out of the repository."
                )
        rows, tab = listing.decode(errors="replace").split("\0"), listing.find(b"\t")
        if len(longest := max(rows, key=len)) > tab + 1 + MAX_PATH_CHARS:
            raise InputError(
                f"The path {longest[tab + 1 :][:60]}… in {commit[:12]} is over the limit of "
                f"{MAX_PATH_CHARS:,} characters, and cannot be checked out. Shorten it."
            )
        start = len("100644 blob ")
        return {row[tab + 1 :]: row[start:tab] for row in rows if row[:3] == "100"}

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return self.reader.read(ids)

    def digests(self, ids: list[str], function: Callable[[bytes], bytes]) -> dict[str, bytes]:
        return self.reader.digest(ids, function)

    def messages(self, base: str, head: str) -> list[str]:
        form = ("--no-merges", f"--max-count={MAX_COMMITS}", "--encoding=UTF-8", "--format=%x00%B%x00")
        listed = self.git.ask("rev-list", *form, f"{base}..{head}", "--") or ""
        texts = (os.fsencode(text[:MAX_MESSAGE_CHARS]) for text in listed.split("\0")[1::2])
        return [text.decode(errors="replace").strip() for text in texts][::-1]

    def changed_paths(self, base: str, head: str) -> tuple[ChangedPath, ...]:
        if (base, head) not in self._diffs:
            self.tree(head)  # refuses a tree that git would run out of memory comparing
            try:
                listing = self.git.run(*DIFF_TREE, "-z", "-M", base, head)
            except GitError:
                # Similar files are found by reading them, which fails in a copy that lacks a blob.
                listing = self.git.run(*DIFF_TREE, "-z", "-M100%", base, head)
            paths = tuple(read_changed_paths(listing))
            refuse_too_many(len(paths), "Check the base, or review it in parts.")
            self._diffs[base, head] = paths
        return self._diffs[base, head]

    def spans(self, base: str, head: str, skip: Collection[str]) -> dict[tuple[str, str], list[Span]]:
        # --text, because the change's own .gitattributes could otherwise hide a file as binary.
        options = ("-M", "--diff-filter=MR", "-p", "-U0", "--text", "--full-index", "--indent-heuristic")
        spans: dict[tuple[str, str], list[Span]] = {}
        for pathspecs in _all_but(skip, self.changed_paths(base, head)):
            where = (base, head, "--", *pathspecs)
            patch = self.git.run(*DIFF_TREE, *options, *where)
            spans |= read_spans(patch)
            if b"\r\n" in patch:  # new line endings would bury an edit in a hunk as long as the file
                edits = read_spans(self.git.run(*DIFF_TREE, *options, "--ignore-cr-at-eol", *where))
                spans |= {blobs: found for blobs, found in edits.items() if found}
        return spans


def refuse_too_many(files: int, advice: str) -> None:
    if files > MAX_CHANGED_FILES:
        raise InputError(
            f"The change touches {files:,} files, and the limit is {MAX_CHANGED_FILES:,}. {advice}"
        )


def read_changed_paths(listing: bytes) -> Iterator[ChangedPath]:
    fields = iter(listing.decode(errors="replace").split("\0")[:-1])
    for entry in fields:
        *modes_and_blobs, letter = entry[1:].split()
        old_mode, new_mode, old_blob, new_blob = (
            field if field.strip("0") else "" for field in modes_and_blobs
        )
        old_path = next(fields)
        status = STATUSES.get(letter[0], "modified")
        path = next(fields) if status == "renamed" else old_path
        yield ChangedPath(path, old_path, status, old_blob, new_blob, old_mode, new_mode)


def read_spans(patch: bytes) -> dict[tuple[str, str], list[Span]]:
    spans: dict[tuple[str, str], list[Span]] = {}
    current: list[Span] = []
    for old_blob, new_blob, *numbers in re.findall(HEADER, patch):
        if old_blob:
            current = spans[old_blob.decode(), new_blob.decode()] = []
        else:
            current.append(Span(*(int(number or 1) for number in numbers)))
    return spans


def _all_but(skip: Collection[str], paths: tuple[ChangedPath, ...]) -> Iterator[list[str]]:
    """The pathspecs of each call to git."""
    if len(skip) <= PATHS_PER_CALL:
        yield [f":(top,exclude,literal){path}" for path in skip]
        return
    edits = [edit for edit in paths if edit.old_blob and edit.new_blob and edit.path not in skip]
    for start in range(0, len(edits), PATHS_PER_CALL):
        batch = edits[start : start + PATHS_PER_CALL]
        yield [f":(top,literal){path}" for edit in batch for path in {edit.path, edit.old_path}]


def _undone(files: dict[str, str], paths: tuple[ChangedPath, ...]) -> dict[str, str]:
    """The base's tree from the head's, which is quicker than asking git for it."""
    before = dict(files)
    for changed in paths:
        before.pop(changed.path, None)
    before.update((old.old_path, old.old_blob) for old in paths if old.old_mode.startswith("100"))
    return {path: before[path] for path in sorted(before)}
