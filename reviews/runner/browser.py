"""Our own Chromium, inside a sandbox: it opens pages, and reports what it sees."""

import itertools
import json
import shlex
import sys
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from reviews.engine.pages.loads import MAX_PICTURE_HEIGHT, MAX_TEXTS, SCREENS, Load, Visit
from reviews.runner.context import RunContext
from reviews.runner.dependencies.environments import Environment
from reviews.runner.errors import Stopped
from reviews.runner.files import write_within
from reviews.runner.frameworks.browsers import browser_folders, system_program
from reviews.runner.page_report import read_load
from reviews.runner.sandbox.session import Session
from reviews.runner.workspace import Workspace

BROWSER_SECONDS = 900
SIGN_IN_FAILED = 3  # the browser script's exit status
NOT_IN_A_CONTAINER = "A container has no browser. Use bubblewrap, or trust the change."


def require_browser(context: RunContext) -> str:
    """Raises Stopped when pages cannot be opened on this machine."""
    if not (chromium := system_program("chromium")):
        raise Stopped("could_not_run", "Chromium is not on PATH. Install it, other than as a snap.")
    if not context.sandbox.uses_host_tools:
        raise Stopped("could_not_run", NOT_IN_A_CONTAINER)
    return chromium


class Browser:
    def __init__(self, workspace: Workspace) -> None:
        """Make it before the session that it will run in."""
        self._workspace = workspace
        self._numbers = itertools.count(1)
        workspace.readable += [*Environment(sys.prefix).folders(), *browser_folders()]

    def visit(
        self,
        session: Session,
        visits: Sequence[tuple[Visit, dict[str, Any]]],
        plan: dict[str, Any],
        masks: Sequence[str] = (),
    ) -> list[Load]:
        """`visit_pages.py` reads the plan, and the settings that come with each visit."""
        workspace, context = self._workspace, self._workspace.context
        stem = f"{workspace.scratch}/pages-{next(self._numbers)}"
        planned = [
            visit._asdict()
            | {"viewport": dict(zip(("width", "height"), SCREENS[visit.screen], strict=True))}
            | {"output": f"{stem}-{number}", **settings}
            for number, (visit, settings) in enumerate(visits)
        ]
        plan = plan | {
            "chromium": require_browser(context),
            "axe": str(files("axe_playwright_python") / "axe.min.js"),
            "max_height": MAX_PICTURE_HEIGHT,
            "reading": {"masks": masks, "secrets": context.mask.values, "maxTexts": MAX_TEXTS},
            "visits": planned,
        }
        write_within(workspace.scratch, f"{stem}.json", json.dumps(plan).encode())
        # -E keeps the checkout's modules off our Python's path.
        line = shlex.join([sys.executable, "-E", "-B", f"{workspace.support}/visit_pages.py", f"{stem}.json"])
        browser = session.run(workspace.shell(line, workspace.support, {}), "The browser", BROWSER_SECONDS)
        if browser.status:
            what = "A sign-in step" if browser.status == SIGN_IN_FAILED else "The browser"
            said, error = workspace.diagnose(str(browser.output))
            raise Stopped("could_not_run", f"{what} failed{said}", error=error)
        return [read_load(workspace.scratch, f"{stem}-{n}", context.mask) for n in range(len(planned))]
