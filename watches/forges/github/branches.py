"""Adding files on a new branch through the Git Data API, and opening its pull request."""

from collections.abc import Mapping
from urllib.parse import quote

from pydantic import AliasPath, Field

from watches.forges.github.records import Pull, Record, Sha
from watches.forges.github.repository import READ_CONTENTS, READ_PULLS, WRITE_PULLS, Repository

WRITE_CONTENTS = "Contents: write"
PLAIN_FILE = "100644"


class GitObject(Record):
    sha: Sha


class Commit(GitObject):
    tree: Sha = Field(validation_alias=AliasPath("tree", "sha"))


def tree_id(repository: Repository, commit: str) -> str:
    return (
        repository.api.call("GET", f"{repository.path}/git/commits/{commit}", READ_CONTENTS).one(Commit).tree
    )


def add_tree(repository: Repository, commit: str, files: Mapping[str, str]) -> str:
    """The commit's files, and these."""
    entries = [
        {
            "path": path,
            "mode": PLAIN_FILE,
            "type": "blob",
            "sha": _add(repository, "blobs", {"content": text, "encoding": "utf-8"}),
        }
        for path, text in files.items()
    ]
    return _add(repository, "trees", {"base_tree": tree_id(repository, commit), "tree": entries})


def add_commit(repository: Repository, parent: str, tree: str, message: str) -> str:
    return _add(repository, "commits", {"message": message, "tree": tree, "parents": [parent]})


def add_branch(repository: Repository, branch: str, commit: str) -> None:
    body = {"ref": f"refs/heads/{branch}", "sha": commit}
    repository.api.call("POST", f"{repository.path}/git/refs", WRITE_CONTENTS, body=body)


def advance_branch(repository: Repository, branch: str, commit: str) -> None:
    """GitHub rejects it unless it is a fast-forward."""
    path = f"{repository.path}/git/refs/heads/{quote(branch)}"
    repository.api.call("PATCH", path, WRITE_CONTENTS, body={"sha": commit, "force": False})


def pull_from(repository: Repository, branch: str) -> Pull | None:
    owner = repository.path.split("/")[2]
    query = {"state": "open", "head": f"{owner}:{branch}"}
    pulls = repository.api.pages(Pull, f"{repository.path}/pulls", READ_PULLS, query)
    return next((pull for pull in pulls if pull.head.ref == branch and not pull.is_fork), None)


def open_pull(repository: Repository, branch: str, base: str, title: str, body: str, draft: bool) -> Pull:
    fields = {"head": branch, "base": base, "title": title, "body": body, "draft": draft}
    return repository.api.call("POST", f"{repository.path}/pulls", WRITE_PULLS, body=fields).one(Pull)


def describe_pull(repository: Repository, number: int, body: str) -> None:
    repository.api.call("PATCH", f"{repository.path}/pulls/{number}", WRITE_PULLS, body={"body": body})


def _add(repository: Repository, kind: str, body: Mapping[str, object]) -> str:
    reply = repository.api.call("POST", f"{repository.path}/git/{kind}", WRITE_CONTENTS, body=body)
    return reply.one(GitObject).sha
