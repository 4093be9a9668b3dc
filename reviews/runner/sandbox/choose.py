"""Finds the sandbox that works on this machine."""

import os
import shutil
import sys
from collections.abc import Iterable

from localdost.base.paths import home
from reviews.runner.errors import Stopped
from reviews.runner.options import SandboxKind
from reviews.runner.sandbox.bubblewrap import Bubblewrap
from reviews.runner.sandbox.container import Container
from reviews.runner.sandbox.plan import Sandbox
from reviews.runner.sandbox.trusted import Trusted

INSTALL_COMMANDS = {"apt": "apt install", "dnf": "dnf install", "pacman": "pacman -S", "apk": "apk add"}
APPARMOR_SWITCH = "kernel.apparmor_restrict_unprivileged_userns"


def choose_sandbox(kind: SandboxKind = "auto", private: Iterable[str] = ()) -> Sandbox:
    """Tries each for real. With none, raises Stopped with the command that fixes it."""
    if kind == "trusted":
        return Trusted()
    problems = {}
    for name in ("bubblewrap", "docker", "podman") if kind == "auto" else (kind,):
        program = shutil.which("bwrap" if name == "bubblewrap" else name)
        if not program:
            continue
        hidden = [home(), os.path.expanduser("~"), *private]
        sandbox = Bubblewrap(program, hidden) if name == "bubblewrap" else Container(name, program)
        problems[name] = sandbox.problem()
        if not problems[name]:
            return sandbox
    causes = "; ".join(f"{name}: {problem}" for name, problem in problems.items()) or "none is installed"
    is_in_container = any(map(os.path.exists, ("/.dockerenv", "/run/.containerenv")))
    where = " on this container's host" if is_in_container and "bubblewrap" in problems else ""
    raise Stopped(
        "not_run",
        f"No sandbox works here ({causes}). Run `{_fix(problems)}`{where}, or, if you trust this code, "
        "pass --no-sandbox or mark the watch as trusted.",
    )


def _fix(problems: dict[str, str]) -> str:
    if sys.platform == "darwin":
        if "podman" in problems:
            return "podman machine start"
        return "open -a Docker" if "docker" in problems else "brew install --cask docker"
    if "bubblewrap" not in problems:
        install = next((line for tool, line in INSTALL_COMMANDS.items() if shutil.which(tool)), "apt install")
        return f"sudo {install} bubblewrap"
    has_apparmor = os.path.exists("/proc/sys/" + APPARMOR_SWITCH.replace(".", "/"))
    setting = f"{APPARMOR_SWITCH}=0" if has_apparmor else "user.max_user_namespaces=15000"
    # A file, as what `sysctl -w` sets is lost at a reboot.
    return f"echo {setting} | sudo tee /etc/sysctl.d/60-localdost.conf && sudo sysctl --system"
