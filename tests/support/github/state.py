"""What the stand-in holds, and what people do to it. Each act leaves the webhooks that GitHub would send."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.archives import zipped
from tests.support.github import shapes
from tests.support.repos import Repo

NO_COMMIT = "0" * 40


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Credential:
    login: str
    without: set


@dataclass
class Comment:
    id: int
    number: int
    author: str
    body: str
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)
    reactions: list = field(default_factory=list)
    edits: list = field(default_factory=list)  # as GraphQL has them: with the first text, once it is edited


@dataclass
class Pull:
    repo: "HostedRepository"
    number: int
    branch: str
    base: str
    base_sha: str
    title: str = "Change the shop"
    body: str | None = None
    author: str = "author"
    fork: bool = False
    draft: bool = False
    labels: tuple = ()
    head: str = ""
    state: str = "open"
    merge_commit: str | None = None
    updated_at: str = field(default_factory=now)

    @property
    def url(self):
        return f"{self.repo.url}/pull/{self.number}"

    @property
    def comments(self):
        return [comment for comment in self.repo.comments.values() if comment.number == self.number]

    def push(self, files, action="synchronize"):
        return self.move_to(self.repo.commit_on(self.head or self.base_sha, files), action)

    def move_to(self, commit, action="synchronize"):
        self.repo.set_ref(f"refs/pull/{self.number}/head", commit)
        if not self.fork:
            self.repo.move_branch(self.branch, commit)
        self.change(action, head=commit)
        return commit

    def change(self, action, **fields):
        vars(self).update(fields, updated_at=now())
        self.repo.announce("pull_request", self.author, action=action, pull_request=shapes.pull(self))

    def merge(self, how="merge"):
        work = self.repo.work
        work.git(
            "checkout", "-q", "--detach", self.head if how == "rebase" else self.repo.branches[self.base]
        )
        if how == "rebase":
            work.git("rebase", "-q", "--force-rebase", self.repo.branches[self.base])
        else:
            work.git("merge", "-q", "--no-commit", "--squash" if how == "squash" else "--no-ff", self.head)
            work.commit(message=self.title)
        self.change("closed", state="closed", merge_commit=work.git("rev-parse", "HEAD"))
        self.repo.move_branch(self.base, self.merge_commit)
        return self.merge_commit

    def say(self, author, body):
        comment = Comment(next(self.repo.github.ids), self.number, author, body)
        self.repo.comments[comment.id] = comment
        self._commented(comment, author, action="created")
        return comment

    def edit(self, comment, editor, body):
        before, comment.body, comment.updated_at = comment.body, body, now()
        comment.edits = comment.edits or [{"diff": before, "editedAt": comment.created_at}]
        comment.edits.append({"diff": body, "editedAt": comment.updated_at})
        self._commented(comment, editor, action="edited", changes={"body": {"from": before}})

    def tick(self, comment, editor, text="", ticked=True):
        """Clicks the first box whose line holds `text`."""
        old, new = ("- [ ]", "- [x]") if ticked else ("- [x]", "- [ ]")
        line = next(line for line in comment.body.split("\n") if line.startswith(old) and text in line)
        self.edit(comment, editor, comment.body.replace(line, new + line[5:]))

    def _commented(self, comment, sender, **details):
        self.updated_at = now()
        issue = {"number": self.number, "pull_request": {"html_url": self.url}}
        self.repo.announce(
            "issue_comment", sender, issue=issue, comment=shapes.comment(self.repo, comment), **details
        )


class HostedRepository:
    def __init__(self, github, full_name, files):
        self.github, self.full_name, self.id = github, full_name, next(github.ids)
        self.roles = {"owner": "admin", "tester": "write"}
        self.branches, self.pulls, self.comments, self.check_runs = {}, {}, {}, {}
        self.statuses, self.workflow_runs = [], []
        self.work = Repo(github.folder / f"{self.id}-work")
        self.bare = github.folder / f"{self.id}.git"
        self.work.git("init", "-q", "--bare", "-b", "main", "--template=", self.bare)
        self.move_branch("main", self.work.commit(files, "Open the shop"))

    @property
    def url(self):
        return f"{self.github.url}/{self.full_name}"

    def commit_on(self, parent, files):
        self.work.git("checkout", "-q", "--detach", parent)
        return self.work.commit(files)

    def set_ref(self, ref, commit):
        self.work.git("push", "-q", "--force", self.bare, f"{commit}:{ref}")

    def move_branch(self, branch, commit):
        self.set_ref(f"refs/heads/{branch}", commit)
        before, self.branches[branch] = self.branches.get(branch, NO_COMMIT), commit
        self.announce("push", "owner", ref=f"refs/heads/{branch}", before=before, after=commit)

    def push(self, files, branch="main"):
        self.move_branch(branch, self.commit_on(self.branches.get(branch, self.branches["main"]), files))
        return self.branches[branch]

    def add_pull(self, branch, base, **fields):
        number = len(self.pulls) + 1
        self.pulls[number] = Pull(
            self, number, branch or f"change-{number}", base, self.branches[base], **fields
        )
        return self.pulls[number]

    def open_pull(self, files, branch=None, base="main", **fields):
        pull = self.add_pull(branch, base, **fields)
        pull.push(files, "opened")
        return pull

    def finish_ci(self, commit, logs=(), artifacts=(), conclusion="success", name="CI"):
        """`logs` maps a job's name to its log, and `artifacts` an artifact's name to its files."""
        ids, stored = self.github.ids, self.github.stored
        run = {
            "id": next(ids),
            "name": name,
            "head_sha": commit,
            "conclusion": conclusion,
            "jobs": {},
            "artifacts": {},
        }
        for job, log in dict(logs).items():
            run["jobs"][job] = job_id = next(ids)
            stored[f"/storage/{job_id}"] = "".join(f"{now()} {line}\n" for line in log.split("\n")).encode()
        for artifact, files in dict(artifacts).items():
            run["artifacts"][artifact] = artifact_id = next(ids)
            stored[f"/storage/{artifact_id}"] = files if isinstance(files, bytes) else zipped(files)
        self.workflow_runs.append(run)
        self.announce(
            "workflow_run", "owner", action="completed", workflow_run=shapes.workflow_run(self, run)
        )

    def press_rerun(self, check):
        self.announce("check_run", "tester", action="rerequested", check_run=shapes.check_run(self, check))

    def checks_on(self, commit):
        return [check for check in self.check_runs.values() if check["head_sha"] == commit]

    def statuses_on(self, commit):
        return [status for status in self.statuses if status["sha"] == commit]

    def latest_statuses(self, commit):
        return {status["context"]: status["state"] for status in self.statuses_on(commit)}

    def announce(self, name, sender, **payload):
        common = {"repository": shapes.repository(self), "sender": shapes.user(self.github, sender)}
        self.github.webhooks.append((name, payload | common))
