"""The sandbox on Linux: new namespaces over the system's programs, read-only."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from glob import glob

from reviews.runner.inside.as_nobody import NOBODY
from reviews.runner.sandbox.plan import SYSTEM_PATH, Launch, Overlay, Plan, base_variables, inside_user
from reviews.runner.toolchain import installation_folders

SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# What browsers, TLS clients and language runtimes read. The rest of /etc stays hidden.
SYSTEM_SETTINGS = (
    *("alternatives", "chromium", "chromium.d", "fonts", "ld.so.cache", "localtime", "mime.types"),
    *(
        "os-release",
        "debian_version",
        "protocols",
        "services",
        "ssl/certs",
        "ssl/cert.pem",
        "ssl/openssl.cnf",
    ),
    *("pki/tls/certs", "pki/ca-trust", "ca-certificates", "crypto-policies", "java-*", "maven/m2.conf"),
)
NAME_LOOKUP = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf")
# Parts of /usr that hold settings or source rather than programs.
HIDDEN = ("/usr/local/etc", "/usr/etc", "/usr/src", "/usr/local/src")


class Bubblewrap:
    name = "bubblewrap"
    isolates = True
    uses_host_tools = True

    def __init__(self, program: str, private: Iterable[str] = ()) -> None:
        """`private` folders stay hidden even when they lie within a system folder."""
        self.program = program
        self.private = [os.path.realpath(folder) for folder in private]
        self.help = subprocess.run([program, "--help"], capture_output=True, text=True).stdout

    def problem(self) -> str:
        """Why it cannot work here; empty if it can."""
        return self._try([])

    def supports(self, overlay: Overlay) -> bool:
        """That depends on the versions of bubblewrap and the kernel, and on the file systems."""
        return "--overlay" in self.help and not self._try([overlay._replace(target="/usr/share")])

    def _try(self, overlays: Sequence[Overlay]) -> str:
        argv = self._wrap(self._system(), overlays, [], "/bin/true")
        tried = subprocess.run(argv, capture_output=True, text=True, env={"PATH": SYSTEM_PATH}, cwd="/")
        return (tried.stderr.strip().partition("\n")[0] or "it did not start") if tried.returncode else ""

    def launch(self, plan: Plan) -> Launch:
        python = os.path.realpath(sys.executable)
        size = ["--size", str(plan.limits.memory_bytes // 4)] if "--size" in self.help else []
        mounts = self._system()
        for folder in ("/tmp", "/var/tmp", "/dev/shm"):
            mounts += ["--perms", "1777", *size, "--tmpfs", folder]
        for name in ("passwd", "group", "hosts"):
            mounts += ["--ro-bind", f"{plan.support}/{name}", f"/etc/{name}"]
        readable = [*installation_folders(python), plan.support, *plan.readable]
        binds = dict.fromkeys([*readable, *(NAME_LOOKUP if plan.network else ())], "--ro-bind-try")
        binds |= dict.fromkeys([*plan.writable, plan.home], "--bind")
        for path, how in sorted(binds.items()):
            if how == "--bind" or not self._is_visible(path):
                mounts += [*_parents(path), how, path, path]
        network = ["--share-net"] if plan.network else []
        argv = self._wrap(mounts, plan.overlays, network, python, "-I", "-S", f"{plan.support}/agent.py")
        return Launch(argv, base_variables(plan) | {"PATH": SYSTEM_PATH})

    def _is_visible(self, path: str) -> bool:
        """Mounting onto a link inside a folder that is already there would fail."""
        system = (*SYSTEM_FOLDERS, "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust")
        return _is_under(path, system) and not _is_under(path, (*HIDDEN, *self.private))

    def _system(self) -> list[str]:
        mounts = []
        for folder in SYSTEM_FOLDERS:
            if os.path.islink(folder):
                mounts += ["--symlink", os.readlink(folder), folder]
            elif os.path.isdir(folder):
                mounts += [*_parents(folder), "--ro-bind", folder, folder]
        for folder in (*HIDDEN, *self.private):
            if _is_under(folder, SYSTEM_FOLDERS) and os.path.isdir(folder) and not os.path.islink(folder):
                mounts += ["--tmpfs", folder]
        for path in (path for pattern in SYSTEM_SETTINGS for path in glob(f"/etc/{pattern}")):
            mounts += [*_parents(path), "--ro-bind-try", path, path]
        return ["--dev", "/dev", *mounts]

    def _wrap(
        self, mounts: list[str], overlays: Sequence[Overlay], network: list[str], *command: str
    ) -> list[str]:
        user, group = inside_user()
        confine = [
            *(self.program, "--unshare-all", "--unshare-user", *network, "--hostname", "localhost"),
            *(["--disable-userns"] if "--disable-userns" in self.help else []),
            *(
                "--uid",
                str(user),
                "--gid",
                str(group),
                "--cap-drop",
                "ALL",
                "--die-with-parent",
                "--new-session",
            ),
        ]
        finish = ["--proc", "/proc", "--remount-ro", "/", "--chdir", "/", "--", *command]
        layers = [
            argument
            for source, layer, target in overlays
            for argument in ("--overlay-src", source, "--overlay", f"{layer}/upper", f"{layer}/work", target)
        ]
        if os.getuid() != 0:
            return [*confine, *mounts, *layers, *finish]
        for source, layer, _ in overlays:
            mounts = [*mounts, *_parents(source), "--ro-bind", source, source]
            mounts += [*_parents(layer), "--bind", layer, layer]
            layers += ["--tmpfs", layer]
        # A user namespace made by root is still root on the host. So root only lays out the folders, which
        # an unprivileged user could not reach, and that user makes the namespaces.
        return [
            *(self.program, "--die-with-parent", *mounts, "--dir", "/tmp", "--bind", "/proc", "/proc"),
            *([] if self._is_visible(self.program) else ["--ro-bind", self.program, self.program]),
            *("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
            *(shutil.which("setpriv", path=SYSTEM_PATH) or "setpriv", "--clear-groups", "--inh-caps=-all"),
            *(f"--reuid={NOBODY}", f"--regid={NOBODY}", *confine, "--dev-bind", "/", "/", *layers, *finish),
        ]


def _parents(path: str) -> list[str]:
    """Left to itself, bubblewrap may make them so that only their owner can enter."""
    return ["--dir", os.path.dirname(path)]


def _is_under(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)
