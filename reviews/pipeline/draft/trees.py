"""What git knows that a snapshot leaves out."""

from reviews.engine.drafts.safety import DraftPaths
from reviews.repos.git import Git


def tree_of(git: Git, *commits: str) -> DraftPaths:
    files: set[str] = set()
    links: set[str] = set()
    for commit in set(commits):
        listing = git.run("ls-tree", "-r", "-z", "--full-tree", commit).decode(errors="replace")
        for row in filter(None, listing.split("\0")):
            path = row.partition("\t")[2]
            (files if row.startswith("100") else links).add(path)
    return DraftPaths(files, links)


def is_in_code(git: Git, commits: tuple[str, ...], text: str) -> bool:
    return (
        git.ask("grep", "--quiet", "-I", "--fixed-strings", "--ignore-case", "-e", text, *commits, "--", ":/")
        is not None
    )
