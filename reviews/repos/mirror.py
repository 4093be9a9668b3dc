"""Bare copies of remote repositories, under LOCALDOST_HOME."""

import base64
import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import unquote

from localdost.locks import locked
from localdost.paths import home
from reviews.engine.errors import InputError
from reviews.engine.limits import GIT_NETWORK_SECONDS
from reviews.repos.git import Git, GitError

URL = re.compile(r"(?:https?|ssh|git|file)://[^\s-]\S*|\w[\w.-]*@\w[\w.-]*:[^\s-]\S*")
BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
# Leaves out ext::, which runs a command.
PROTOCOLS = "http:https:ssh:git:file"
ACCESS_CHECK_SECONDS = 20


def is_url(location: str) -> bool:
    return URL.fullmatch(location) is not None


def split_credentials(url: str) -> tuple[str, str]:
    """An HTTP URL without its `user:password`, and that part."""
    # Up to the last @, because people paste passwords that hold a / or a # without encoding them.
    if not (parts := re.fullmatch(r"(https?://)(.*)@(.*)", url)):
        return url, ""
    scheme, credentials, rest = parts.groups()
    if re.match(r"[^/:@]+(?::\d+)?/", credentials):
        return url, ""  # a host and a path, so the @ belongs to the path
    if credentials and ":" not in credentials:
        credentials += ":"
    return scheme + rest, unquote(credentials)


def mirror_path(source: str) -> str:
    name = hashlib.sha256(os.fsencode(split_credentials(source)[0])).hexdigest()[:24]
    return home("mirrors", f"{name}.git")


def check_access(url: str, credentials: str = "") -> None:
    """Asks only for the remote's HEAD, so that a wrong address is known long before a clone would end."""
    with _failing_as(url):
        remote = _as_client(Git(home()), url, credentials)
        remote.run("ls-remote", "--", url, "HEAD", timeout=ACCESS_CHECK_SECONDS)


def open_mirror(source: str) -> Git:
    folder = mirror_path(source)
    return Git(folder, {"GIT_DIR": folder})


def remove_mirror(source: str) -> None:
    folder = mirror_path(source)
    if os.path.isdir(folder):
        shutil.rmtree(folder)


def update_mirror(source: str, refspecs: Sequence[str] = BRANCHES_AND_TAGS, credentials: str = "") -> Git:
    """Fetches from a URL or an absolute path. `credentials` is `user:password`."""
    url, embedded = split_credentials(source)
    if not is_url(url) and not os.path.isabs(url):
        raise InputError(f"{url!r} is neither a git URL nor an absolute path.")
    git = open_mirror(url)
    os.makedirs(git.folder, exist_ok=True)
    remote = _as_client(git, url, credentials or embedded)
    with locked(f"{git.folder}.lock"):
        if not os.path.exists(f"{git.folder}/HEAD"):
            git.run("init", "--quiet", "--bare", "--template=")
        with _failing_as(url):
            remote.run(
                *("-c", "gc.autoDetach=false", "fetch", "--quiet", "--prune", "--update-shallow"),
                *("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", url, *refspecs),
                timeout=GIT_NETWORK_SECONDS,
            )
            listing = remote.run("ls-remote", "--symref", "--", url, "HEAD", timeout=GIT_NETWORK_SECONDS)
        if default := re.match(rb"ref: (refs/heads/\S+)\tHEAD", listing):
            git.run("symbolic-ref", "HEAD", os.fsdecode(default[1]))
    return git


def _as_client(git: Git, url: str, credentials: str) -> Git:
    return git.with_variables(GIT_ALLOW_PROTOCOL=PROTOCOLS, **_authorization(url, credentials))


@contextmanager
def _failing_as(url: str) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        cause = str(error).rstrip(".")
        raise GitError(f"Could not fetch {url}: {cause}. Check the address and your access.") from None


def _authorization(url: str, credentials: str) -> dict[str, str]:
    """Settings through the environment stay out of the process list and the mirror's config."""
    if not credentials:
        return {}
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    return {
        "GIT_CONFIG_COUNT": str(index + 1),
        f"GIT_CONFIG_KEY_{index}": f"http.{url}.extraHeader",
        f"GIT_CONFIG_VALUE_{index}": "Authorization: Basic "
        + base64.b64encode(credentials.encode()).decode(),
    }
