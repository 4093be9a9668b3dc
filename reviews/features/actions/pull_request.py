"""Carries out `open_pr`. Each step first looks at what is there, so a second try finishes the first."""

from reviews.engine.drafts.safety import objections
from reviews.engine.errors import InputError
from reviews.features.publishing.replies import pull_number
from reviews.models import OutwardAction
from reviews.pipeline.draft.trees import tree_of
from reviews.render.escape import plain
from reviews.repos.commits import fetch_commits
from watches.connections import repository_of
from watches.forges.github import branches
from watches.forges.github.records import Pull
from watches.forges.github.repository import Repository


class Unsafe(Exception):
    """The files may not be added to the commit on which the branch starts."""


def open_pull_request(action: OutwardAction) -> str:
    """Its address. Raises InputError, GitHubError or Unsafe."""
    run, repository = action.run, repository_of(action.run.watch.github)
    pull = repository.pull(pull_number(run))
    if pull.state != "open":
        raise InputError(f"Pull request #{pull.number} is closed. Download the patch instead.")
    if pull.head.sha != run.head_commit:
        raise InputError(
            f"The head has moved from {run.head_commit[:7]} to {pull.head.sha[:7]} since these tests ran. "
            "Draft them again on the newer run."
        )
    # A fork's commits must not come in with the tests, so its branch starts from ours.
    base = repository.info().default_branch if pull.is_fork else pull.head.ref
    start = repository.branch_tip(base) if pull.is_fork else pull.head.sha
    if not start:
        raise InputError(f"The branch {base} is gone. Download the patch instead.")
    git = fetch_commits(run.watch.location, [start, run.head_commit], lambda: repository.git_credentials)
    tree = tree_of(git, start, run.head_commit)
    for path, code in action.files.items():
        if found := objections(path, code, tree):
            raise Unsafe(f"{path}: {found[0]}")

    branch, title = f"localdost/tests-pr-{pull.number}-{run.head_commit[:7]}", f"Add tests for #{pull.number}"
    _write_branch(action, repository, branch, start, title)
    body = _body(action, pull)
    if opened := branches.pull_from(repository, branch):
        branches.describe_pull(repository, opened.number, body)
        return opened.html_url
    return branches.open_pull(repository, branch, base, title, body, draft=pull.is_fork).html_url


def _write_branch(action: OutwardAction, repository: Repository, branch: str, start: str, title: str) -> None:
    tip = repository.branch_tip(branch)
    ours = OutwardAction.objects.filter(run__subject=action.run.subject_id).exclude(commit="")
    made = ours.filter(commit=tip).first() if tip else None
    if tip and not made:
        raise InputError(f"Somebody else has written to {branch}. Delete that branch, or download the patch.")
    if made and made.files == action.files:
        return
    tree = branches.add_tree(repository, tip or start, action.files)
    commit = branches.add_commit(repository, tip or start, tree, title)
    OutwardAction.objects.filter(pk=action.pk).update(commit=commit)
    (branches.advance_branch if tip else branches.add_branch)(repository, branch, commit)


def _body(action: OutwardAction, pull: Pull) -> str:
    lead = (
        f"**This waits for #{pull.number}**, which comes from a fork. Mark it ready once that has merged."
        if pull.is_fork
        else f"Merging this adds the tests to #{pull.number}."
    )
    origin = f"Drafted by localdost for {action.run.head_commit}. Asked for by {plain(action.asked_by)}."
    return f"{lead}\n\n{action.description}\n\n{origin}"
