"""Responses, pages and mail from the project's own tests. A failure here decides no test's result."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import reduce

from reviews.engine.analysis import Analysis
from reviews.engine.differences.captured import Captured
from reviews.engine.differences.comparison import Comparison
from reviews.engine.differences.drawn import Drawn, PagePair
from reviews.engine.index.classes import is_code, is_template
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.judge import Judgement
from reviews.engine.pages.loads import SCREENS, Visit
from reviews.engine.schema import Screen, TestRun
from reviews.engine.wording import clip, listing
from reviews.pipeline.pages.loads import PageLoads, limits_met
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.browser import require_browser
from reviews.runner.capture.drawing import Replay, Replayer
from reviews.runner.capture.sides import BothSides
from reviews.runner.context import Capturing, RunContext, Side
from reviews.runner.errors import Cancelled, Stopped
from reviews.runner.results import Target
from reviews.runner.suites import Suites
from reviews.runner.workspace import Workspace

Wanted = tuple[PagePair, Side, Screen]


class TestPages:
    __test__ = False

    def __init__(self, context: RunContext, analysis: Analysis, run: TestRun | None) -> None:
        self._context, self._analysis = context, analysis
        self._chosen = (run and run.to_compare) or []
        self._capturing = Capturing(round(time.time()), not _is_only_drawn_templates(analysis, run))
        self.comparison = Comparison(Captured(), Captured(), analysis.scope)
        self.drawn: dict[PagePair, Drawn] = {}
        self.missing: list[str] = []
        self.not_compared: list[str] = []

    def capture(self, store: ArtifactStore) -> None:
        try:
            with ExitStack() as stack:
                self._capture(stack, store)
        except (Stopped, Cancelled) as stopped:
            detail = stopped.detail if isinstance(stopped, Stopped) else "The comparison was cancelled."
            self.missing.append(f"What the tests see was not compared. {detail}")

    def _capture(self, stack: ExitStack, store: ArtifactStore) -> None:
        change, declared, chosen = self._context.change, self._analysis.config.suites, self._chosen
        on_head, on_base = Suites(change.head, declared), Suites(change.base, declared)
        suites, found = [], []
        for name in dict.fromkeys(tests.suite for tests in chosen):
            if name not in on_head.by_name:
                self.not_compared.append(f"The suite {name} exists only once the base is merged in.")
                continue
            suite = stack.enter_context(
                BothSides(self._context, on_head.by_name[name], on_base, self._capturing)
            )
            found.append(suite.run([Target(t.path, tuple(t.titles)) for t in chosen if t.suite == name]))
            suites.append(suite)
        if not suites:
            return
        base, head = (reduce(Captured.joined, side) for side in zip(*found, strict=True))
        comparison, again = Comparison(base, head, self._analysis.scope), Captured()
        if tests := comparison.tests_to_repeat():
            tries_routes = any(not path for path, _ in tests)
            again = reduce(Captured.joined, (suite.run_base_again(tests, tries_routes) for suite in suites))
            comparison.drop_noise(again)
        self.comparison = comparison
        self.not_compared += [problem for suite in suites for problem in dict.fromkeys(suite.problems)]
        if self._may_change_routes and not any(capture.is_unvisited for capture in head.captures):
            self.not_compared.append("The routes that no test visits were not tried.")
        if pairs := comparison.pages_to_draw():
            try:
                require_browser(self._context)
                base = base._replace(bodies={**again.bodies, **base.bodies})
                self._draw(pairs, suites[0].head.installed(), base, head, store)
            except Stopped as stopped:
                self.not_compared.append(f"The pages were not drawn. {stopped.detail}")

    @property
    def _may_change_routes(self) -> bool:
        reached = self._analysis.impact.affected.routes
        return any(is_code(path) and not is_template(path) for each in reached for path in each.via[:1])

    def _draw(
        self,
        pairs: Sequence[PagePair],
        workspace: Workspace,
        base: Captured,
        head: Captured,
        store: ArtifactStore,
    ) -> None:
        self._context.say("Drawing the pages that differ")
        replayer = Replayer(workspace, base, head, self._capturing.now)
        pages = {pair: PageLoads(Destination(pair.head_url or "/")) for pair in pairs}

        def load(wanted: Sequence[Wanted], is_again: bool) -> None:
            replays = [
                Replay(Visit(pages[pair].page.address, screen), side, _body(pair, side, is_again))
                for pair, side, screen in wanted
            ]
            for (pair, side, screen), loaded in zip(wanted, replayer.load(replays), strict=True):
                pages[pair].add(side, screen, loaded)

        sides: tuple[Side, ...] = ("base", "head")
        wanted = [(pair, side, screen) for pair in pairs for screen in SCREENS for side in sides]
        load(wanted, is_again=False)
        if doubtful := [
            each for each in wanted if _needs_second_look(each[0], pages[each[0]].judged(each[2]))
        ]:
            load(doubtful, is_again=True)
        for sentence in limits_met(pages.values(), is_audited=False):
            self._context.note(sentence)
        if lacking := _missing_styles(head):
            self.not_compared.append(
                f"The pages were drawn without {listing(lacking)}, which the tests do not have. "
                "If a build makes that, give the suite a `build`."
            )
        self.drawn = {pair: page.drawn(store) for pair, page in pages.items()}


def _is_only_drawn_templates(analysis: Analysis, run: TestRun | None) -> bool:
    """Then no door can have opened, and the routes that no test visits need not be tried."""
    files = (file for file in analysis.scope.behavioural_files if file.file_class != "test")
    drawn = (
        {each.file for each in run.executed.files if not (each.missed or each.unknown)}
        if run and run.executed
        else set()
    )
    return all(
        file.path.endswith(".css") or (is_template(file.path) and file.path in drawn) for file in files
    )


def _missing_styles(side: Captured) -> list[str]:
    paths = (each.url.partition("?")[0] for each in side.captures if each.kind == "asset" and not each.body)
    return sorted({clip(path, 80) for path in paths if path.endswith(".css")})


def _body(pair: PagePair, side: Side, is_again: bool) -> str:
    return pair.head_body if side == "head" else (is_again and pair.base_body_again) or pair.base_body


def _needs_second_look(pair: PagePair, seen: Judgement) -> bool:
    """A fault has to show twice. So do other pixels with the same words, which a script's timing can give."""
    if any(observation.weight != "should" for observation in seen.observations):
        return True
    varies = pair.base_body_again not in ("", pair.base_body)
    return bool(seen.looks) and (varies or not (seen.looks.added or seen.looks.removed))
