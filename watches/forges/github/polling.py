"""Finds the same events as webhooks do. Addresses are constant, so an idle repository answers only 304s."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from typing import TypeVar
from urllib.parse import quote

from pydantic import BaseModel

from watches.forges.github.api import PAGE_SIZE, Query, Reply
from watches.forges.github.errors import Rejected
from watches.forges.github.events import BranchMoved, CiFinished, CommentChanged, Event, PullChanged
from watches.forges.github.records import Branch, Comment, Pull, RepositoryInfo, WorkflowRun
from watches.forges.github.repository import (
    READ_ACTIONS,
    READ_CONTENTS,
    READ_METADATA,
    READ_PULLS,
    Repository,
)

NEWEST_FIRST = {"sort": "updated", "direction": "desc"}
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)

Dated = TypeVar("Dated", bound=Pull | Comment)


class Cursor(BaseModel):
    """Where the last poll stopped. The times are GitHub's, so our own clock does not matter."""

    etags: dict[str, str] = {}
    newest: dict[str, datetime] = {}
    finished_runs: list[str] | None = None


class Poll:
    """Moves the cursor as it reads. A first poll only finds the present."""

    def __init__(self, repository: Repository, cursor: Cursor) -> None:
        self.repository = repository
        self.cursor = cursor

    def info(self) -> RepositoryInfo | None:
        reply = self._if_changed("", READ_METADATA, {})
        return reply.one(RepositoryInfo) if reply else None

    def pulls(self) -> list[Event]:
        pulls = self._updated(Pull, "/pulls", {"state": "all", **NEWEST_FIRST})
        return [PullChanged(number=pull.number) for pull in pulls]

    def comments(self) -> list[Event]:
        comments = self._updated(Comment, "/issues/comments", NEWEST_FIRST)
        return [CommentChanged(comment=c) for c in comments if re.search(r"/pull/\d+#", c.html_url)]

    def branches(self, patterns: Sequence[str]) -> Iterator[BranchMoved]:
        """Every branch that starts as a pattern does, once any of them has moved."""
        for pattern in patterns:
            path = "/git/matching-refs/heads/" + quote(re.split(r"[*?\[]", pattern)[0])
            if reply := self._if_changed(path, READ_CONTENTS, {}):
                for branch in reply.many(Branch):
                    yield BranchMoved(branch=branch.ref.removeprefix("refs/heads/"), commit=branch.sha)

    def workflow_runs(self) -> list[Event]:
        query: Query = {"status": "completed", "exclude_pull_requests": "true", "per_page": PAGE_SIZE}
        if not (reply := self._if_changed("/actions/runs", READ_ACTIONS, query)):
            return []
        commits = {f"{r.id}.{r.run_attempt}": r.head_sha for r in reply.many(WorkflowRun, "workflow_runs")}
        known = set(commits if self.cursor.finished_runs is None else self.cursor.finished_runs)
        self.cursor.finished_runs = list(commits)
        return [CiFinished(commit=sha) for sha in {sha for run, sha in commits.items() if run not in known}]

    def _updated(self, kind: type[Dated], path: str, query: Query) -> list[Dated]:
        """Oldest first. Times are whole seconds, so what shares the cursor's second is reported again."""
        first = self._if_changed(path, READ_PULLS, {**query, "per_page": PAGE_SIZE})
        if not first:
            return []
        since = self.cursor.newest.get(path)
        times = [item.updated_at for item in first.many(kind)]
        self.cursor.newest[path] = max([since or LONG_AGO, *times])
        if not since:
            return []
        items = self.repository.api.pages(kind, self.repository.path + path, READ_PULLS, query, first=first)
        return list(takewhile(lambda item: item.updated_at >= since, items))[::-1]

    def _if_changed(self, path: str, needs: str, query: Query) -> Reply | None:
        etag = self.cursor.etags.get(path, "")
        try:
            reply = self.repository.api.call("GET", self.repository.path + path, needs, query, etag=etag)
        except Rejected:
            if needs == READ_CONTENTS:  # a repository with no commit yet
                return None
            raise
        if reply.status == 304:
            return None
        self.cursor.etags[path] = reply.headers.get("etag", "")
        return reply
