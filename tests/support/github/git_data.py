"""The stand-in's Git Data API, which writes real objects."""

from tests.support.github import shapes
from tests.support.github.routes import REPO, found
from tests.support.github.server import Answer, route

WRITE = "contents:write"


def _commit(repo, sha):
    person = {"name": "localdost", "email": "tests@localhost", "date": shapes.TIMES["created_at"]}
    tree, message = repo.work.git("show", "-s", "--format=%T%n%s", sha).split("\n")
    unsigned = {"verified": False, "reason": "unsigned", **shapes.same(None, "signature payload verified_at")}
    return {
        **shapes.same(repo.url, "url html_url"),
        **shapes.same(sha, "sha node_id"),
        **shapes.same(person, "author committer"),
        "message": message,
        "tree": {"sha": tree, "url": repo.url},
        "parents": [],
        "verification": unsigned,
    }


@route("GET", REPO + "/git/commits/{commit_sha}", "contents:read")
def one_commit(call):
    return _commit(call.repo, call.args["commit_sha"])


@route("POST", REPO + "/git/blobs", WRITE)
def add_blob(call):
    file = call.github.folder / "blob"
    file.write_bytes(call.body["content"].encode())
    return {"sha": call.repo.work.git("hash-object", "-w", file), "url": call.repo.url}


@route("POST", REPO + "/git/trees", WRITE)
def add_tree(call):
    git = call.repo.work.git
    assert git("cat-file", "-t", call.body["base_tree"]) == "tree"
    git("read-tree", call.body["base_tree"])
    for entry in call.body["tree"]:
        git("update-index", "--add", "--cacheinfo", entry["mode"], entry["sha"], entry["path"])
    sha = git("write-tree")
    git("reset", "-q")
    return {"sha": sha, "url": call.repo.url, "truncated": False, "tree": []}


@route("POST", REPO + "/git/commits", WRITE)
def add_commit(call):
    parents = [word for parent in call.body["parents"] for word in ("-p", parent)]
    sha = call.repo.work.git("commit-tree", *parents, "-m", call.body["message"], call.body["tree"])
    return _commit(call.repo, sha)


@route("POST", REPO + "/git/refs", WRITE)
def add_ref(call):
    branch = call.body["ref"].removeprefix("refs/heads/")
    if branch in call.repo.branches:
        raise Answer(422, "Reference already exists")
    call.repo.move_branch(branch, call.body["sha"])
    return shapes.ref(call.repo, branch)


@route("PATCH", REPO + "/git/refs/{ref}", WRITE)
def move_ref(call):
    repo, branch, sha = call.repo, call.args["ref"].removeprefix("heads/"), call.body["sha"]
    if repo.work.git("merge-base", found(repo.branches, branch), sha) != repo.branches[branch]:
        raise Answer(422, "Update is not a fast forward")
    repo.move_branch(branch, sha)
    for pull in repo.pulls.values():
        if (pull.branch, pull.state) == (branch, "open"):
            pull.move_to(sha)
    return shapes.ref(repo, branch)


@route("PATCH", REPO + "/pulls/{pull_number}", "pull_requests:write")
def edit_pull(call):
    pull = found(call.repo.pulls, int(call.args["pull_number"]))
    pull.change("edited", body=call.body["body"])
    return shapes.pull(pull)
