"""The reviewed application on one side of a change: started in its sandbox, with a browser beside it."""

import errno
import os
import shlex
import socket
import time
from collections.abc import Collection, Sequence
from string import Template
from typing import Any, Self
from urllib.parse import urlsplit

from reviews.engine.config.app import App
from reviews.engine.config.suites import Service, Suite
from reviews.engine.pages.loads import Load, Visit
from reviews.runner.browser import NOT_IN_A_CONTAINER, Browser
from reviews.runner.context import RunContext, Side
from reviews.runner.errors import Stopped
from reviews.runner.files import read_within
from reviews.runner.prepared import PreparedSuite
from reviews.runner.services import PYTHON, Placed, start_service

AS_IN_A_SUITE = ("folder", "runtimes", "requirements", "setup", "build", "env", "services")
HOME_PAGE_SECONDS = 120  # a development server compiles a page when it is first asked for


class DoesNotStart(Stopped):
    """The app's own build, seed or start command failed."""


class Launcher:
    """What all starts of the app share, so that a page which shows its address or the time stays the same."""

    def __init__(self, context: RunContext, app: App) -> None:
        """Raises Stopped when the app cannot be started on this machine."""
        self.context, self.app = context, app
        if not context.sandbox.uses_host_tools:
            raise Stopped("could_not_run", NOT_IN_A_CONTAINER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = Template(app.url).substitute(PORT=free.getsockname()[1])
        self.port = urlsplit(self.url).port or 80
        self.ports = [self.port, *(s.port for s in app.services if s.command and s.port)]
        self.now = round(time.time())
        self.suite = Suite(
            name="app",
            framework="command",
            command=f"{app.command}\n{app.sign_in_command}",  # never run: it tells which languages to install
            junit="-",
            **{name: getattr(app, name) for name in AS_IN_A_SUITE},
        )


class RunningApp:
    """Each one has a fresh checkout and fresh data. Leaving the `with` block ends its processes."""

    def __init__(self, launcher: Launcher, side: Side) -> None:
        self.launcher, self.app, self.context = launcher, launcher.app, launcher.context
        self.side = side
        self._side = PreparedSuite(self.context, launcher.suite, side)
        self.log = self._side.log

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self._side.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._side.close()

    def visit(self, visits: Sequence[Visit], unaudited: Collection[Visit] = ()) -> list[Load]:
        planned = [(visit, {"audit": visit not in unaudited}) for visit in visits]
        loads = self._browser.visit(self._side.session(), planned, self._plan(), self.app.mask)
        prefix = urlsplit(self.launcher.url).path
        return [load.model_copy(update={"landed": load.landed.removeprefix(prefix)}) for load in loads]

    def home_page_status(self) -> int:
        """What / answers, after its redirects. It takes no browser."""
        workspace, label = self._side.installed(), "The request for /"
        output = f"{workspace.scratch}/home-page"
        words = shlex.join([f"{workspace.support}/ask_home_page.py", f"{self.launcher.url}/", output])
        session = self._side.session()
        request = session.run(
            workspace.shell(f"{PYTHON} {words}", workspace.support, {}), label, HOME_PAGE_SECONDS
        )
        status = read_within(workspace.scratch, output, 3) or b""
        if not status.isdigit():
            raise workspace.failure(label, session, request)
        return int(status)

    def _start(self) -> None:
        app, port = self.app, self.launcher.port
        workspace = self._side.installed()
        self._browser = Browser(workspace)
        self._state = f"{workspace.scratch}/signed-in.json" if app.sign_in or app.sign_in_command else ""
        if app.storage_state:
            self._state = os.path.join(workspace.root, app.folder, app.storage_state)
        own = {"PORT": str(port), "APP_URL": self.launcher.url, "STORAGE_STATE": self._state}
        given = self._side.command("").env
        self._env = {**given, **{name: Template(given[name]).safe_substitute(own) for name in app.env}, **own}
        if not self.context.sandbox.isolates or self.context.options.network:
            _refuse_ports_in_use(self.launcher.ports)
        try:
            session = self._side.session()
            for step in app.seed:
                self._run(step, "The seed command")
            service = Service(name="app", command=app.command, port=port, timeout=app.timeout)
            start_service(Placed(service, port), workspace, session, app.folder, self._env)
        except Stopped as stopped:
            detail = stopped.detail.replace("The service app ", "The app ")
            if stopped.in_own_code or detail.startswith("The app ended"):
                raise DoesNotStart(stopped.outcome, detail, error=stopped.error) from None
            if detail.startswith("The app was not ready"):
                detail += f" It must listen at {app.url}: give its `url`, or raise its `timeout`."
            raise Stopped(stopped.outcome, detail, error=stopped.error) from None
        if app.sign_in_command:
            self._run(app.sign_in_command, "The sign-in command")
        if self._state and not app.sign_in and not os.path.isfile(self._state):
            raise Stopped("could_not_run", "No storage state was written. Write it to $STORAGE_STATE.")

    def _run(self, line: str, label: str) -> None:
        self.context.say(f"{label}: {line}")
        command = self._side.command(line, self._env)
        self._side.installed().run_step(self._side.session(), command, label, line, "could_not_run")

    def _plan(self) -> dict[str, Any]:
        app, launcher = self.app, self.launcher
        steps = [step.model_dump(by_alias=False) for step in app.sign_in]
        for step in steps:
            step["fill"] = {
                at: Template(text).safe_substitute(self._env) for at, text in step["fill"].items()
            }
        return {
            "url": launcher.url,
            "ports": launcher.ports,
            "now": launcher.now,
            "sign_in": steps,
            "state": self._state,
            "replays": False,
        }


def _refuse_ports_in_use(ports: Sequence[int]) -> None:
    """Starting a service tries only IPv4, but "localhost" may lead to another program's IPv6 socket."""
    for port in ports:
        try:
            socket.create_server(("::1", port), family=socket.AF_INET6).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise Stopped("could_not_run", f"Port {port} is in use here. Give the app another.") from None
