from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reviews.engine.limits import MB

SuiteMode = Literal["run", "ci", "off"]
SandboxKind = Literal["auto", "bubblewrap", "docker", "podman", "trusted"]


@dataclass(frozen=True)
class Limits:
    install_seconds: float = 1200  # also for each build and prepare step
    test_seconds: float = 1800  # one test command; a suite's `timeout` replaces it
    quiet_seconds: float = 180  # with no progress for this long, a test hangs; `timeout` replaces it too
    memory_bytes: int = 8192 * MB
    disk_bytes: int = 20_480 * MB  # of one checkout, with its home folder and what it installs
    processes: int = 1024
    output_bytes: int = 64 * MB  # of one command
    output_lines: int = 1_000_000


@dataclass(frozen=True)
class RunOptions:
    sandbox: SandboxKind = "auto"  # "trusted" runs the change's code with no sandbox
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)  # give a fork none
    network: bool = False  # for tests; install and build steps always go through the proxy
    allowed_hosts: tuple[str, ...] = ()  # "host" or "host:port", beside the machine's registries
    suite_modes: Mapping[str, SuiteMode] = field(default_factory=dict)  # by name; the default is "run"
    artifact_folder: str | None = None  # with none, no artifact is kept
    # Who may share installed dependencies, within one repository. Empty means only that commit.
    head_scope: str = ""  # such as "pull/58"
    base_scope: str = ""  # such as "main"
    local_path: str | None = None  # a working tree whose installed dependencies may be reused
    limits: Limits = Limits()
