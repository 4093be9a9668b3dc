"""What one sandbox may see and reach, and the interface of the things that can make one."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from reviews.runner.files import give_to_nobody
from reviews.runner.inside.as_nobody import NOBODY
from reviews.runner.options import Limits

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
TASKS_PER_PROCESS = 8  # the kernel counts threads, and a browser has many


class Overlay(NamedTuple):
    """Shows a folder elsewhere without copying it, and keeps what is written there apart."""

    source: str
    layer: str  # holds the folders "upper" and "work"
    target: str

    @classmethod
    def create(cls, source: str, layer: str, target: str) -> "Overlay":
        for folder in (f"{layer}/upper", f"{layer}/work", target):
            os.makedirs(folder, exist_ok=True)
        give_to_nobody(layer)
        return cls(source, layer, target)


@dataclass(frozen=True)
class Plan:
    """Every folder has the same path inside as outside."""

    support: str  # read-only: a copy of runner/inside, and a passwd file
    home: str
    writable: tuple[str, ...]
    readable: tuple[str, ...] = ()
    hosts: tuple[str, ...] | None = None  # reached through the proxy; None starts no proxy
    network: bool = False
    overlays: tuple[Overlay, ...] = ()
    image: str = ""
    limits: Limits = field(default_factory=Limits)


class Launch(NamedTuple):
    argv: list[str]  # starts the agent, whose settings are appended
    env: Mapping[str, str]
    cleanup: tuple[str, ...] = ()  # a command that ends the sandbox if ending `argv` does not


class Sandbox(Protocol):
    name: str
    isolates: bool
    uses_host_tools: bool

    def supports(self, overlay: Overlay) -> bool: ...

    def launch(self, plan: Plan) -> Launch: ...


def inside_user() -> tuple[int, int]:
    return (NOBODY, NOBODY) if os.getuid() == 0 else (os.getuid(), os.getgid())


def base_variables(plan: Plan) -> dict[str, str]:
    return {"HOME": plan.home, "USER": "tester", "LANG": "C.UTF-8"}
