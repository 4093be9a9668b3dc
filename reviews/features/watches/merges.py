"""Merges in a folder or at a git URL, where only the commits say which branch was merged."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from reviews.repos.branches import describe_commit
from reviews.repos.git import Git
from reviews.repos.landings import NewCommits
from watches.branches import Merge
from watches.models import Branch, Watch
from watches.triggers import MAX_MERGES_AT_ONCE, branch_key

MAX_BRANCHES_TRACED = 100  # the newest, of those reviewed and of the rest
DELETED_BEFORE_MERGE = timedelta(days=1)


def merges_since(watch: Watch, git: Git, start: str, tip: str, others: Sequence[Branch]) -> list[Merge]:
    """One for each merge commit and each branch that landed, and one for any commits after the last."""
    commits = NewCommits(git, start, tip)
    now = {branch.name: branch for branch in others}
    landed: dict[str, list[str]] = {}
    finished = set()
    for name, heads in _open_branches(watch).items():
        end, is_whole = _landing(commits, heads, now.get(name))
        if end:
            landed.setdefault(end, []).append(name)
        if is_whole:
            finished.add(name)
    ends = [c for c in commits.line if c in landed or commits.merges_a_branch(c) or c == tip]
    merges, names = [], []
    for end in ends:
        names += landed.get(end, [])
        if end in ends[-MAX_MERGES_AT_ONCE:]:
            whole = [now[name] for name in names if name in finished]
            merges.append(Merge(start, end, *describe_commit(git, end), names, whole))
            start, names = end, []
    return merges


def _open_branches(watch: Watch) -> dict[str, list[str]]:
    """By name, the commits at which each was last seen and last reviewed."""
    ahead = watch.branches.filter(is_ahead=True).order_by("-committed_at")[:MAX_BRANCHES_TRACED]
    heads = {branch.name: [branch.commit] for branch in ahead}
    just_deleted = Q(closed_at__gt=timezone.now() - DELETED_BEFORE_MERGE, is_merged=False)
    reviewed = watch.subjects.filter(Q(closed_at=None) | just_deleted, key__startswith=branch_key(""))
    newest = reviewed.order_by("-latest_run").values_list("label", "latest_run__head_commit")
    for name, commit in newest[:MAX_BRANCHES_TRACED]:
        if commit and commit not in heads.setdefault(name, []):
            heads[name].append(commit)
    return heads


def _landing(commits: NewCommits, heads: list[str], now: Branch | None) -> tuple[str | None, bool]:
    """Where the branch landed, and whether all that it holds now did. `heads` are where it was before."""
    end = commits.landing_of(now.commit) if now else None
    # One that was reset to the default branch stands on that one's line, with none of its own work there.
    if now and end and (now.commit not in commits.line or commits.shares_a_file(heads[0], end)):
        return end, True
    return next(filter(None, map(commits.landing_of, heads)), None), False


def release_branch_names(watch: Watch, git: Git, tip: str, branches: Sequence[Branch]) -> None:
    """New work under a merged branch's name is a new change, unless it goes on from a squashed one."""
    ahead = {branch_key(branch.name): branch.commit for branch in branches if branch.is_ahead}
    merged = watch.subjects.filter(key__startswith=branch_key(""), is_merged=True)
    for pk, key, head in merged.values_list("pk", "key", "latest_run__head_commit"):
        if ahead.get(key, head) == head:
            continue
        if git.is_ancestor(head, of=tip) or not git.is_ancestor(head, of=ahead[key]):
            watch.subjects.filter(pk=pk).update(key=f"{key}:{pk}")  # no branch's name has a colon
