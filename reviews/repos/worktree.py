"""Turns a working tree into a commit that lives outside the repository."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_UNCOMMITTED_BYTES, MB
from reviews.repos.git import Git, GitError
from reviews.repos.objects import refuse_too_many
from reviews.repos.scratch import scratch_folder

# A fixed identity and date give the same files the same commit id, so caches hit.
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "localdost"), ("EMAIL", "localdost@localhost"), ("DATE", "946684800 +0000"))
}
# Each of these would write into .git, run a hook, or refuse a file over its line endings.
SETTINGS = [
    argument
    for setting in (
        "core.splitIndex=false",
        "core.safecrlf=false",
        f"core.hooksPath={os.devnull}",
        "filter.lfs.process=",
        "filter.lfs.clean=",
        "filter.lfs.required=false",
    )
    for argument in ("-c", setting)
]


@contextmanager
def working_tree_commit(git: Git, head: str) -> Iterator[tuple[Git, str]]:
    """A commit on top of `head` with the uncommitted and untracked files, and a Git that can read it."""
    objects, index, merge_head, head_tree = git.line(
        "rev-parse",
        "--path-format=absolute",
        "--git-path",
        "objects",
        "--git-path",
        "index",
        "--git-path",
        "MERGE_HEAD",
        head + "^{tree}",
    ).split("\n")
    with scratch_folder() as scratch:
        os.makedirs(f"{scratch}/objects/info")
        with open(f"{scratch}/objects/info/alternates", "wb") as alternates:
            alternates.write(os.fsencode(objects) + b"\n")
        if os.path.exists(index):
            # Git trusts an entry's timestamp only if the index is newer, so the copy keeps its time.
            shutil.copy2(index, f"{scratch}/index")
        overlay = git.with_variables(GIT_OBJECT_DIRECTORY=f"{scratch}/objects")
        writer = overlay.with_variables(GIT_INDEX_FILE=f"{scratch}/index", **IDENTITY)
        _add_all(writer)
        tree = writer.line(*SETTINGS, "write-tree", "--missing-ok")
        # During a merge the files hold the other side's work too, which is no part of this change.
        merging = ("-p", "MERGE_HEAD") if os.path.exists(merge_head) else ()
        if tree == head_tree and not merging:
            yield git, head
        else:
            yield (
                overlay,
                writer.line("commit-tree", "--no-gpg-sign", "-p", head, *merging, "-m", "Working tree", tree),
            )


def _add_all(writer: Git) -> None:
    try:
        with writer.stream(*SETTINGS, "add", "--all") as adding:
            uncommitted = writer.line(*SETTINGS, "ls-files", "-z", "-m", "-o", "--exclude-standard").split(
                "\0"
            )
            _refuse_too_much(writer.folder, set(uncommitted[:-1]))
            adding.read()
    except GitError:
        # Git refuses an untracked repository that has no commit yet.
        untracked = writer.line("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        nested = [f":(top,exclude,literal){path[:-1]}" for path in untracked if path.endswith("/")]
        if not nested:
            raise
        writer.run(*SETTINGS, "add", "--all", "--", ":/", *nested)


def _refuse_too_much(folder: str, paths: set[str]) -> None:
    advice = "List what is not part of the change in .gitignore, or give --head."
    refuse_too_many(len(paths), advice)
    sizes = {}
    for path in paths:
        with suppress(OSError):  # it was deleted
            sizes[path] = os.lstat(os.path.join(folder, path)).st_size
    if sum(sizes.values()) > MAX_UNCOMMITTED_BYTES:
        raise InputError(
            f"Uncommitted files are over the limit of {MAX_UNCOMMITTED_BYTES // MB:,} MB, "
            f"and the largest is {max(sizes, key=sizes.__getitem__)}. {advice}"
        )
