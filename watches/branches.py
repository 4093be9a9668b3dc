"""Turns what a poll saw into triggers. A branch ahead of the default one stands for a pull request."""

from collections.abc import Sequence

from django.db import transaction

from watches.models import Branch, Watch
from watches.signals import subject_closed
from watches.triggers import Trigger, branch_key, branch_trigger, fire

DETAILS = ["commit", "title", "author", "committed_at", "is_ahead"]


def observe_branches(watch: Watch, default: Branch, others: Sequence[Branch], has_gained: bool) -> None:
    """Takes unsaved rows. The first look only takes note, so old branches are not reviewed unasked.

    `has_gained` says that the default branch has a commit which it lacked at the last look.
    """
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
            if branch is default and before and has_gained:
                fire(watch, _merge_trigger(before, default))


def _store(watch: Watch, branches: Sequence[Branch]) -> None:
    for branch in branches:
        branch.watch = watch
    Branch.objects.bulk_create(
        branches, update_conflicts=True, unique_fields=["watch", "name"], update_fields=DETAILS
    )


def _close(watch: Watch, branch: Branch) -> None:
    if branch.is_ahead:
        subject_closed.send(Watch, watch=watch, key=branch_key(branch.name))


def _merge_trigger(before: Branch, after: Branch) -> Trigger:
    return Trigger(
        kind="post_merge",
        key=f"merge:{after.commit}",
        label=after.name,
        title=after.title,
        author=after.author,
        base_ref=before.commit[:7],
        head_ref=after.name,
        base_commit=before.commit,
        head_commit=after.commit,
    )
