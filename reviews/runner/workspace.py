"""A throw-away checkout of the base or the head, and the sandboxes that run over it."""

import errno
import os
import posixpath
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Self

from reviews.engine.schema import SuiteOutcome
from reviews.engine.wording import count, listing
from reviews.repos.checkout import check_out
from reviews.repos.early_checkout import CHECKOUT
from reviews.repos.git import GitError
from reviews.repos.scratch import scratch_folder, sweep_scratch
from reviews.runner import inside
from reviews.runner.advice import Diagnosis, diagnose
from reviews.runner.context import RunContext, Side
from reviews.runner.diagnosis import plain_line
from reviews.runner.errors import Stopped, in_step
from reviews.runner.files import copy_into, give_to_nobody, is_linkless
from reviews.runner.manifests import folders_up
from reviews.runner.output import Transcript
from reviews.runner.sandbox.disk import require_room
from reviews.runner.sandbox.plan import Overlay, Plan, inside_user
from reviews.runner.sandbox.session import Command, Observer, Process, Session

MAX_STEP_SHOWN = 80
ALLOW_HOST = "If it needs that, add it to the allowed hosts (`--allow-host`, or the watch's)."
COMMON_VARIABLES = {
    **dict.fromkeys(("PYTHONUNBUFFERED", "DO_NOT_TRACK", "NEXT_TELEMETRY_DISABLED"), "1"),
    "CI": "true",
    "YARN_NODE_LINKER": "node-modules",
    "npm_config_update_notifier": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
INSTALL_VARIABLES = {
    **dict.fromkeys(("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "PUPPETEER_SKIP_DOWNLOAD"), "1"),
    **dict.fromkeys(("HUSKY", "LEFTHOOK"), "0"),
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "SETUPTOOLS_SCM_PRETEND_VERSION": "0.0.0",  # an install serves many commits
    "UV_LINK_MODE": "copy",
    "UV_PYTHON_DOWNLOADS": "never",
    **dict.fromkeys(("NO_PROXY", "no_proxy"), ""),
}


class Workspace:
    def __init__(self, context: RunContext, side: Side, log: Transcript) -> None:
        self.context = context
        self.side = side
        self.log = log
        self.snapshot = context.change.head if side == "head" else context.change.base
        self.scope = context.scope_of(side)
        # The installer fills these in.
        self.image = ""
        self.path: list[str] = []
        self.python_path: list[str] = []  # folders of the checkout
        self.readable: list[str] = []
        self.caches: list[str] = []  # for tests alone, which may write to the first
        self.overlays: dict[str, Overlay] = {}  # by their path in the checkout
        self.pending_steps: list[tuple[str, str]] = []  # a folder and a command, to run before the build
        self.likely_causes: list[str] = []  # sentences, safe to publish, to give if the tests cannot run
        self.has_had_secrets = False  # from then on, any command may print one

        sweep_scratch()
        self.cleanup = ExitStack()
        # With no sandbox, a path that an install has stored must not lead into another checkout.
        purpose = "" if context.options.sandbox == "trusted" else context.git.folder
        early = context.early_checkout and context.early_checkout.take(self.snapshot.commit, self.cleanup)
        self.top = early or self.cleanup.enter_context(scratch_folder(purpose))
        self.root, self.scratch, self.home, self.support = (
            f"{self.top}/{name}" for name in (CHECKOUT, "scratch", "home", "support")
        )
        try:
            self._fill()
            if not early:
                self._check_out()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.context.clean_up(self.cleanup.pop_all().close)

    def open_session(self, *, online: bool = False, tools: str = "") -> Session:
        """An online session reaches the allowed hosts; any other has the network that tests are granted."""
        context = self.context
        if context.sandbox.isolates and os.getuid() == 0:
            for folder in (self.root, self.scratch, self.home):
                give_to_nobody(folder)
        if not all(is_linkless(self.root, path) for path in self.overlays):
            raise Stopped("could_not_run", "A step replaced a folder that holds dependencies with a link.")
        self.has_had_secrets |= bool(context.options.variables) and not online
        network = context.options.network and not online
        caches = self.caches if not online and all(map(os.path.isdir, self.caches)) else []
        plan = Plan(
            self.support,
            self.home,
            writable=(self.root, self.scratch, *filter(None, [tools]), *caches[:1]),
            readable=(*self.readable, *(context.registries.certificates if online else ()), *caches[1:]),
            hosts=(*context.registries.hosts, *context.options.allowed_hosts) if online else None,
            network=network,
            overlays=tuple(self.overlays.values()),
            image=self.image,
            limits=context.options.limits,
        )
        return Session(context.sandbox, plan, Observer(self._log_line, context.check_cancelled, context.mask))

    def borrow(self, source: str, path: str) -> None:
        """Puts a folder or file into the checkout, such that nothing done to it there reaches the source."""
        target = os.path.join(self.root, path)
        can_overlay = os.path.isdir(source) and not os.path.lexists(target) and is_linkless(self.root, path)
        # The sandbox's user can write over only what is its own.
        if can_overlay and os.stat(source).st_uid == inside_user()[0] and self.context.sandbox.isolates:
            overlay = Overlay.create(source, tempfile.mkdtemp(prefix="layer-", dir=self.top), target)
            if self.overlays or self.context.sandbox.supports(overlay):
                self.overlays[path] = overlay
                return
        copy_into(source, self.root, path)

    def shell(self, line: str, folder: str, env: Mapping[str, str], arguments: Sequence[str] = ()) -> Command:
        own = [f"{self.support}/hooks", *(os.path.join(self.root, path) for path in self.python_path)]
        python_path = os.pathsep.join(filter(None, dict.fromkeys([*own, env.get("PYTHONPATH")])))
        has_bash = self.context.sandbox.uses_host_tools and os.path.exists("/bin/bash")
        shell = "/bin/bash" if has_bash else "/bin/sh"
        usual = {**COMMON_VARIABLES, "SHELL": shell, "LOCALDOST_CHECKOUT": self.root}
        variables = {**usual, **env, "PYTHONPATH": python_path}
        return Command(
            [shell, "-ec", line, "sh", *arguments], os.path.join(self.root, folder), variables, self.path
        )

    def run_online(
        self,
        steps: Sequence[tuple[str, str]],
        label: str,
        outcome: SuiteOutcome,
        env: Mapping[str, str],
        tools: str = "",
    ) -> None:
        """Install and build steps: they get the proxy, and never the test variables."""
        variables = {**INSTALL_VARIABLES, **self.context.registries.variables, **env}
        if not self.context.sandbox.isolates:
            # With the user's own home, each tool reads its own settings, credentials included.
            settings = {
                name: value for name, value in os.environ.items() if name in self.context.registries.variables
            }
            variables = {name: v for name, v in INSTALL_VARIABLES.items() if v} | settings | dict(env)
        added = [f"{tools}/venv/bin"] if tools else []
        self.path[:0] = added
        try:
            with self.open_session(online=True, tools=tools) as session:
                for folder, step in steps:
                    self._log_line(f"$ {step}")
                    self.run_step(session, self.shell(step, folder, variables), label, step, outcome)
        finally:
            del self.path[: len(added)]

    def run_step(
        self, session: Session, command: Command, label: str, step: str, outcome: SuiteOutcome
    ) -> None:
        """Raises Stopped, with the step, its error and what would mend it, unless it succeeds."""
        shown = plain_line(self.context.mask(step)).replace("`", "'")
        # An install's command is our own, and long.
        named = (
            f"{label} `{shown}`" if len(shown) <= MAX_STEP_SHOWN else f"{label} `{shown[:MAX_STEP_SHOWN]}…`"
        )
        named = label if outcome == "could_not_install" else named
        with in_step(step):
            process = session.run(command, named, self.context.options.limits.install_seconds)
            if process.status:
                raise self.failure(named, session, process, outcome)

    def failure(
        self, label: str, session: Session, process: Process, outcome: SuiteOutcome = "could_not_run"
    ) -> Stopped:
        refused = [host for host in session.proxy.refused if len(host) < 80] if session.proxy else []
        setting = (
            f"It was refused {listing(refused)}. {ALLOW_HOST}" if refused and not self.has_had_secrets else ""
        )
        said, error = self.diagnose(str(process.output), self.context.mask(setting))
        what = f"{label} failed with status {process.status}"
        detail = f"{label} failed{said}" if said.startswith(":") else what + said
        return Stopped(outcome, detail, in_own_code=outcome == "could_not_run", error=error, what=what)

    def diagnose(self, output: str, setting: str = "", summary: str = "") -> Diagnosis:
        return diagnose(
            self.context.mask(output),
            summary=self.context.mask(summary),
            is_private=self.has_had_secrets,
            setting=setting,
            left_out_packages=self.context.left_out_packages,
            likely_causes=self.likely_causes,
        )

    def added_paths(self) -> list[str]:
        """The topmost files and folders that are not the commit's. Links are left out."""
        files = self.snapshot.files
        folders = {above for folder in set(map(posixpath.dirname, files)) for above in folders_up(folder)}
        added: list[str] = []
        pending = [""]
        for folder in pending:
            for entry in os.scandir(os.path.join(self.root, folder)):
                path = posixpath.join(folder, entry.name)
                if not entry.is_symlink() and path not in files:
                    (pending if path in folders and entry.is_dir() else added).append(path)
        return added

    def _log_line(self, line: str) -> None:
        self.log.add(line)
        self.context.log(line)

    def _fill(self) -> None:
        for folder in (self.scratch, self.home):
            os.mkdir(folder, 0o700)
        shutil.copytree(inside.__path__[0], self.support, ignore=shutil.ignore_patterns("__*"))
        user, group = inside_user()
        for name, text in {
            "passwd": f"root:x:0:0::/:/bin/sh\ntester:x:{user}:{group}::{self.home}:/bin/sh\n",
            "group": f"root:x:0:\ntester:x:{group}:\n",
            "hosts": "127.0.0.1 localhost\n::1 localhost\n",
        }.items():
            with open(f"{self.support}/{name}", "w") as file:
                file.write(text)
        # Whatever the umask, the sandbox's user must read them.
        for parent, _, names in os.walk(self.support):
            for path in (parent, *(os.path.join(parent, name) for name in names)):
                os.chmod(path, 0o755)

    def _check_out(self) -> None:
        os.mkdir(self.root, 0o700)
        try:
            absent = check_out(self.context.git, self.snapshot.commit, self.root)
        except GitError as error:
            require_room(self.root, str(error))
            raise Stopped("could_not_run", f"The {self.side} could not be checked out: {error}") from None
        if absent:
            require_room(self.root, os.strerror(errno.ENOSPC))  # git leaves out what does not fit, too
            self.context.note(
                f"This copy of the repository lacks {count(len(absent), 'file')}: {listing(absent)}."
            )
