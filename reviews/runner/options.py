from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from reviews.engine.limits import (
    HANG_SECONDS,
    INSTALL_SECONDS,
    MAX_DISK_BYTES,
    MAX_MEMORY_BYTES,
    MAX_OUTPUT_BYTES,
    MAX_OUTPUT_LINES,
    MAX_PROCESSES,
    TEST_SECONDS,
)

SuiteMode = Literal["run", "ci", "off"]
SandboxKind = Literal["auto", "bubblewrap", "docker", "podman", "trusted"]


@dataclass(frozen=True)
class Limits:
    install_seconds: float = INSTALL_SECONDS  # also for each build and prepare step
    test_seconds: float = TEST_SECONDS  # one test command; a suite's `timeout` replaces it
    quiet_seconds: float = HANG_SECONDS  # with no progress; `timeout` replaces it too
    memory_bytes: int = MAX_MEMORY_BYTES
    disk_bytes: int = MAX_DISK_BYTES
    processes: int = MAX_PROCESSES
    output_bytes: int = MAX_OUTPUT_BYTES  # of one command
    output_lines: int = MAX_OUTPUT_LINES


@dataclass(frozen=True)
class RunOptions:
    sandbox: SandboxKind = "auto"  # "trusted" runs the change's code with no sandbox
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)  # give a fork none
    network: bool = False  # for tests; install and build steps always go through the proxy
    allowed_hosts: tuple[str, ...] = ()  # "host" or "host:port", beside the machine's registries
    suite_modes: Mapping[str, SuiteMode] = field(default_factory=dict)  # by name; the default is "run"
    only_reached: bool = False
    known_flaky: Collection[str] = ()  # notes that name tests as a reader sees them
    failed_before: Collection[str] = ()  # the names of tests that an earlier run of this commit blamed on it
    artifact_folder: str | None = None  # with none, no artifact is kept
    # Who may share installed dependencies, within one repository. Empty means only that commit.
    head_scope: str = ""  # such as "pull/58"
    base_scope: str = ""  # such as "main"
    local_path: str | None = None  # a working tree whose installed dependencies may be reused
    map_name: str = ""  # runs with the same name share the map of what each test executes; empty for none
    keeps_map: bool = False  # whether a whole run may write that map, which a pull request's must not
    limits: Limits = Limits()
