"""What a token is, and what it may do."""

from collections.abc import Iterator
from itertools import islice

from watches.forges.github.api import Api
from watches.forges.github.checks import NAME
from watches.forges.github.errors import Refused, Rejected
from watches.forges.github.records import NO_COMMIT, Account, RepositoryInfo
from watches.forges.github.repository import (
    READ_ACTIONS,
    READ_CONTENTS,
    READ_PULLS,
    WRITE_PULLS,
    WRITE_STATUSES,
    Repository,
)

MAX_REPOSITORIES_LISTED = 1000


def login_of(api: Api) -> str:
    """The author of comments made with this token. A bot's ends in "[bot]"."""
    try:
        return api.call("GET", "/user").one(Account).login
    except Refused:
        # An App's token, such as a workflow's, is no user. Only GraphQL says whose it is.
        match api.graphql("{ viewer { login } }"):
            case {"viewer": {"login": str(login)}}:
                return login.removesuffix("[bot]") + "[bot]"
        raise


def repositories_of_user(api: Api) -> Iterator[RepositoryInfo]:
    return islice(api.pages(RepositoryInfo, "/user/repos", query={"sort": "pushed"}), MAX_REPOSITORIES_LISTED)


def permissions_token_lacks(repository: Repository, to_publish: bool) -> list[str]:
    """GitHub does not list a token's permissions, so each is tried. The two writes can never succeed:
    GitHub refuses them when the permission is missing, and otherwise rejects their content."""
    probes: list[tuple[str, str, str, object]] = [
        (READ_CONTENTS, "GET", f"git/matching-refs/heads/{NAME}/", None),
        (READ_PULLS, "GET", "pulls", None),
        (READ_ACTIONS, "GET", "actions/artifacts", None),
    ]
    if to_publish:
        probes += [
            (WRITE_PULLS, "POST", "pulls", {"title": NAME, "head": "no..branch", "base": "no..branch"}),
            (WRITE_STATUSES, "POST", f"statuses/{NO_COMMIT}", {"state": "pending", "context": NAME}),
        ]
    return [needs for needs, verb, path, body in probes if _is_refused(repository, verb, path, body)]


def _is_refused(repository: Repository, verb: str, path: str, body: object) -> bool:
    try:
        repository.api.call(verb, f"{repository.path}/{path}", body=body)
    except Refused:
        return True
    except Rejected:
        pass
    return False
