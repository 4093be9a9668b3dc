"""Requests through PyGithub. Nothing here sleeps or repeats a write: callers decide when to try again."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from watches.forges.github.addresses import api_url
from watches.forges.github.errors import (
    GitHubError,
    NotFound,
    Pause,
    RateLimited,
    Refused,
    Rejected,
    Unavailable,
)
from watches.forges.github.records import Record

TIMEOUT_SECONDS = 15
PAGE_SIZE = 100
MAX_PAGES = 200  # of one list
SHORTEST_RATE_LIMIT_WAIT = 60  # what GitHub asks for when it names no time
MAX_DOWNLOAD_SECONDS = 60

R = TypeVar("R", bound=Record)
Query = Mapping[str, str | int]
NO_QUERY: Query = {}


class Reply(NamedTuple):
    status: int
    headers: dict[str, Any]
    data: Any

    def one(self, kind: type[R]) -> R:
        return parsed(kind, self.data)

    def many(self, kind: type[R], key: str = "") -> list[R]:
        items = self.data.get(key) if key and isinstance(self.data, dict) else self.data
        if not isinstance(items, list):
            raise Unavailable(f"GitHub's reply held no list of {kind.__name__} records.")
        return [parsed(kind, item) for item in items]


class AppKey(NamedTuple):
    app_id: str
    private_key: str


class Api:
    def __init__(self, site: str, auth: str | AppKey = "") -> None:
        from github import Auth, Github  # slow to import, and a webhook is stored without it

        self.site = site
        self.token = auth if isinstance(auth, str) else ""
        if self.token and not (self.token.isascii() and self.token.isprintable() and " " not in self.token):
            raise Refused("The token holds a space or an unusual character. Copy it again.")
        self._requester = Github(
            base_url=api_url(site),
            auth=(Auth.Token(auth) if auth else None) if isinstance(auth, str) else Auth.AppAuth(*auth),
            user_agent="localdost",
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def call(
        self,
        verb: str,
        path: str,
        needs: str = "",
        query: Query = NO_QUERY,
        body: object = None,
        etag: str = "",
    ) -> Reply:
        """`needs` names the permission, as GitHub's settings page does, for the message of a refusal."""
        import requests

        headers = {"Accept": "application/vnd.github+json"} | ({"If-None-Match": etag} if etag else {})
        try:
            status, answered, text = self._requester.requestJson(verb, path, dict(query), headers, body)
        except requests.Timeout:
            raise Pause(f"{self.site} gave no answer within {TIMEOUT_SECONDS} seconds.") from None
        except requests.RequestException as error:
            raise _unreachable(self.site, error) from None
        except RuntimeError:  # PyGithub's word for a redirect that leaves the host
            raise GitHubError(f"{self.site} redirects elsewhere. Check the address.") from None
        try:
            reply = Reply(status, answered, json.loads(text) if text else None)
        except ValueError:
            reply = Reply(status, answered, None)  # an error page from a proxy, or a redirect's body
        if status >= 400:
            raise _failure(reply, needs)
        if status == 307:  # GitHub's answer to a write in a renamed repository
            raise Unavailable("The repository has moved. Its new name is read at the next poll.")
        return reply

    def pages(
        self,
        kind: type[R],
        path: str,
        needs: str = "",
        query: Query = NO_QUERY,
        key: str = "",
        first: Reply | None = None,
    ) -> Iterator[R]:
        """Fetches a page only when the one before is used up. `first` is page one, if already at hand."""
        for page in range(1, MAX_PAGES + 1):
            paging = {"per_page": PAGE_SIZE} | ({"page": page} if page > 1 else {})
            reply = first if first and page == 1 else self.call("GET", path, needs, {**query, **paging})
            yield from reply.many(kind, key)
            if 'rel="next"' not in reply.headers.get("link", ""):
                return
        raise Rejected(
            f"GitHub lists over {MAX_PAGES * PAGE_SIZE:,} {kind.__name__} records, too many to read."
        )

    def graphql(self, query: str, **variables: str | int) -> Any:
        """The reply's `data`, or None where GitHub answers only with errors."""
        reply = self.call("POST", self._requester.graphql_url, body={"query": query, "variables": variables})
        return reply.data.get("data") if isinstance(reply.data, dict) else None

    def download(self, path: str, needs: str, max_bytes: int) -> bytes:
        """Follows the redirect to GitHub's storage, which must not be sent our credentials."""
        import requests

        location = self.call("GET", path, needs).headers.get("location", "")
        if not location.startswith(("https://", f"{self.site}/")):
            raise GitHubError("GitHub named no secure address for the download.")
        data = bytearray()
        deadline = time.monotonic() + MAX_DOWNLOAD_SECONDS
        try:
            with requests.get(
                location, stream=True, timeout=TIMEOUT_SECONDS, auth=lambda sent: sent
            ) as reply:
                reply.raise_for_status()
                for chunk in reply.iter_content(1 << 16):
                    data += chunk
                    if len(data) > max_bytes or time.monotonic() > deadline:
                        raise Rejected(f"It is over {max_bytes >> 20} MB, or too slow to download.")
        except requests.RequestException as error:
            raise _unreachable("GitHub's storage", error) from None
        return bytes(data)


def parsed(kind: type[R], data: object) -> R:
    try:
        return kind.model_validate(data)
    except ValidationError:
        raise Unavailable(f"The reply was no {kind.__name__} record. Is this address a GitHub?") from None


def _unreachable(what: str, error: Exception) -> Unavailable:
    """The error's own text can hold a signed address, so only its kind is told."""
    from requests.exceptions import SSLError

    if isinstance(error, SSLError):
        return Unavailable(f"The certificate of {what} is not trusted. Name its CA in REQUESTS_CA_BUNDLE.")
    return Unavailable(f"Could not reach {what} ({type(error).__name__}).")


def _failure(reply: Reply, needs: str) -> GitHubError:
    status, headers, data = reply
    message = (
        " ".join(str(data.get("message", "")).split())[:200].rstrip(".") if isinstance(data, dict) else ""
    )
    retry_after = str(headers.get("retry-after", ""))
    spent = headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (retry_after or spent or "rate limit" in message.lower())):
        reset = str(headers.get("x-ratelimit-reset", ""))
        waits = [int(retry_after) if retry_after.isdecimal() else 0, SHORTEST_RATE_LIMIT_WAIT]
        return RateLimited(
            max(*waits, int(reset) - int(time.time()) + 1 if spent and reset.isdecimal() else 0)
        )
    if status >= 500:
        return Unavailable(f"GitHub is not working just now (HTTP {status}).")
    if status == 401:
        return Refused("GitHub does not accept the credentials. They may be mistyped, expired or revoked.")
    permission = f" It needs the permission “{needs}”." if needs else ""
    if status == 403:
        return Refused(f"GitHub refused: {message or 'HTTP 403'}.{permission}")
    if status in (404, 410):
        return NotFound(f"GitHub found nothing there, or hides it from these credentials.{permission}")
    return Rejected(f"GitHub rejected the request: {message or f'HTTP {status}'}.")
