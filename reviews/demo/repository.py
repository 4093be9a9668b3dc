"""Builds the demo shop: its files are the default branch, and each patch is one more branch."""

import os
import shutil
from pathlib import Path

from reviews.repos.git import Git

FILES = Path(__file__).with_name("shop-files")
# The user's own hooks, signing key and line-ending settings have no business here.
VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    **{f"GIT_{role}_NAME": "localdost demo" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "demo@localhost" for role in ("AUTHOR", "COMMITTER")},
}


def build_shop(folder: Path) -> list[str]:
    """Returns the names of the branches, the most eventful first."""
    shutil.copytree(FILES / "main", folder, ignore=shutil.ignore_patterns("__pycache__"))
    git = Git(str(folder), VARIABLES)
    git.run("init", "--quiet", "--initial-branch=main", "--template=")
    git.run("add", "--all")
    git.run("commit", "--quiet", "--message=Open the shop")
    branches = []
    for patch in sorted((FILES / "branches").glob("*.patch")):
        branch = patch.stem.partition("-")[2]
        git.run("switch", "--quiet", "--create", branch, "main")
        git.run("am", "--quiet", "--ignore-date", str(patch))
        branches.append(branch)
    git.run("switch", "--quiet", "main")
    return branches
