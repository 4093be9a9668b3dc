"""Turns what a poll saw into triggers. A branch ahead of the default one stands for a pull request."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from watches.models import Branch, Watch
from watches.signals import subject_closed
from watches.triggers import Trigger, branch_key, branch_trigger, fire

DETAILS = ["commit", "title", "author", "committed_at", "is_ahead"]


class Merge(NamedTuple):
    """A stretch of the default branch."""

    start: str
    end: str
    author: str
    title: str
    names: list[str]  # of the branches that it took in
    finished: list[Branch]  # those of them that still exist and hold nothing more, as unsaved rows


@transaction.atomic
def observe_merges(watch: Watch, default: Branch, merges: Sequence[Merge]) -> None:
    """Comes before the other branches are looked at, since one may have gone on after its merge."""
    for merge in merges:
        _store(watch, merge.finished)
        for name in merge.names:
            subject_closed.send(Watch, watch=watch, key=branch_key(name), is_merged=True)
        fire(watch, _merge_trigger(default, merge))
    _store(watch, [default])


def observe_branches(watch: Watch, default: Branch, others: Sequence[Branch]) -> None:
    """Takes unsaved rows. The first look only takes note, so old branches are not reviewed unasked."""
    known = {branch.name: branch for branch in watch.branches.all()}
    Watch.objects.filter(pk=watch.pk).update(default_branch=default.name)
    watch.default_branch = default.name
    if not known:
        _store(watch, [default, *others])
        return

    # A transaction for each, since a push of thousands would hold SQLite's write lock too long.
    for name in known.keys() - {branch.name for branch in (default, *others)}:
        with transaction.atomic():
            known[name].delete()
            _close(watch, known[name])
    for branch in (*others, default):
        before = known.get(branch.name)
        if before and (before.commit, before.is_ahead) == (branch.commit, branch.is_ahead):
            continue
        with transaction.atomic():
            _store(watch, [branch])
            if before and not branch.is_ahead:
                _close(watch, before)
            if branch.is_ahead and not (before and before.commit == branch.commit):
                fire(watch, branch_trigger(branch, default, "pr_check"))


def _store(watch: Watch, branches: Sequence[Branch]) -> None:
    for branch in branches:
        branch.watch = watch
    Branch.objects.bulk_create(
        branches, update_conflicts=True, unique_fields=["watch", "name"], update_fields=DETAILS
    )


def _close(watch: Watch, branch: Branch) -> None:
    if branch.is_ahead:
        subject_closed.send(Watch, watch=watch, key=branch_key(branch.name), is_merged=False)


def _merge_trigger(default: Branch, merge: Merge) -> Trigger:
    return Trigger(
        kind="post_merge",
        key=f"merge:{merge.end}",
        label=default.name,
        title=merge.title,
        author=merge.author,
        base_ref=merge.start[:7],
        head_ref=default.name,
        base_commit=merge.start,
        head_commit=merge.end,
        merged=tuple(map(branch_key, merge.names)),
    )
