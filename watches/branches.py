"""Turns what a poll saw into triggers. A branch ahead of the default one stands for a pull request."""

from collections.abc import Sequence

from django.db import transaction

from watches.models import Branch, Watch
from watches.signals import subject_closed
from watches.triggers import Trigger, branch_key, branch_trigger, fire

DETAILS = ["commit", "title", "author", "committed_at", "is_ahead"]


@transaction.atomic
def observe_branches(watch: Watch, default: Branch, others: Sequence[Branch], has_gained: bool) -> None:
    """Takes unsaved rows. The first look only takes note, so old branches are not reviewed unasked.

    `has_gained` says that the default branch has a commit which it lacked at the last look.
    """
    known = {branch.name: branch for branch in watch.branches.all()}
    _store(watch, known, [default, *others])
    Watch.objects.filter(pk=watch.pk).update(default_branch=default.name)
    watch.default_branch = default.name
    if not known:
        return

    ahead = {branch.name: branch for branch in others if branch.is_ahead}
    for name, branch in ahead.items():
        if name not in known or known[name].commit != branch.commit:
            fire(watch, branch_trigger(branch, default, "pr_check"))
    for name, branch in known.items():
        if branch.is_ahead and name not in ahead:
            subject_closed.send(Watch, watch=watch, key=branch_key(name))
    if has_gained and (before := known.get(default.name)):
        fire(watch, _merge_trigger(before, default))


def _store(watch: Watch, known: dict[str, Branch], seen: Sequence[Branch]) -> None:
    for name in known.keys() - {branch.name for branch in seen}:
        known[name].delete()
    changed = [
        branch
        for branch in seen
        if not (old := known.get(branch.name))
        or (old.commit, old.is_ahead) != (branch.commit, branch.is_ahead)
    ]
    for branch in changed:
        branch.watch = watch
    Branch.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["watch", "name"], update_fields=DETAILS
    )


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
