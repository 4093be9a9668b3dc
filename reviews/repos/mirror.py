"""Bare copies of remote repositories, under LOCALDOST_HOME. One that is damaged is fetched anew."""

import base64
import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from localdost.base.locks import locked
from localdost.base.paths import home
from reviews.engine.errors import InputError
from reviews.engine.limits import GIT_NETWORK_SECONDS, GIT_SILENCE_SECONDS, MAX_URL_LENGTH, MB
from reviews.repos.git import Git, GitError
from reviews.repos.scratch import remove_tree

# ssh may hand a user or a host to a shell, so both are plain names that no option starts like.
_NAME = r"\w[\w.-]*"
_HOST = rf"(?:{_NAME}|\[[\da-fA-F:.]+\])"
_PATH = r"[^\s\x00-\x1f\x7f\ud800-\udfff]*"
URL = re.compile(
    rf"(?:https?://(?!-)(?=[^/])|file://(?:localhost)?/){_PATH}"
    rf"|(?:ssh|git)://(?:{_NAME}(?:@{_NAME})?@)?{_HOST}(?::\d+)?/(?!-){_PATH}"
    rf"|{_NAME}@{_HOST}:(?!-)(?=.){_PATH}"
)
TAGS = "+refs/tags/*:refs/tags/*"
BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", TAGS)
# Leaves out ext::, which runs a command.
PROTOCOLS = "http:https:ssh:git:file"
ACCESS_CHECK_SECONDS = 20
# What a git that was killed leaves. Its locks would stop every later fetch.
LEFTOVERS = ("*.lock", "refs/**/*.lock", "objects/*.lock", "objects/info/**/*.lock", "objects/pack/*tmp[-_]*")

# A server that turns a token down asks for a password, which git may not ask a person for.
TURNED_DOWN = re.compile("Authentication failed|could not read (Username|Password)|returned error: 40[13]")


class NotFetched(GitError):
    """The cause is not in the mirror."""


class BadToken(NotFetched):
    """The remote wants a token, or another one."""


class NoSuchCommit(NotFetched):
    """The remote answered, and does not have it."""


class MirrorDamaged(GitError):
    """It has been removed, so the same work may be tried again."""


def is_url(location: str) -> bool:
    return len(location) <= MAX_URL_LENGTH and URL.fullmatch(location) is not None


def split_credentials(url: str) -> tuple[str, str]:
    """An HTTP URL without its `user:password`, and that part."""
    scheme, _, address = url.partition("://")
    # Up to the last @, because people paste passwords that hold a / or a # without encoding them.
    credentials, at, rest = address.rpartition("@")
    is_in_path = re.match(r"[^/:@]+(?::\d+)?/", credentials)
    if scheme not in ("http", "https") or not at or is_in_path:
        return url, ""
    if credentials and ":" not in credentials:
        credentials += ":"
    return f"{scheme}://{rest}", unquote(credentials)


def mirror_path(source: str) -> str:
    name = hashlib.sha256(os.fsencode(split_credentials(source)[0])).hexdigest()[:24]
    return home("mirrors", f"{name}.git")


def open_mirror(source: str) -> Git:
    folder = mirror_path(source)
    return Git(folder, {"GIT_DIR": folder})


def remove_mirror(source: str) -> None:
    remove_tree(mirror_path(source))  # a worker that has not stopped yet may still write there


def move_mirror(source: str, new_source: str) -> None:
    """It may hold commits of earlier runs that the remote has since dropped."""
    folder = mirror_path(source)
    if os.path.isdir(folder):
        with locked(f"{folder}.lock"), suppress(OSError):  # a mirror that is there already serves too
            os.rename(folder, mirror_path(new_source))


def check_access(url: str, credentials: str = "") -> None:
    """Asks only for the remote's HEAD, so that a wrong address is known long before a clone would end."""
    _default_branch(url, credentials, ACCESS_CHECK_SECONDS)


def update_mirror(source: str, refspecs: Sequence[str] = BRANCHES_AND_TAGS, credentials: str = "") -> Git:
    """Fetches from a URL or an absolute path. `credentials` is `user:password`."""
    url, embedded = split_credentials(source)
    if not is_url(url) and not os.path.isabs(url):
        raise InputError(f"{url[:200]!r} is neither a git URL nor an absolute path.")
    credentials = credentials or embedded
    ask_remote = partial(_default_branch, url, credentials, GIT_SILENCE_SECONDS)
    default = ask_remote() if refspecs == BRANCHES_AND_TAGS else ""
    git = open_mirror(url)
    os.makedirs(home("mirrors"), exist_ok=True)
    with locked(f"{git.folder}.lock"):
        try:
            _fetch(git, url, refspecs, credentials)
        except NotFetched:
            raise
        except GitError as error:
            ask_remote()  # one that is down casts no doubt on the mirror
            if not _remove_if_damaged(git):
                raise _not_fetched(url, error, credentials) from None
            _fetch(git, url, refspecs, credentials)
        if default:
            git.run("symbolic-ref", "HEAD", default)
    return git


@contextmanager
def verify_mirror_on_error(source: str) -> Iterator[None]:
    """Checks the mirror, if the source has one, when work on it fails. It is too slow to do every time."""
    try:
        yield
    except (NotFetched, MirrorDamaged):
        raise
    except InputError:
        check_mirror(open_mirror(source))
        raise


def check_mirror(git: Git) -> None:
    """Raises MirrorDamaged. Any other repository is not ours to judge."""
    if os.path.dirname(git.folder) == home("mirrors") and os.path.isdir(git.folder):
        with locked(f"{git.folder}.lock"):
            if _remove_if_damaged(git):
                raise MirrorDamaged(
                    f"The copy of the repository in {git.folder} was damaged, and has been removed. "
                    "Check the disk, and try again."
                )


def _fetch(git: Git, url: str, refspecs: Sequence[str], credentials: str) -> None:
    os.makedirs(git.folder, exist_ok=True)
    _remove_leftovers(git)
    try:
        if not os.path.exists(f"{git.folder}/HEAD"):
            git.run("init", "--quiet", "--bare", "--template=")
        _as_client(git, url, credentials, GIT_SILENCE_SECONDS).run(
            *("-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false", "-c", "core.fsync=objects"),
            *("fetch", "--quiet", "--prune", "--update-shallow", "--no-tags", "--no-write-fetch-head"),
            *("--no-recurse-submodules", "--", url, *refspecs),
            timeout=GIT_NETWORK_SECONDS,
        )
    except GitError as error:
        is_full = "No space left" in str(error) or shutil.disk_usage(git.folder).free < MB
        _remove_leftovers(git)
        if is_full:
            raise NotFetched(f"Could not fetch {url}: the disk is full. Make room in {home()}.") from None
        if re.search("not our ref|unadvertised object|find remote ref", str(error)):
            raise NoSuchCommit(*_not_fetched(url, error, credentials).args) from None
        raise


def _remove_leftovers(git: Git) -> None:
    for pattern in LEFTOVERS:
        for path in Path(git.folder).glob(pattern):
            if path.is_file():
                path.unlink(missing_ok=True)


def _remove_if_damaged(git: Git) -> bool:
    if not os.path.isdir(git.folder) or git.ask("fsck", "--no-dangling", "--no-progress") is not None:
        return False
    shutil.rmtree(git.folder)
    return True


def _default_branch(url: str, credentials: str, seconds: int) -> str:
    # Outside any repository, whose settings could rewrite the URL.
    remote = _as_client(Git(home(), {"GIT_DIR": os.devnull}), url, credentials, seconds)
    try:
        listing = remote.run("ls-remote", "--symref", "--", url, "HEAD", timeout=seconds)
    except GitError as error:
        raise _not_fetched(url, error, credentials) from None
    found = re.match(rb"ref: (refs/heads/\S+)\tHEAD", listing)
    return os.fsdecode(found[1]) if found else ""


def _not_fetched(url: str, error: GitError, credentials: str) -> NotFetched:
    lead = f"Could not fetch {url}:"
    if TURNED_DOWN.search(str(error)):
        if credentials:
            return BadToken(f"{lead} the server refused the token. It may have expired; give a new one.")
        return BadToken(f"{lead} the server asks for a token. Give one that may read the repository.")
    access = "that the token may read it" if credentials else "your access"
    return NotFetched(f"{lead} {str(error).rstrip('.')}. Check the address and {access}.")


def _as_client(git: Git, url: str, credentials: str, silence_seconds: int) -> Git:
    return git.with_variables(
        GIT_ALLOW_PROTOCOL=PROTOCOLS,
        GIT_HTTP_LOW_SPEED_LIMIT="1",
        GIT_HTTP_LOW_SPEED_TIME=str(silence_seconds),
        **_authorization(url, credentials),
    )


def _authorization(url: str, credentials: str) -> dict[str, str]:
    """Settings through the environment stay out of the process list and the mirror's config."""
    if not credentials:
        return {}
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    encoded = base64.b64encode(credentials.encode(errors="replace")).decode()
    return {
        "GIT_CONFIG_COUNT": str(index + 1),
        f"GIT_CONFIG_KEY_{index}": f"http.{url}.extraHeader",
        f"GIT_CONFIG_VALUE_{index}": f"Authorization: Basic {encoded}",
    }
