"""Telling when two addresses name one repository."""

import os
import re
from urllib.parse import unquote

from watches.models import Watch

REMOTE = re.compile(
    r"(?:\w+://(?:[^/]*@)?(?P<host>[^/]*?)(?::(?:22|80|443|9418))?(?=/|$)|[^@]*@(?P<scp>\[.*?\]|[^:]*):)(?P<path>.*)"
)
IGNORE_CASE = ("github.com", "gitlab.com", "bitbucket.org")


def watch_of(location: str) -> Watch | None:
    """The watch of this repository, however its address was spelt."""
    wanted = identity(location)
    return next((w for w in Watch.objects.only("name", "location") if identity(w.location) == wanted), None)


def identity(location: str) -> str:
    """A server answers to `shop` and `shop.git`, over any protocol. On a disk, those may be two folders."""
    if location.startswith("file://"):
        path = unquote(location.removeprefix("file://").removeprefix("localhost")).replace("\0", "")
        # Not the folder's own identity: one is mirrored, and the other read in place with its environment.
        return "file://" + identity(path if os.path.isdir(path) else path.rstrip("/") + ".git")
    if location.startswith("/") or not (found := REMOTE.fullmatch(location)):
        return os.path.realpath(location).removesuffix("/.git")
    host = (found["host"] or found["scp"] or "").lower()
    path = unquote(found["path"]).rstrip("/").removesuffix(".git").strip("/")
    return f"{host}/{path.lower() if host in IGNORE_CASE else path}"
