"""Writes a commit's files into a folder, with a .git of its own, without touching the repository."""

import os
from collections.abc import Iterator

from reviews.engine.limits import MAX_CHECKOUT_COMMITS
from reviews.repos.git import Git
from reviews.repos.mirror import check_mirror


def check_out(git: Git, commit: str, folder: str) -> list[str]:
    """Returns the paths that were left out because this copy of the repository lacks their content.

    Its .git holds that commit, the commits before it without their files, and their tags: no remote, no
    setting and no other branch. Run no git in it afterwards, since the change's code can write its settings.
    """
    own = borrowing_repository(git, folder, commit)
    own.run("read-tree", commit)
    absent = []
    if own.ask("checkout-index", "--all", "--force", "--index") is None:
        check_mirror(git)
        absent = own.line("ls-files", "--deleted", "-z").split("\0")[:-1]
    _copy_history(git, own, commit)
    os.remove(f"{folder}/.git/objects/info/alternates")
    return absent


def borrowing_repository(git: Git, folder: str, commit: str) -> Git:
    """A new repository, at `commit`, that reads the objects of `git`.

    It has no settings, so no filter, merge driver or hook runs: a change's .gitattributes could name any.
    """
    objects, shallow = git.line(
        "rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow"
    ).split("\n")
    own = Git(folder, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "0"})
    own.run("init", "--quiet", "--template=", f"--object-format={'sha256' if len(commit) == 64 else 'sha1'}")
    _write(folder, "objects/info/alternates", [objects])
    _write(folder, "HEAD", [commit])
    if os.path.exists(shallow):
        with open(shallow) as boundary:
            _write(folder, "shallow", boundary.read().split())
    return own


def _copy_history(git: Git, own: Git, commit: str) -> None:
    rows = own.line("rev-list", "--parents", f"--max-count={MAX_CHECKOUT_COMMITS}", commit).split("\n")
    parents = {row[0]: row[1:] for row in map(str.split, rows)}
    tags = dict(_tags_of(git, set(parents)))
    files = own.line(
        "rev-list", "--objects", "--no-object-names", "--missing=allow-any", f"{commit}^{{tree}}"
    )
    wanted = "\n".join([*parents, *tags.values(), files, ""])
    # Stored objects are copied as they are; the rest is not worth compressing for one run.
    own.run("pack-objects", "--window=0", "--compression=0", ".git/objects/pack/pack", stdin=wanted.encode())
    _write(own.folder, "packed-refs", [f"{target} {name}" for name, target in tags.items()])
    if cut := [each for each, above in parents.items() if not all(map(parents.__contains__, above))]:
        _write(own.folder, "shallow", cut)


def _tags_of(git: Git, commits: set[str]) -> Iterator[tuple[str, str]]:
    listed = git.ask("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/tags") or ""
    for name, target, tagged in (row.split(" ") for row in listed.split("\n") if row):
        if (tagged or target) in commits:
            yield name, target


def _write(folder: str, name: str, lines: list[str]) -> None:
    with open(f"{folder}/.git/{name}", "ab" if name == "shallow" else "wb") as file:
        file.writelines(os.fsencode(line) + b"\n" for line in lines)
