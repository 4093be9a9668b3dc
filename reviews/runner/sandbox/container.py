"""The sandbox where bubblewrap cannot work: a Docker or Podman container."""

import os
import secrets
import subprocess

from localdost.base.paths import home
from reviews.runner.sandbox.plan import TASKS_PER_PROCESS, Launch, Overlay, Plan, base_variables, inside_user

PROBE_SECONDS = 20
SELINUX = "/sys/fs/selinux/enforce"
PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY")


class Container:
    isolates = True
    uses_host_tools = False

    def __init__(self, name: str, program: str) -> None:
        self.name = name
        self.program = program
        self.is_rootless = False

    def problem(self) -> str:
        try:
            answer = subprocess.run([self.program, "info"], capture_output=True, timeout=PROBE_SECONDS)
        except subprocess.TimeoutExpired:
            return "it gave no answer"
        self.is_rootless = b"rootless" in answer.stdout if self.name == "docker" else os.getuid() != 0
        return "it is not running" if answer.returncode else ""

    def supports(self, overlay: Overlay) -> bool:
        return False

    def launch(self, plan: Plan) -> Launch:
        name = f"localdost-{secrets.token_hex(8)}"
        memory = str(plan.limits.memory_bytes)
        # The client would otherwise hand its own proxy settings, credentials included, to the container.
        variables = {form: "" for name in PROXY_VARIABLES for form in (name, name.lower())}
        # Under SELinux a container can use only labelled files. Only our own files get a label.
        label = ["relabel=shared"] if self.name == "podman" and os.path.exists(SELINUX) else []
        ours = (plan.support, os.path.realpath(home()) + "/")
        argv = [
            *(self.program, "run", "--rm", "--interactive", "--init", "--name", name, *self._user()),
            *([] if plan.network else ["--network", "none"]),
            *("--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--read-only"),
            *("--pids-limit", str(plan.limits.processes * TASKS_PER_PROCESS)),
            *("--memory", memory, "--memory-swap", memory, "--shm-size", "1g", "--log-driver", "none"),
            *("--tmpfs", "/tmp:rw,exec,mode=1777", "--entrypoint", "python3"),
            *(f"--env={key}={value}" for key, value in (variables | base_variables(plan)).items()),
            _mount(f"{plan.support}/passwd", "/etc/passwd", "readonly", *label),
            *(
                _mount(path, path, "readonly", *(label if path.startswith(ours) else ()))
                for path in dict.fromkeys((plan.support, *plan.readable))
                if os.path.exists(path)
            ),
            *(_mount(path, path, *label) for path in (*plan.writable, plan.home)),
            *(plan.image, "-I", "-S", f"{plan.support}/agent.py"),
        ]
        return Launch(argv, os.environ, cleanup=(self.program, "rm", "--force", name))

    def _user(self) -> list[str]:
        """Whoever, inside, is the owner of the checkout."""
        user = ["--user", "{}:{}".format(*inside_user())]
        if not self.is_rootless:
            return user
        return [*user, "--userns", "keep-id"] if self.name == "podman" else ["--user", "0:0"]


def _mount(source: str, target: str, *flags: str) -> str:
    fields = ("type=bind", f"source={source}", f"target={target}", *flags)
    return "--mount=" + ",".join('"{}"'.format(f.replace('"', '""')) if "," in f else f for f in fields)
