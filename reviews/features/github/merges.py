"""Post-merge runs for a push to a watched branch: one for each pull request in it, and one for the rest."""

from django.db import transaction

from reviews.features.github.pulls import matches
from reviews.repos.branches import describe_commit
from reviews.repos.commits import fetch_commits
from reviews.repos.git import Git
from reviews.repos.mirror import NoSuchCommit
from watches.forges.github.records import Pull
from watches.forges.github.repository import Repository
from watches.models import GitHubLink
from watches.triggers import MAX_MERGES_AT_ONCE, Trigger, fire


def on_push(link: GitHubLink, repository: Repository, branch: str) -> None:
    if branch != link.watch.default_branch and not matches(link.merge_patterns[1:], branch):
        return
    before, after = link.branch_tips.get(branch), repository.branch_tip(branch)
    if not after or before == after:
        return
    if link.watch.on_post_merge:
        # A new branch starts where it left the default one.
        known = before or link.branch_tips.get(link.watch.default_branch)
        git, start = _start(repository, link.watch.location, known, after)
        if start and start != after:
            merged = {pull.merge_commit_sha: pull for pull in repository.recently_merged(branch)}
            line = git.line("rev-list", "--first-parent", "--reverse", f"{start}..{after}").split()
            ends = [commit for commit in line if commit in merged or commit == after]
            for end in ends[-MAX_MERGES_AT_ONCE:]:
                fire(link.watch, _trigger(repository, git, branch, start, end, merged.get(end)))
                start = end
    with transaction.atomic():
        row = GitHubLink.objects.filter(pk=link.pk)
        # The settings may have gained a branch while git was being asked.
        for tips in row.select_for_update(no_key=True).values_list("branch_tips", flat=True):
            row.update(branch_tips=tips | {branch: after})


def _start(repository: Repository, url: str, known: str | None, after: str) -> tuple[Git, str | None]:
    """Where the new commits begin. After a force push, that is where the old and new histories part."""
    git = fetch_commits(url, [after], lambda: repository.git_credentials)
    if not known:
        return git, None
    try:
        fetch_commits(url, [known], lambda: repository.git_credentials)
        shared = git.ask("merge-base", known, after)
    except NoSuchCommit:  # GitHub has dropped the commit that was overwritten
        shared = None
    return git, shared or git.ask("rev-parse", "--verify", "--quiet", f"{after}^")


def _trigger(
    repository: Repository, git: Git, branch: str, start: str, end: str, pull: Pull | None
) -> Trigger:
    author, title = (pull.author, pull.title) if pull else describe_commit(git, end)
    return Trigger(
        kind="post_merge",
        key=f"merge:{end}",
        label=f"#{pull.number} merged" if pull else branch,
        title=title,
        body=pull.body if pull else "",
        author=author,
        url=pull.html_url if pull else f"{repository.web_url}/commit/{end}",
        base_ref=start[:7],
        head_ref=branch,
        base_commit=start,
        head_commit=end,
        merged=(f"pr:{pull.number}",) if pull else (),
    )
