"""Adding and removing watches, and reviewing what a person picks in one."""

import re
import shutil
from pathlib import Path

from django.db import IntegrityError, OperationalError

from localdost.accounts.models import User
from localdost.base.paths import home
from reviews.engine.errors import InputError
from reviews.features.runs.repositories import commit_of, repository
from reviews.features.runs.service import end_runs, request_run
from reviews.features.watches.polling import branches_in, poll
from reviews.features.watches.sources import locate, poll_now, refusing_duplicates
from reviews.jobs.trials import queue_first_trial
from reviews.models import Run
from reviews.repos.branches import describe_commit
from reviews.repos.git import Git
from reviews.repos.mirror import remove_mirror
from reviews.runner.recording.store import remove_maps
from watches.models import Branch, Watch
from watches.signals import removing
from watches.triggers import Trigger, branch_trigger

MAX_NAME_LENGTH = 100


def add_watch(location: str, name: str = "", base_branch: str = "", token: str = "") -> Watch:
    """Takes a folder or a git URL."""
    watch = Watch(base_branch=base_branch)
    locate(watch, location, token or None)
    last_part = re.split(r"[/:]", watch.location.removesuffix(".git").rstrip("/"))[-1]
    watch.name = (name or last_part or "Repository")[:MAX_NAME_LENGTH]
    with refusing_duplicates():
        watch.save()
    poll_now(watch)
    return watch


def add_and_try(location: str, **fields: str) -> Watch:
    """As a person adds one: a broken set-up shows before the first change."""
    watch = add_watch(location, **fields)
    queue_first_trial(watch)
    return watch


def set_paused(watch: Watch, paused: bool) -> None:
    watch.paused, watch.next_poll_at = paused, None
    watch.save(update_fields=["paused", "next_poll_at"])


def remove_watch(watch: Watch) -> str:
    """Deletes its runs, ticks and mirror. A local folder is left as it is. Returns a warning, if any."""
    if watch.is_demo:
        remove_demo()
        return ""
    return _remove(watch)


def remove_demo() -> None:
    for watch in Watch.objects.filter(location=str(demo_folder().resolve())) | Watch.objects.filter(
        is_demo=True
    ):
        _remove(watch)
    if demo_folder().exists():
        shutil.rmtree(demo_folder())


def demo_folder() -> Path:
    return Path(home("demo-shop"))


def _remove(watch: Watch) -> str:
    warning = " ".join(filter(None, (answer for _, answer in removing.send(Watch, watch=watch))))
    end_runs(watch.runs.all(), Run.State.CANCELLED)
    _delete(watch)
    remove_mirror(watch.location)
    remove_maps(watch.map_name)
    return warning


def _delete(watch: Watch, tries: int = 3) -> None:
    """On PostgreSQL, a worker that has not stopped yet can add a row to what is being deleted."""
    try:
        Watch.objects.filter(pk=watch.pk).delete()
    except (IntegrityError, OperationalError):
        if tries == 1:
            raise
        _delete(watch, tries - 1)


def review_branch(watch: Watch, name: str, user: User | None = None) -> Run:
    branches = _branches_now(watch, name)
    branch = branches.get(name)
    if not branch or watch.default_branch not in branches:
        raise InputError(f"There is no branch named {name} any more. Pick another.")
    if not branch.is_ahead:
        raise InputError(f"{name} has no commit that {watch.default_branch} lacks. Compare two refs instead.")
    return request_run(watch, branch_trigger(branch, branches[watch.default_branch], "manual"), user)


def _branches_now(watch: Watch, name: str) -> dict[str, Branch]:
    """Holds that branch and the default one. A folder is read afresh, for a commit of a moment ago."""
    if watch.source == Watch.Source.LOCAL:
        if watch.paused:
            default, others = branches_in(repository(watch), watch)
            return {branch.name: branch for branch in (default, *others)}
        poll(watch)
    return {branch.name: branch for branch in watch.branches.filter(name__in=[name, watch.default_branch])}


def review_range(watch: Watch, base_ref: str, head_ref: str, user: User | None = None) -> Run:
    if base_ref == watch.default_branch and _is_branch_ahead(watch, head_ref):
        return review_branch(watch, head_ref, user)
    git = repository(watch)
    base, head = commit_of(watch, base_ref), commit_of(watch, head_ref)
    if git.ask("merge-base", base, head) == head:
        raise InputError(f"{head_ref} has no commit that {base_ref} lacks. Swap them, or pick a later head.")
    author, title = describe_commit(git, head)
    base_ref, head_ref = (ref[:7] if ref in (base, head) else ref for ref in (base_ref, head_ref))
    trigger = Trigger(
        kind="manual",
        key=f"range:{base}..{head}",
        label=f"{base_ref}..{head_ref}",
        title=title,
        author=author,
        base_ref=base_ref,
        head_ref=head_ref,
        base_commit=base,
        head_commit=head,
        is_fork=watch.source == Watch.Source.GITHUB
        and any(_only_in_forks(watch, git, c) for c in (base, head)),
        is_current=True,
    )
    return request_run(watch, trigger, user)


def _is_branch_ahead(watch: Watch, name: str) -> bool:
    """A branch made since the last poll counts. As a range, its marks would not carry to its next push."""
    if watch.source == Watch.Source.LOCAL and not repository(watch).ask("show-ref", f"refs/heads/{name}"):
        return False
    branch = _branches_now(watch, name).get(name)
    return branch is not None and branch.is_ahead


def _only_in_forks(watch: Watch, git: Git, commit: str) -> bool:
    """The mirror holds forks' commits too, and naming one in a range must not make it the owner's."""
    holders = git.line("for-each-ref", "--format=%(objectname)", "--contains", commit).split()
    return set(holders) <= set(watch.runs.filter(subject__is_fork=True).values_list("head_commit", flat=True))
