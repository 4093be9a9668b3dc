"""The step that opens a change's pages before and after it."""

import threading
import time

from reviews.engine.analysis import Analysis
from reviews.engine.evidence import PagesCompared
from reviews.engine.pages.addresses import Destination, destinations
from reviews.engine.pages.claims import PageFindings, does_not_start
from reviews.engine.pages.judge import judge, shows_bad_setup
from reviews.engine.pages.loads import MAX_PICTURE_HEIGHT, MAX_TEXTS, SCREENS, Load, Visit
from reviews.engine.pages.looks import pictures
from reviews.engine.pages.web_server import find_app
from reviews.engine.schema import ComparedPage, PageComparison, PagePictures, QaReview, Risk, Screen
from reviews.engine.wording import count, listing
from reviews.pipeline.progress import Progress, silent
from reviews.repos.ranges import git_of
from reviews.runner.app import DoesNotStart, Launcher, RunningApp
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.context import RunContext
from reviews.runner.errors import Cancelled, DiskFull, Stopped
from reviews.runner.options import RunOptions

STAGE = "pages"


def compare_pages(
    analysis: Analysis,
    review: QaReview,
    options: RunOptions,
    progress: Progress = silent,
    cancel: threading.Event | None = None,
) -> PagesCompared:
    """Raises InputError when nothing says how to start the app."""
    change, started = analysis.change, time.monotonic()
    app = find_app(analysis.config, change.base_tip)
    pages = destinations(analysis, app) if analysis.scope.files else []
    risks: list[Risk] = []
    missing = []
    with progress(STAGE) as log:
        context = RunContext(change, git_of(change), options, log, cancel)
        loads = _Loads(context, [page for page in pages if not page.obstacle])
        try:
            if loads.pages:
                loads.take(Launcher(context, app))
        except (Stopped, Cancelled) as stopped:
            detail = stopped.detail if isinstance(stopped, Stopped) else "The comparison was cancelled."
            missing.append(f"The pages were not compared{loads.stage}. {detail}")
            pages = [page._replace(obstacle=page.obstacle or "The comparison stopped.") for page in pages]
            if isinstance(stopped, DoesNotStart) and loads.stage == loads.ON_HEAD:
                risks.append(does_not_start(analysis.scope, detail))
        findings = [loads.findings(page) for page in pages]
        records = [loads.record(found) for found in findings]
    if not missing and all(page.outcome == "not_visited" for page in records):
        signs_in = bool(app.sign_in or app.sign_in_command)
        if any(shows_bad_setup(page, loads.bases[visit][0], signs_in) for visit, page in loads.pages.items()):
            missing.append("No page could be compared: the base fails, or asks to sign in. Check `app`.")
    return PagesCompared(
        comparison=PageComparison(
            pages=records,
            missing=missing,
            notes=[*context.notes, *loads.notes()],
            duration_ms=round((time.monotonic() - started) * 1000),
        ),
        risks=[*risks, *(risk for found in findings for risk in found.risks(analysis.scope, review))],
        what_to_test=[item for found in findings for item in found.items(review)],
    )


class _Loads:
    ON_HEAD = " on the head"

    def __init__(self, context: RunContext, pages: list[Destination]) -> None:
        self.context = context
        self.pages = {Visit(page.address, screen): page for page in pages for screen in SCREENS}
        self.bases: dict[Visit, list[Load]] = {visit: [] for visit in self.pages}
        self.heads: dict[Visit, list[Load]] = {visit: [] for visit in self.pages}
        self.stage = ""
        self._store = ArtifactStore(context)

    def take(self, launcher: Launcher) -> None:
        """The base's second load comes last, from a fresh start: it shows what time and the seed change."""
        everything = list(self.pages)
        self.stage = " on the base"
        with RunningApp(launcher, "base") as base:
            _append(self.bases, base.visit(everything))
        self.stage = self.ON_HEAD
        with RunningApp(launcher, "head") as head:
            _append(self.heads, head.visit(everything))
            unlike = [
                v for v in everything if judge(self.pages[v], self.bases[v], self.heads[v]).observations
            ]
            if not unlike:
                return
            self.context.say(f"Loading {count(len({visit.address for visit in unlike}), 'page')} again")
            agreed = {v for v in unlike if self.bases[v][0].violations == self.heads[v][0].violations}
            _append(self.heads, head.visit(unlike, unaudited=agreed))
        self.stage = " on the base's second start"
        with RunningApp(launcher, "base") as base:
            _append(self.bases, base.visit(unlike, unaudited=agreed))

    def findings(self, page: Destination) -> PageFindings:
        visits = [] if page.obstacle else [Visit(page.address, screen) for screen in SCREENS]
        return PageFindings(page, {v.screen: judge(page, self.bases[v], self.heads[v]) for v in visits})

    def record(self, found: PageFindings) -> ComparedPage:
        shown = [self._pictures(found, screen) for screen, seen in found.screens.items() if seen.observations]
        return found.record().model_copy(update={"pictures": list(filter(None, shown))})

    def notes(self) -> list[str]:
        firsts = [
            (visit.address, side[visit][0])
            for side in (self.bases, self.heads)
            for visit in side
            if side[visit] and side[visit][0].works and side[visit][0].is_html
        ]
        limits = {
            "The accessibility check did not finish on": [a for a, load in firsts if load.violations is None],
            f"Text was compared only in the first {MAX_TEXTS:,} pieces of": [
                address for address, load in firsts if len(load.texts) == MAX_TEXTS
            ],
            f"Pixels were compared only in the first {MAX_PICTURE_HEIGHT:,} px of": [
                address for address, load in firsts if load.height > MAX_PICTURE_HEIGHT
            ],
        }
        return [f"{words} {listing(sorted(set(pages)))}." for words, pages in limits.items() if pages]

    def _pictures(self, found: PageFindings, screen: Screen) -> PagePictures | None:
        visit = Visit(found.page.address, screen)
        base, head = self.bases[visit][0], self.heads[visit][0]
        if not self.context.options.artifact_folder or not (base.picture or head.picture):
            return None
        made = pictures(base, head, found.screens[screen].looks.regions, SCREENS[screen][1] * 2 // 3)
        try:
            before, after, marked = (self._store.keep(data, ".png").name for data in made[:3])
        except DiskFull as full:
            self.context.note(f"Some pictures were not kept. {full.detail}")
            return None
        width, height = made.size
        return PagePictures(
            screen=screen,
            before=before,
            after=after,
            marked=marked,
            width=width,
            height=height,
            regions=made.regions,
        )


def _append(side: dict[Visit, list[Load]], loads: dict[Visit, Load]) -> None:
    for visit, load in loads.items():
        side[visit].append(load)
