"""The process that makes one download from a conda channel. Nothing that it downloads is run here."""

import asyncio
import os
import re
import sys
import threading
from pathlib import Path

from rattler import Client, Gateway, RepoDataRecord, Subdir, VirtualPackage, install, solve
from rattler.exceptions import SolverError
from rattler.networking import RetryMiddleware

from reviews.runner.downloads import PACKAGES, channel
from reviews.runner.toolchain import VERSION, nearest_first, satisfies

MAX_SOLVES = 20
# Node's own builds keep these among its headers, and that is where node-gyp looks.
NODE_HEADERS = ("uv.h", "uv", "openssl", "zlib.h", "zconf.h")


async def fetch(staging: Path, name: str, versions: str, near: str) -> None:
    client = Client([RetryMiddleware(2)])
    gateway = Gateway(staging.parent / "repodata", client=client)
    version, records = await _resolve(gateway, name, versions, near)
    (staging / "version").write_text(version)
    prefix, final = staging / "prefix", staging.parent / f"{name}-{version}"
    if final.exists():
        return
    await install(
        records,
        prefix,
        cache_dir=staging / "packages",
        client=client,
        alternative_target_prefix=final,
        execute_link_scripts=False,
        show_progress=False,
    )
    for header in NODE_HEADERS if (prefix / "include/node").is_dir() else ():
        if (prefix / "include" / header).exists() and not (prefix / "include/node" / header).exists():
            (prefix / "include/node" / header).symlink_to(f"../{header}")
    prefix.rename(final)


async def _resolve(gateway: Gateway, name: str, versions: str, near: str) -> tuple[str, list[RepoDataRecord]]:
    names, sources = PACKAGES[name].names, [channel()]
    listed = await gateway.query(
        sources, [Subdir.current(), "noarch"], names[:1], recursive=False, channel_relations="disabled"
    )
    released = {str(record.version) for records in listed for record in records}
    fitting = [one for one in released if re.fullmatch(VERSION, one) and satisfies(one, versions)]
    for version in nearest_first(name, fitting, near)[:MAX_SOLVES]:
        try:
            return version, await solve(
                sources,
                [f"{package} =={version}" for package in names],
                gateway=gateway,
                virtual_packages=VirtualPackage.detect(),
                channel_relations="disabled",
            )
        except SolverError:  # as when it needs a newer C library than this machine's
            continue
    raise LookupError("the channel has no such version for this machine")


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        asyncio.run(fetch(Path(sys.argv[1]), *sys.argv[2:]))
    except Exception as error:  # noqa: BLE001 - rattler's errors share no base class
        print(error, flush=True)
        os._exit(1)
    os._exit(0)  # rattler's threads can crash or hang a Python that is shutting down
