"""One suite's tests on the base and the head. Both run the head's test files, to send the same requests."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from typing import Self

from reviews.engine.config.suites import Suite
from reviews.engine.differences.captured import Captured, TestName
from reviews.engine.index.classes import classify
from reviews.engine.schema import TITLE_JOIN
from reviews.runner.aside import Aside, cores
from reviews.runner.capture.choosing import FILES_FOR_ROUTES
from reviews.runner.capture.running import capture
from reviews.runner.checkouts import Checkouts
from reviews.runner.context import Capturing, RunContext
from reviews.runner.errors import DiskFull, Stopped
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target
from reviews.runner.selection import union
from reviews.runner.start_caches import attach_caches
from reviews.runner.suites import Suites

BECAUSE = "It sees the change"


class BothSides:
    """Leaving the `with` block removes both checkouts."""

    def __init__(self, context: RunContext, suite: Suite, base: Suites, capturing: Capturing) -> None:
        self._context, self.suite, self._capturing = context, suite, capturing
        self._checkouts = Checkouts(context, suite, base, discovers=not suite.tests)
        self._checkouts.precedes_whole = True  # so the tools may keep what each start rebuilds
        self._stack = ExitStack()
        self.head = self._stack.enter_context(self._checkouts.new("head"))
        self._base: PreparedSuite | None = None
        self._targets: Sequence[Target] = ()
        self._edited = [
            edit.path
            for edit in context.change.paths
            if edit.new_mode.startswith("100") and classify(edit.path) == "test"
        ]
        self.problems: list[str] = []  # safe to publish

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, targets: Sequence[Target]) -> tuple[Captured, Captured]:
        """What the base and the head showed."""
        self._targets = [target._replace(because=BECAUSE) for target in targets]
        self._checkouts.say("running", targets, "on both sides, to compare what the tests see")
        if not (self._context.keeps_runs_apart and cores() > 1):
            head = self._capture(self.head, self._targets)
            return self._on_base(), head
        base = Aside(self._on_base)
        try:
            head = self._capture(self.head, self._targets)
            return self._checkouts.wait_for(base), head
        finally:
            base.cancel()

    def run_base_again(self, tests: Collection[TestName], tries_routes: bool) -> Captured:
        titles: dict[str, set[str]] = {}
        for path, names in tests:
            titles.setdefault(path, set()).add(TITLE_JOIN.join(names).partition("[")[0])
        targets = [
            # A hook may give a test a name by which its tool cannot be asked for it.
            target._replace(titles=tuple(sorted(own))) if own <= {*target.titles} else target
            for target in self._targets
            if (own := titles.get(target.path))
        ]
        if tries_routes:
            hosts = (t._replace(titles=t.titles[:FILES_FOR_ROUTES]) for t in self._targets[:FILES_FOR_ROUTES])
            targets = union(targets, hosts)
        if not (targets and self._base):
            return Captured()
        self._checkouts.say("running", targets, "on the base again, to see what varies")
        return self._capture(self._base, targets, tries_routes)

    def _on_base(self) -> Captured:
        change = self._context.change
        self._base = base = self._stack.enter_context(self._checkouts.new("base"))
        if self._edited:
            with suppress(Stopped):  # the run says it
                # The change's own code runs there now, and must not write what other changes read.
                attach_caches(base.installed(), "head")
                base.write(self._files(change.head.files, self._edited))
        found = self._capture(base, self._targets)
        seen = {each.test for each in found.captures}
        unseen = [t for t in self._targets if t.path not in seen and t.path in change.base.files]
        if not (unseen and self._edited) or self.problems:
            return found
        # They need something that only the head has, so the base's own version runs.
        own = [target.path for target in unseen if target.path in self._edited]
        helpers = [path for path in self._edited if path not in seen]
        base.write(self._files(change.base.files, own if len(own) == len(unseen) and seen else helpers))
        return found.joined(self._capture(base, unseen, tries_routes=not seen))

    def _files(self, tree: dict[str, str], paths: Sequence[str]) -> dict[str, bytes]:
        ids = {path: tree[path] for path in paths if path in tree}
        blobs = dict(self._context.change.head.repository.blobs(set(ids.values())))
        return {path: blobs[blob] for path, blob in ids.items() if blob in blobs}

    def _capture(self, side: PreparedSuite, targets: Sequence[Target], tries_routes: bool = True) -> Captured:
        capturing = self._capturing._replace(tries_routes=self._capturing.tries_routes and tries_routes)
        found, attempt = capture(side, targets, capturing)
        if isinstance(attempt.stopped, DiskFull):
            raise attempt.stopped
        if attempt.stopped and not (attempt.cases and attempt.stopped.in_own_code):
            self.problems.append(f"{self.suite.name} stopped on the {side.side}. {attempt.stopped.detail}")
        return found
