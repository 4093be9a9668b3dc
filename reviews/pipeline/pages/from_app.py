"""Pages from the started app."""

from collections.abc import Collection, Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.config.app import App
from reviews.engine.differences.drawn import Drawn
from reviews.engine.pages.addresses import Destination, destinations
from reviews.engine.pages.claims import does_not_start
from reviews.engine.pages.judge import shows_bad_setup
from reviews.engine.pages.loads import SCREENS, Visit
from reviews.engine.schema import Risk
from reviews.engine.wording import count
from reviews.pipeline.pages.loads import PageLoads, limits_met
from reviews.runner.app import DoesNotStart, Launcher, RunningApp
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.browser import require_browser
from reviews.runner.context import RunContext
from reviews.runner.errors import Cancelled, Stopped

ON_HEAD = " on the head"


class AppPages:
    def __init__(self, context: RunContext, analysis: Analysis, app: App) -> None:
        self._context, self._scope, self._app = context, analysis.scope, app
        self._pages = destinations(analysis, app) if analysis.scope.files else []
        self._loads = {page.address: PageLoads(page) for page in self._pages if not page.obstacle}
        self._stage = ""
        self.missing: list[str] = []
        self.risks: list[Risk] = []

    def visit(self, store: ArtifactStore) -> list[tuple[Destination, Drawn]]:
        try:
            if self._loads:
                require_browser(self._context)
                self._take(Launcher(self._context, self._app))
        except (Stopped, Cancelled) as stopped:
            detail = stopped.detail if isinstance(stopped, Stopped) else "The comparison was cancelled."
            self.missing.append(f"The pages were not compared{self._stage}. {detail}")
            if isinstance(stopped, DoesNotStart) and self._stage == ON_HEAD:
                self.risks.append(does_not_start(self._scope, detail))
            obstacle = "The comparison stopped."
            return [(page._replace(obstacle=page.obstacle or obstacle), Drawn({})) for page in self._pages]
        for sentence in limits_met(self._loads.values(), is_audited=True):
            self._context.note(sentence)
        if self._is_badly_set_up():
            self.missing.append("No page could be compared: the base fails, or asks to sign in. Check `app`.")
        return [
            (page, Drawn({}) if page.obstacle else self._loads[page.address].drawn(store))
            for page in self._pages
        ]

    def _is_badly_set_up(self) -> bool:
        pages, signs_in = self._loads.values(), bool(self._app.sign_in or self._app.sign_in_command)
        judged = [[page.judged(screen) for screen in SCREENS] for page in pages]
        if any(any(j.observations for j in both) or not any(j.obstacle for j in both) for both in judged):
            return False
        return any(shows_bad_setup(p.page, p.first(screen)[0], signs_in) for p in pages for screen in SCREENS)

    def _take(self, launcher: Launcher) -> None:
        """The base's second load comes last, from a fresh start: it shows what time and the seed change."""
        everything = [Visit(address, screen) for address in self._loads for screen in SCREENS]
        self._stage = " on the base"
        with RunningApp(launcher, "base") as base:
            self._load(base, everything)
        self._stage = ON_HEAD
        with RunningApp(launcher, "head") as head:
            self._load(head, everything)
            unlike = [v for v in everything if self._loads[v.address].judged(v.screen).observations]
            if not unlike:
                return
            self._context.say(f"Loading {count(len({visit.address for visit in unlike}), 'page')} again")
            firsts = {visit: self._loads[visit.address].first(visit.screen) for visit in unlike}
            agreed = {visit for visit, (old, new) in firsts.items() if old.violations == new.violations}
            self._load(head, unlike, unaudited=agreed)
        self._stage = " on the base's second start"
        with RunningApp(launcher, "base") as base:
            self._load(base, unlike, unaudited=agreed)

    def _load(self, app: RunningApp, visits: Sequence[Visit], unaudited: Collection[Visit] = ()) -> None:
        for visit, load in zip(visits, app.visit(visits, unaudited), strict=True):
            self._loads[visit.address].add(app.side, visit.screen, load)
