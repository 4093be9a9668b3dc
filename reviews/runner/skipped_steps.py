"""The steps and services of a detected suite that fail on the base too, kept for each base commit."""

import json
import os
from contextlib import suppress
from pathlib import Path

from localdost.base.paths import home
from reviews.engine.config.suites import Suite
from reviews.engine.limits import MAX_KEPT_BASES
from reviews.runner.context import RunContext
from reviews.runner.dependencies.cache import cache_key
from reviews.runner.errors import DiskFull, Stopped
from reviews.runner.project.detected import DetectedSuite

FOLDER = "skipped-steps"  # under LOCALDOST_HOME


class SkippedSteps:
    def __init__(self, context: RunContext, suite: Suite) -> None:
        options = context.options
        settings = sorted(options.variables.items()), options.network, options.allowed_hosts, options.sandbox
        # With other settings a step may work.
        key = cache_key(
            context.git.folder, context.change.base.commit, suite.model_dump_json(), settings, options.limits
        )
        self._file = Path(home(FOLDER, f"{key}.json"))
        steps = [*suite.build, *(service.name for service in suite.services), *suite.prepare]
        self._optional = steps if isinstance(suite, DetectedSuite) else []
        self._added: dict[str, str] = {}

    def read(self) -> dict[str, str]:
        """Each with why it failed, in words that are safe to publish."""
        kept = {}
        with suppress(OSError, ValueError, TypeError):
            kept = dict(json.loads(self._file.read_bytes())) if self._optional else {}
        return {step: str(why) for step, why in (kept | self._added).items() if step in self._optional}

    def may_skip(self, stopped: Stopped) -> bool:
        is_new = stopped.step in self._optional and stopped.step not in self.read()
        return is_new and not isinstance(stopped, DiskFull)

    def add(self, stopped: Stopped) -> None:
        self._added[stopped.step] = stopped.detail
        with suppress(OSError):  # it is only tried again
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.write_text(json.dumps(self.read()))
            for oldest in sorted(self._file.parent.iterdir(), key=os.path.getmtime)[:-MAX_KEPT_BASES]:
                oldest.unlink()
