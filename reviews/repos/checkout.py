"""Writes a commit's files into a folder, without touching the repository."""

import os

from reviews.repos.git import Git
from reviews.repos.mirror import check_mirror
from reviews.repos.scratch import scratch_folder


def check_out(git: Git, commit: str, folder: str) -> list[str]:
    """Returns the paths that were left out because this copy of the repository lacks their content.

    The folder gets no .git, and no filter or hook runs: the change's .gitattributes could name any of them.
    """
    objects = git.line("rev-parse", "--path-format=absolute", "--git-path", "objects")
    object_format = "sha256" if len(commit) == 64 else "sha1"
    with scratch_folder() as scratch:
        bare = Git(scratch, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
        bare.run("init", "--quiet", "--bare", "--template=", f"--object-format={object_format}")
        writer = Git(folder, bare.variables).with_variables(
            GIT_DIR=scratch, GIT_WORK_TREE=folder, GIT_OBJECT_DIRECTORY=objects
        )
        writer.run("read-tree", commit)
        if writer.ask("checkout-index", "--all", "--force") is not None:
            return []
        check_mirror(git)
        return writer.line("ls-files", "--deleted", "-z").split("\0")[:-1]
