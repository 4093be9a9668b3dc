"""Connecting to GitHub, and watching a repository there. All of it raises GitHubError."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from watches.forges.github import access, app
from watches.forges.github.addresses import site_of
from watches.forges.github.api import Api
from watches.forges.github.errors import GitHubError, NotFound, Refused
from watches.forges.github.polling import Cursor, Poll
from watches.forges.github.records import Pull, RepositoryInfo
from watches.forges.github.repository import READ_ACTIONS, Repository
from watches.locations import watch_of
from watches.models import GitHubConnection, GitHubLink, KnownPull, Watch
from watches.signals import picked_again

TOKEN_MARGIN = timedelta(minutes=16)  # outlasts the longest fetch
WATCHED_BY_URL = "It is watched already by its git URL. Remove that watch first."
LOST_KEY = "The stored credentials cannot be read, since their key was lost. Connect GitHub again."


def connect_with_token(address: str, token: str) -> GitHubConnection:
    site = site_of(address)
    login = access.login_of(Api(site, token))
    return GitHubConnection.objects.create(site=site, login=login, token=token)


def replace_token(connection: GitHubConnection, token: str) -> None:
    login = access.login_of(Api(connection.site, token))
    if login != connection.login:
        raise GitHubError(
            f"This token is {login}'s, which could not edit {connection.login}'s comments. "
            "Add it as a new connection."
        )
    connection.token = token
    connection.save(update_fields=["token"])


def connect_with_app(site: str, code: str, hook_id: str) -> GitHubConnection:
    made = app.finish_manifest(site, code)
    return GitHubConnection.objects.create(
        site=site,
        login=f"{made.slug}[bot]",
        app_id=made.id,
        app_url=made.html_url,
        private_key=made.pem,
        hook_id=hook_id,
        webhook_secret=made.webhook_secret,
    )


def repositories_of(connection: GitHubConnection) -> list[RepositoryInfo]:
    found = (
        _app(connection).repositories()
        if connection.is_app
        else access.repositories_of_user(_api(connection))
    )
    return [info for info in found if not info.archived]


def repository_of(link: GitHubLink) -> Repository:
    connection = link.connection
    if not connection.is_app:
        return Repository(_api(connection), link.full_name)
    if not (link.token and link.token_expires_at and link.token_expires_at > timezone.now() + TOKEN_MARGIN):
        _renew_token(link)
    return Repository(Api(connection.site, link.token), link.full_name)


def watch_repository(connection: GitHubConnection, full_name: str, publish: bool | None = None) -> Watch:
    """Takes note of what is there already, so that no old pull request or comment is answered unasked.

    A repository that is watched through another connection moves to this one, and keeps its runs.
    Without `publish`, a new watch publishes and a known one stays as it is.
    """
    link = GitHubLink(connection=connection, full_name=full_name)
    repository = repository_of(link)
    info = repository.info()
    link.repository_id, link.full_name = info.id, info.full_name
    known = GitHubLink.objects.filter(connection__site=connection.site, repository_id=info.id).first()
    link.publish = (known or link).publish if publish is None else publish
    link.missing_permissions = _missing_permissions(link)
    if needed := [name for name in link.missing_permissions if name != READ_ACTIONS]:
        raise Refused(f"Missing permission: {', '.join(needed)}. Grant it on GitHub, then try again.")

    if known:
        picked_again.send(Watch, link=known, picked=link)
        return known.watch

    location = f"{connection.site}/{info.full_name}"
    if watch_of(location):
        raise GitHubError(WATCHED_BY_URL)
    poll = Poll(repository, Cursor())
    poll.pulls()
    poll.comments()
    link.branch_tips = {moved.branch: moved.commit for moved in poll.branches([info.default_branch])}
    link.cursor = poll.cursor.model_dump(mode="json")
    pulls = {pull.number: pull for pull in repository.open_pulls()}
    try:
        with transaction.atomic():
            link.watch = Watch.objects.create(
                name=info.full_name[-100:],
                source=Watch.Source.GITHUB,
                location=location,
                default_branch=info.default_branch,
                polled_at=timezone.now(),
            )
            link.save()
            KnownPull.objects.bulk_create(
                KnownPull(link=link, number=number, settled=state_of(pull), **description_of(pull))
                for number, pull in pulls.items()
            )
    except IntegrityError:
        raise GitHubError(WATCHED_BY_URL) from None
    return link.watch


def state_of(pull: Pull) -> str:
    """What a review depends on: a change here is a reason for one."""
    return f"{pull.head.sha} {pull.base.ref} {'draft' if pull.draft else 'ready'}"


def description_of(pull: Pull) -> dict[str, str]:
    return {"title": pull.title.replace("\0", ""), "author": pull.author, "head_commit": pull.head.sha}


def check_permissions(link: GitHubLink) -> list[str]:
    """Names, and records, the permissions that are missing now."""
    link.permissions_checked_at = timezone.now()
    link.save(update_fields=["permissions_checked_at"])
    link.missing_permissions = _missing_permissions(link)
    link.token_expires_at = None  # an App's token keeps the permissions that it was made with
    link.save(update_fields=["missing_permissions", "token_expires_at"])
    return list(link.missing_permissions)


def _missing_permissions(link: GitHubLink) -> list[str]:
    if link.connection.is_app:
        installation = _app(link.connection).installation_for(link.full_name)
        return app.permissions_installation_lacks(installation, link.publish)
    repository = repository_of(link)
    repository.info()  # so that a revoked token is told as that, not as five missing permissions
    return access.permissions_token_lacks(repository, link.publish)


def _renew_token(link: GitHubLink) -> None:
    github_app = _app(link.connection)
    try:
        installation = github_app.installation_for(link.full_name)
    except NotFound:
        raise Refused(f"The App is not installed on {link.full_name}. Install it there on GitHub.") from None
    fresh = github_app.token(installation.id, link.repository_id)
    link.token, link.token_expires_at = fresh.token, fresh.expires_at
    still_ours = GitHubLink.objects.filter(pk=link.pk, connection=link.connection)
    still_ours.update(token=link.token, token_expires_at=link.token_expires_at)


def _api(connection: GitHubConnection) -> Api:
    if not connection.token:
        raise Refused(LOST_KEY)
    return Api(connection.site, connection.token)


def _app(connection: GitHubConnection) -> app.App:
    if not (connection.app_id and connection.private_key):
        raise Refused(LOST_KEY)
    return app.App(connection.site, connection.app_id, connection.private_key)
