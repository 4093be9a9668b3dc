"""Where a GitHub is: github.com, a ghe.com tenant or an Enterprise Server."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from localdost.base.hosts import is_loopback
from watches.forges.github.errors import GitHubError

GITHUB_COM = "https://github.com"
USUAL_PORTS = {"http": 80, "https": 443}
FULL_NAME = r"(?a:\w[\w.-]{0,99}/(?!\.\.?(?:/|$))[\w.-]{1,100})"
PULL_PATH = re.compile(rf"/({FULL_NAME})/pull/([1-9][0-9]{{0,9}})(?:/.*)?")


class PullAddress(NamedTuple):
    site: str
    repository: str
    number: int


def site_of(url: str) -> str:
    """The scheme and host of any address on a GitHub, its API's included."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        host = ""
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", host) or parts.scheme not in ("http", "https"):
        raise GitHubError("That is not a web address. Give one such as https://github.example.com.")
    if host in ("github.com", "www.github.com", "api.github.com"):
        return GITHUB_COM
    host = re.sub(r"^api\.(?=[^.]+\.ghe\.com$)", "", host)
    site = f"{parts.scheme}://{host}" + (f":{port}" if port not in (None, USUAL_PORTS[parts.scheme]) else "")
    if parts.scheme == "http" and not is_loopback(site):
        raise GitHubError(f"{site} would send credentials unencrypted. Use its https address.")
    return site


def api_url(site: str) -> str:
    if site == GITHUB_COM or site.endswith(".ghe.com"):
        return site.replace("://", "://api.")
    return f"{site}/api/v3"


def parse_pull_url(url: str) -> PullAddress:
    site = site_of(url)
    path = re.sub(r"^(?:\w+://)?[^/]*|[?#].*", "", url.strip())
    if not (match := PULL_PATH.fullmatch(path)):
        site = site if "://" in url else GITHUB_COM  # a branch's name is no host
        raise GitHubError(
            f"That is not a pull request's address. Give one such as {site}/OWNER/NAME/pull/12."
        )
    return PullAddress(site, match[1], int(match[2]))
