"""Sees which of the checkout's files are read, and which folders are listed."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from localdost_lines import MONITORING, on_exec  # type: ignore[import-not-found]
from localdost_traces import in_checkout, probe, probes, recorder  # type: ignore[import-not-found]

EVENTS = {"open", "os.listdir", "os.scandir", "socket.bind", *(() if MONITORING else ("exec",))}
GO_BETWEENS = re.compile(r"(os|pathlib|glob|tokenize|codecs|py\._path)(\.|$)")
# These read sources and list folders to import, collect, measure or quote them.
TOOLS = re.compile(
    r"(_frozen_importlib\w*|importlib(?!\.resources)|importlib_metadata|pkg_resources|zipimport|linecache"
    r"|localdost_\w+|_pytest|unittest\.loader|coverage|hypothesis)(\.|$)"
)
decode, get_frame = os.fsdecode, sys._getframe


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event in EVENTS:
        try:
            if event == "exec":
                on_exec(args[0])
            elif event != "socket.bind":
                _on_access(event, args)
            elif args[1][1]:  # a server on a port of its choice may start in an import, which then never ends
                recorder.importing = 0
        except Exception:  # noqa: BLE001 - a path that the call itself will refuse
            pass


def _on_access(event: str, args: tuple[Any, ...]) -> None:
    is_listing = event != "open"
    if isinstance(args[0], int) or (not is_listing and args[2] & (os.O_WRONLY | os.O_TRUNC)):
        return
    file = args[0] or "."
    path = in_checkout(file if isinstance(file, str) else decode(file))
    if path is None:
        return
    if is_listing or path.endswith(".py"):
        frame: Any = get_frame(2)
        while frame.f_back and GO_BETWEENS.match(frame.f_globals.get("__name__", "")):
            frame = frame.f_back
        if TOOLS.match(frame.f_globals.get("__name__", "")):
            return
    probes[probe(f"{path or '.'}/" if is_listing else path)]
