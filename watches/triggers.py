from dataclasses import dataclass
from typing import Literal

from watches.models import Branch, Watch
from watches.signals import triggered

MAX_MERGES_AT_ONCE = 20  # past it, the oldest merges share one run


@dataclass(frozen=True, kw_only=True)
class Trigger:
    kind: Literal["pr_check", "post_merge", "manual"]
    key: str  # groups pushes: "branch:NAME", "pr:NUMBER", "merge:COMMIT" or "range:COMMIT..COMMIT"
    label: str  # how lists name the subject: a branch's name, or "#58"
    title: str
    base_ref: str
    head_ref: str
    base_commit: str
    head_commit: str
    body: str = ""
    author: str = ""
    url: str = ""
    is_fork: bool = False
    merged: tuple[str, ...] = ()  # the keys of the branches or the pull request that a merge took in
    # The head was read from the source just now. Otherwise one seen before is taken for a late delivery.
    is_current: bool = False


def branch_key(name: str) -> str:
    return f"branch:{name}"


def branch_trigger(branch: Branch, base: Branch, kind: Literal["pr_check", "manual"]) -> Trigger:
    return Trigger(
        kind=kind,
        key=branch_key(branch.name),
        label=branch.name,
        title=branch.title,
        author=branch.author,
        base_ref=base.name,
        head_ref=branch.name,
        base_commit=base.commit,
        head_commit=branch.commit,
        is_current=True,
    )


def fire(watch: Watch, trigger: Trigger) -> None:
    """Sends the trigger, unless the watch's settings turn it off."""
    wanted = {"pr_check": watch.on_pr_check, "post_merge": watch.on_post_merge, "manual": True}
    if watch.review_enabled and not watch.paused and wanted[trigger.kind]:
        triggered.send(Watch, watch=watch, trigger=trigger)
