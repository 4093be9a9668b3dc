"""The browser's loads of each page on both sides, and what they show together."""

from collections import defaultdict
from collections.abc import Iterable

from reviews.engine.differences.drawn import Drawn
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.judge import Judgement, judge
from reviews.engine.pages.loads import MAX_PICTURE_HEIGHT, MAX_TEXTS, SCREENS, Load
from reviews.engine.pages.looks import pictures
from reviews.engine.schema import PagePictures, Screen
from reviews.engine.wording import listing
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.context import Side
from reviews.runner.errors import DiskFull


class PageLoads:
    def __init__(self, page: Destination) -> None:
        self.page = page
        self.loads: dict[tuple[Side, Screen], list[Load]] = defaultdict(list)
        self._judgements: dict[Screen, Judgement] = {}

    def add(self, side: Side, screen: Screen, load: Load) -> None:
        self.loads[side, screen].append(load)
        self._judgements.pop(screen, None)

    def first(self, screen: Screen) -> tuple[Load, Load]:
        return self.loads["base", screen][0], self.loads["head", screen][0]

    def judged(self, screen: Screen) -> Judgement:
        if screen not in self._judgements:
            self._judgements[screen] = judge(
                self.page, self.loads["base", screen], self.loads["head", screen]
            )
        return self._judgements[screen]

    def drawn(self, store: ArtifactStore) -> Drawn:
        screens = {screen: self.judged(screen) for screen in SCREENS}
        kept = (self._pictures(screen, store) for screen, seen in screens.items() if seen.observations)
        return Drawn(screens, [*filter(None, kept)])

    def _pictures(self, screen: Screen, store: ArtifactStore) -> PagePictures | None:
        base, head = self.first(screen)
        # Two equal pictures would suggest that nothing changed, as when the edit is out of sight.
        if not store.context.options.artifact_folder or base.picture == head.picture:
            return None
        made = pictures(base, head, self.judged(screen).looks.regions, SCREENS[screen][1] * 2 // 3)
        try:
            before, after, marked = (store.keep(data, ".png").name for data in made[:3])
        except DiskFull as full:
            store.context.note(f"Some pictures were not kept. {full.detail}")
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


def limits_met(pages: Iterable[PageLoads], is_audited: bool) -> list[str]:
    firsts = [
        (page.page.address, loads[0])
        for page in pages
        for loads in page.loads.values()
        if loads and loads[0].works and loads[0].is_html
    ]
    limits = {
        "The accessibility check did not finish on": [
            address for address, load in firsts if is_audited and load.violations is None
        ],
        f"Text was compared only in the first {MAX_TEXTS:,} pieces of": [
            address for address, load in firsts if len(load.texts) == MAX_TEXTS
        ],
        f"Pixels were compared only in the first {MAX_PICTURE_HEIGHT:,} px of": [
            address for address, load in firsts if load.height > MAX_PICTURE_HEIGHT
        ],
    }
    return [f"{words} {listing(sorted(set(pages)))}." for words, pages in limits.items() if pages]
