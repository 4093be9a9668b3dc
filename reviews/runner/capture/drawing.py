"""Opens captured pages in Chromium. Each side gets its own captured styles, scripts and images."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from reviews.engine.differences.captured import Captured
from reviews.engine.pages.loads import Load, Visit
from reviews.runner.browser import Browser
from reviews.runner.context import Side
from reviews.runner.files import write_within
from reviews.runner.workspace import Workspace

ORIGIN = "http://localhost"  # nothing is sent there: the browser script answers each request itself


class Replay(NamedTuple):
    visit: Visit
    side: Side
    body: str


class Replayer:
    def __init__(self, workspace: Workspace, base: Captured, head: Captured, now: int) -> None:
        self._workspace, self._now = workspace, now
        self._browser = Browser(workspace)
        self._folder = f"{workspace.scratch}/replayed"
        self._sides = {"base": base, "head": head}
        for side, captured in self._sides.items():
            assets = {
                each.url: {"status": each.status or 200, "content_type": each.content_type}
                | {"path": self._written(captured, each.body)}
                for each in captured.captures
                if each.kind == "asset"
            }
            write_within(workspace.scratch, f"{self._folder}/{side}.json", json.dumps(assets).encode())

    def load(self, replays: Sequence[Replay]) -> list[Load]:
        visits = [(replay.visit, self._settings(replay)) for replay in replays]
        plan = {"url": ORIGIN, "ports": [80], "now": self._now, "sign_in": [], "state": "", "replays": True}
        with self._workspace.open_session() as session:
            return self._browser.visit(session, visits, plan)

    def _settings(self, replay: Replay) -> dict[str, Any]:
        page = self._written(self._sides[replay.side], replay.body)
        return {"audit": False, "page": page, "assets": f"{self._folder}/{replay.side}.json"}

    def _written(self, captured: Captured, name: str) -> str:
        path = f"{self._folder}/body-{name}"
        write_within(self._workspace.scratch, path, captured.bodies.get(name, b""))
        return path
