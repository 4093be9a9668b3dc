"""One repository on GitHub. Diffs and files come from git, so no call here depends on a change's size."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from watches.forges.github.api import PAGE_SIZE, Api, parsed
from watches.forges.github.errors import NotFound, Refused, Rejected
from watches.forges.github.records import (
    Artifact,
    Branch,
    Collaborator,
    Comment,
    Edit,
    Job,
    Pull,
    RepositoryInfo,
    WorkflowRun,
)

# As GitHub's settings pages name them.
READ_METADATA = "Metadata: read"
READ_CONTENTS = "Contents: read"
READ_PULLS = "Pull requests: read"
WRITE_PULLS = "Pull requests: write"
READ_ACTIONS = "Actions: read"
WRITE_CHECKS = "Checks: write"
WRITE_STATUSES = "Commit statuses: write"

EDIT_HISTORY = """
query($id: ID!, $count: Int!) {
  node(id: $id) { ... on IssueComment { userContentEdits(first: $count) { nodes { diff editedAt } } } }
}"""


class Repository:
    def __init__(self, api: Api, full_name: str) -> None:
        self.api = api
        self.path = f"/repos/{full_name}"
        self.web_url = f"{api.site}/{full_name}"

    @property
    def git_credentials(self) -> str:
        return f"x-access-token:{self.api.token}" if self.api.token else ""

    def info(self) -> RepositoryInfo:
        return self.api.call("GET", self.path, READ_METADATA).one(RepositoryInfo)

    def can_write(self, login: str) -> bool:
        """Maintainers count as writers. A comment's `author_association` cannot tell this."""
        path = f"{self.path}/collaborators/{quote(login, safe='')}/permission"
        try:
            return self.api.call("GET", path, READ_METADATA).one(Collaborator).permission in (
                "admin",
                "write",
            )
        except NotFound:  # a bot, or a deleted account
            return False

    def pull(self, number: int) -> Pull:
        return self.api.call("GET", f"{self.path}/pulls/{number}", READ_PULLS).one(Pull)

    def open_pulls(self) -> Iterator[Pull]:
        return self.api.pages(Pull, f"{self.path}/pulls", READ_PULLS, {"state": "open"})

    def recently_merged(self, branch: str) -> list[Pull]:
        query = {"state": "closed", "base": branch, "sort": "updated", "direction": "desc"}
        closed = islice(self.api.pages(Pull, f"{self.path}/pulls", READ_PULLS, query), PAGE_SIZE)
        return [pull for pull in closed if pull.merged_at]

    def branch_tip(self, branch: str) -> str | None:
        if any(part[:1] in ("", ".") for part in branch.split("/")):  # no branch's name, but another address
            return None
        path = f"{self.path}/git/ref/heads/{quote(branch, errors='replace')}"
        try:
            return self.api.call("GET", path, READ_CONTENTS).one(Branch).sha
        except NotFound:
            return None

    def base_commit(self, pull: Pull) -> str:
        """`base.sha` is a snapshot that may lag. Once the pull request is closed, it is all there is."""
        return (pull.state == "open" and self.branch_tip(pull.base.ref)) or pull.base.sha

    def comments(self, number: int) -> Iterator[Comment]:
        return self.api.pages(Comment, f"{self.path}/issues/{number}/comments", READ_PULLS)

    def comment(self, comment_id: int) -> Comment | None:
        try:
            return self.api.call("GET", f"{self.path}/issues/comments/{comment_id}", READ_PULLS).one(Comment)
        except NotFound:
            return None

    def edits(self, comment: Comment, count: int) -> list[Edit]:
        """The latest, newest first. None where GitHub does not show the history to these credentials."""
        try:
            history = self.api.graphql(EDIT_HISTORY, id=comment.node_id, count=count)
        except (Refused, Rejected):
            return []
        match history:
            case {"node": {"userContentEdits": {"nodes": list(nodes)}}}:
                return [parsed(Edit, node) for node in nodes if node]
        return []

    def add_comment(self, number: int, body: str) -> Comment:
        path = f"{self.path}/issues/{number}/comments"
        return self.api.call("POST", path, WRITE_PULLS, body={"body": body}).one(Comment)

    def edit_comment(self, comment_id: int, body: str) -> Comment:
        path = f"{self.path}/issues/comments/{comment_id}"
        return self.api.call("PATCH", path, WRITE_PULLS, body={"body": body}).one(Comment)

    def acknowledge(self, comment_id: int) -> None:
        path = f"{self.path}/issues/comments/{comment_id}/reactions"
        self.api.call("POST", path, WRITE_PULLS, body={"content": "+1"})

    def workflow_runs(self, commit: str) -> list[WorkflowRun]:
        """The newest run of each workflow and event at this commit."""
        query = {"head_sha": commit, "exclude_pull_requests": "true"}
        runs = self.api.pages(WorkflowRun, f"{self.path}/actions/runs", READ_ACTIONS, query, "workflow_runs")
        return list({(run.workflow_id, run.event): run for run in sorted(runs, key=lambda r: r.id)}.values())

    def artifacts(self, run: WorkflowRun) -> Iterator[Artifact]:
        path = f"{self.path}/actions/runs/{run.id}/artifacts"
        return self.api.pages(Artifact, path, READ_ACTIONS, key="artifacts")

    def jobs(self, run: WorkflowRun) -> Iterator[Job]:
        return self.api.pages(Job, f"{self.path}/actions/runs/{run.id}/jobs", READ_ACTIONS, key="jobs")

    def artifact_zip(self, artifact: Artifact, max_bytes: int) -> bytes:
        return self.api.download(f"{self.path}/actions/artifacts/{artifact.id}/zip", READ_ACTIONS, max_bytes)

    def job_log(self, job: Job, max_bytes: int) -> bytes:
        return self.api.download(f"{self.path}/actions/jobs/{job.id}/logs", READ_ACTIONS, max_bytes)
