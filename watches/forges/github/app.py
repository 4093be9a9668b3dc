"""A GitHub App: made from a manifest, installed on accounts, and the source of hour-long tokens."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from watches.forges.github import repository
from watches.forges.github.access import MAX_REPOSITORIES_LISTED
from watches.forges.github.api import Api, AppKey
from watches.forges.github.records import AccessToken, Installation, NewApp, RepositoryInfo

# Writing contents is for the pull requests of drafted tests, which a person asks for.
PERMISSIONS = {
    "actions": "read",
    "checks": "write",
    "contents": "write",
    "issues": "read",
    "metadata": "read",
    "pull_requests": "write",
}
EVENTS = ["check_run", "check_suite", "issue_comment", "pull_request", "push", "workflow_run"]


def manifest(
    name: str, home_url: str, redirect_url: str, setup_url: str, webhook_url: str
) -> dict[str, object]:
    """GitHub rejects a hook that it cannot reach, so with no `webhook_url` the App has none."""
    hook = {"hook_attributes": {"url": webhook_url}, "default_events": EVENTS} if webhook_url else {}
    return {
        "name": name,
        "url": home_url,
        "description": "Reviews pull requests as a senior tester would, and shows the evidence.",
        "public": False,
        "redirect_url": redirect_url,
        "setup_url": setup_url,
        "setup_on_update": True,
        "default_permissions": PERMISSIONS,
        **hook,
    }


def manifest_form_url(site: str, organization: str, state: str) -> str:
    owner = f"/organizations/{quote(organization, safe='')}" if organization else ""
    return f"{site}{owner}/settings/apps/new?state={state}"


def finish_manifest(site: str, code: str) -> NewApp:
    return Api(site).call("POST", f"/app-manifests/{quote(code, safe='')}/conversions").one(NewApp)


class App:
    def __init__(self, site: str, app_id: int, private_key: str) -> None:
        self.api = Api(site, AppKey(str(app_id), private_key))

    def installation_for(self, full_name: str) -> Installation:
        return self.api.call("GET", f"/repos/{full_name}/installation").one(Installation)

    def token(self, installation_id: int, repository_id: int | None = None) -> AccessToken:
        path = f"/app/installations/{installation_id}/access_tokens"
        body = {"repository_ids": [repository_id]} if repository_id else {}
        return self.api.call("POST", path, body=body).one(AccessToken)

    def repositories(self) -> Iterator[RepositoryInfo]:
        for installation in self.api.pages(Installation, "/app/installations"):
            if not installation.suspended_at:
                api = Api(self.api.site, self.token(installation.id).token)
                found = api.pages(RepositoryInfo, "/installation/repositories", key="repositories")
                yield from islice(found, MAX_REPOSITORIES_LISTED)


def permissions_installation_lacks(installation: Installation, to_publish: bool) -> list[str]:
    needed = [repository.READ_CONTENTS, repository.READ_PULLS, repository.READ_ACTIONS]
    needed += [repository.WRITE_PULLS, repository.WRITE_CHECKS] if to_publish else []
    granted = {
        f"{name.replace('_', ' ').capitalize()}: {level}"
        for name, highest in installation.permissions.items()
        for level in ("read", highest)
    }
    return [permission for permission in needed if permission not in granted]
