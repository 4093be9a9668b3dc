"""From a pull request, as GitHub shows it now, to a run."""

from collections.abc import Iterable
from functools import partial

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_matcher
from reviews.features.publishing.requests import request_publication
from reviews.features.publishing.service import external_id
from reviews.features.runs.service import cancel, request_run, rerun
from reviews.models import Run, Subject
from reviews.repos.commits import fetch_commits
from reviews.repos.ranges import change_between
from watches.connections import description_of, repository_of, state_of
from watches.forges.github.errors import NotFound
from watches.forges.github.events import RerunAsked
from watches.forges.github.records import Pull
from watches.forges.github.repository import Repository
from watches.models import GitHubLink, Watch
from watches.models.github import lines_of
from watches.signals import subject_closed
from watches.triggers import Trigger, fire


def reconcile(link: GitHubLink, repository: Repository, number: int) -> None:
    """Acts on the present state and not on an event, so repeats and late arrivals do nothing."""
    try:
        pull = repository.pull(number)
    except NotFound:
        repository.info()  # raises when the whole repository is hidden, which closes nothing
        pull = None
    if not pull or pull.state != "open":
        is_merged = bool(pull and pull.merged_at)
        subject_closed.send(Watch, watch=link.watch, key=f"pr:{number}", is_merged=is_merged)
        link.pulls.filter(number=number).delete()
        return

    is_unmoved = link.pulls.filter(number=number, head_commit=pull.head.sha).exists()
    known, _ = link.pulls.update_or_create(number=number, defaults=description_of(pull))
    # Turning into a draft is no reason for another review, though becoming ready is.
    is_settled = known.settled in (state_of(pull), state_of(pull.model_copy(update={"draft": False})))
    known.skipped_because = "" if is_settled else _reason_to_skip(link, repository, pull)
    if not is_settled and not known.skipped_because:
        fire(link.watch, _trigger(repository, pull))
        known.settled = state_of(pull)
    known.save(update_fields=["settled", "skipped_because"])

    subject = subject_of(link, number)
    if not is_unmoved and subject and (latest := subject.latest_run):
        if latest.head_commit != pull.head.sha:
            cancel(latest)
        request_publication(latest)  # the comment must not pass for a report on another push


def review_now(
    link: GitHubLink, number: int, user: User | None = None, repository: Repository | None = None
) -> Run:
    """For a person who asks, so the watch's skip rules do not apply."""
    repository = repository or repository_of(link)
    pull = repository.pull(number)
    if pull.state != "open":
        raise InputError(f"Pull request {number} is closed. Reopen it to review it.")
    settled = {"settled": state_of(pull), "skipped_because": ""}
    link.pulls.update_or_create(number=number, defaults=description_of(pull) | settled)
    run = request_run(link.watch, _trigger(repository, pull), user)
    return run if run.is_active else rerun(run.subject, user)


def rerun_from_button(link: GitHubLink, event: RerunAsked) -> None:
    """GitHub shows the button only to writers. An older commit's check must not displace the newest run."""
    for run in link.watch.runs.filter(head_commit=event.commit).select_related("subject__latest_run"):
        latest = run.subject.latest_run
        is_meant = event.external_id == external_id(run) if event.external_id else run == latest
        if is_meant and latest and latest.head_commit == event.commit:
            rerun(run.subject)


def subject_of(link: GitHubLink, number: int) -> Subject | None:
    return link.watch.subjects.filter(key=f"pr:{number}").select_related("latest_run").first()


def matches(patterns: Iterable[str], name: str) -> bool:
    """Whole names, in any letter case. `*` stops at a slash and `**` does not."""
    anchored = ("!/" + pattern[1:] if pattern.startswith("!") else "/" + pattern for pattern in patterns)
    return glob_matcher(pattern.lower() for pattern in anchored)(name.lower())


def _trigger(repository: Repository, pull: Pull) -> Trigger:
    return Trigger(
        kind="pr_check",
        key=f"pr:{pull.number}",
        label=f"#{pull.number}",
        title=pull.title,
        body=pull.body,
        author=pull.author,
        url=pull.html_url,
        is_fork=pull.is_fork,
        base_ref=pull.base.ref,
        head_ref=pull.head.ref,
        base_commit=repository.base_commit(pull),
        head_commit=pull.head.sha,
        is_current=True,
    )


def _reason_to_skip(link: GitHubLink, repository: Repository, pull: Pull) -> str:
    if link.skip_drafts and pull.draft:
        return "it is a draft"
    # Anyone can name a fork's branch, and so would choose to go unreviewed.
    branches = [pull.base.ref] if pull.is_fork else [pull.base.ref, pull.head.ref]
    for noun, setting, names in (
        ("author", link.skip_authors.replace("@", ""), [pull.author]),
        ("branch", link.skip_branches, branches),
        ("label", link.skip_labels, [label.name for label in pull.labels]),
    ):
        if any(map(partial(matches, lines_of(setting)), names)):
            return f"its {noun} is on the skip list"
    if patterns := lines_of(link.skip_paths):
        commits = (repository.base_commit(pull), pull.head.sha)
        git = fetch_commits(link.watch.location, commits, lambda: repository.git_credentials)
        paths = [name for path in change_between(git, *commits).paths for name in (path.path, path.old_path)]
        if paths and all(map(glob_matcher(patterns), paths)):
            return "all of its files are on the skip list"
    return ""
