"""Whether some file still provides a test with a value that the change took from one place."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import chain, groupby

from reviews.engine.change import Snapshot
from reviews.engine.index.walk import distances
from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.schema import Basis
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.losses import Loss
from reviews.engine.stale_tests.matching import gives, is_distinctive, is_whole, replaces, wanted_words
from reviews.engine.stale_tests.reach import PART_DEPTH, Reach
from reviews.engine.stale_tests.sources import Sources, is_searched
from reviews.engine.stale_tests.text_match import text_matches
from reviews.engine.stale_tests.translations import spellings

MIN_SCORE = 2
PART_MARGIN = 2
RENDERS_FORM = r"\{[{%][^{}]*(?:form|field)"
COPIES_FIELDS = r"\.\.\.\w|\*\*\w|__all__|_dict\(|asdict\(|model_dump\(|\.assign\("
# Words of file names that say nothing about the feature.
PLAIN_NAMES = {
    *("test", "spec", "index", "page", "view", "component", "app", "src", "route", "main", "util"),
    *("helper", "common", "base", "template", "smoke", "integration", "command", "support", "client"),
}

Neighbours = Callable[[], list[Matcher]]  # what the test looks for just before and after, read on demand


class Providers:
    def __init__(self, head: Snapshot, scope: ChangeScope, reach: Reach, sources: Sources) -> None:
        self._head = head
        self._scope = scope
        self._reach = reach
        self._sources = sources
        self._alike = cache(lambda path, wanted, lost: _alike(sources.values(path), wanted, lost))
        self._shows = cache(lambda path, wanted: _shows(sources.values(path), wanted))
        self._keys = cache(self._keys_giving)

    def basis_of_loss(self, test: str, wanted: Matcher, loss: Loss, neighbours: Neighbours) -> Basis | None:
        """None if the test may still get the value; "likely" if other files have it but seem unrelated."""
        users = self._origins(loss)
        origins = users or [loss.file.path]
        goes_anywhere = self._reach.in_browser(test) or wanted.kind == "column"
        is_plain_field = wanted.kind == "field" and not is_distinctive(wanted)
        leads_to = self._reach.is_near if is_plain_field else self._reach.leads_to
        reached = any(leads_to(test, path) for path in origins)
        if not reached and not _may_get_there(test, wanted, goes_anywhere):
            return None
        if any(self._alike(path, wanted, loss.item) for path in users) or _may_be_generated(wanted, loss):
            return None
        # A browser can click its way to any page, so for it every file counts. The test's own come first.
        own = self._reach.files(test)
        among = own if reached and not goes_anywhere else self._head.files
        basis: Basis = "script"
        for path in self._holders(wanted, loss, own if among is own else chain(own, among)):
            if path in among and path not in users and self._alike(path, wanted, loss.item):
                if not self._seems_unrelated(path, origins, test, wanted, loss, neighbours):
                    return None
                basis = "likely"
        return None if self._is_in_catalogue(wanted, loss) else basis

    def _seems_unrelated(
        self, other: str, origins: list[str], test: str, wanted: Matcher, loss: Loss, neighbours: Neighbours
    ) -> bool:
        """A guess that the test got the value from the changed file, though the other file has it too."""
        alike = self._alike(other, wanted, loss.item)
        # An author who edited this test has probably run it.
        if test in self._scope.by_path or wanted.kind in ("field", "column"):
            return False
        reaches = partial(self._reach.leads_to, test)
        if self._gained(other, wanted, loss) or (reaches(other) and not any(map(reaches, origins))):
            return False

        def score(path: str) -> int:
            shared = sum(self._shows(path, neighbour) for neighbour in neighbours())
            return shared + reaches(path) + _is_named_alike(test, path)

        lead = max(map(score, origins))
        # What the changed file is built from may well be on the same screen.
        margin = (
            lead - score(other) - PART_MARGIN * (other in distances(origins, self._reach.parts, PART_DEPTH))
        )
        lead += is_distinctive(wanted)
        if is_whole(loss.item, wanted) and not any(is_whole(item, wanted) for item in alike):
            # A test mostly spells out the label that it means, not a few words of a longer one.
            return margin >= 0 and lead > 0
        return margin > 0 and lead >= MIN_SCORE + reaches(other)

    def _gained(self, path: str, wanted: Matcher, loss: Loss) -> bool:
        """Whether the value moved there."""
        changed = self._scope.by_path[path].changed if path in self._scope.by_path else set()
        alike = self._alike(path, wanted, loss.item)
        return any(not changed.isdisjoint(range(item.line, item.last_line + 1)) for item in alike)

    def _origins(self, loss: Loss) -> list[str]:
        """The files that showed the value: the changed one, or those that use a changed translation."""
        if not loss.is_translation:
            return [loss.file.path]
        return [path for path in self._using(loss.item.key) if self._uses(path, loss.item.key)]

    def _uses(self, path: str, key: str) -> bool:
        return any(key in (item.key, item.value) for item in self._sources.values(path))

    def _using(self, key: str) -> list[str]:
        return next(filter(None, map(self._sources.quoting, spellings(key))), [])

    def _holders(self, wanted: Matcher, loss: Loss, paths: Iterable[str]) -> Iterator[str]:
        """The files that may have the value: in new lines, in the same words, or by a translation's key."""
        sought = {word for word in wanted_words(wanted) if len(word) > 2}
        adding = (path for path, added in self._added_words.items() if not sought.isdisjoint(added))
        yield from (path for path in adding if self._gained(path, wanted, loss))
        yield from self._sources.holding(_common_phrase(wanted, loss), paths)
        yield from chain.from_iterable(map(self._using, self._keys(wanted)))

    @cached_property
    def _added_words(self) -> dict[str, set[str]]:
        return {
            file.path: {word for hunk in file.hunks for line in hunk.added for word in words(line)}
            for file in self._scope.files
            if is_searched(file.path)
        }

    def _keys_giving(self, wanted: Matcher) -> list[str]:
        if wanted.kind not in ("text", "value", "argument"):
            return []
        entries = self._sources.translations.mentioning(max(wanted_words(wanted), key=len))
        return [entry.key for entry in entries if gives(entry, wanted, generous=HOLE not in entry.value)]

    def _is_in_catalogue(self, wanted: Matcher, loss: Loss) -> bool:
        """The reworded message still gives it, or one does that no file names, as a computed key may."""
        keys = self._keys(wanted)
        return any(loss.is_translation if key == loss.item.key else not self._using(key) for key in keys)


def _alike(items: list[SourceValue], wanted: Matcher, lost: SourceValue) -> list[SourceValue]:
    """The values of a file that serve the test as the lost one did."""
    return [item for item in items if replaces(item, lost, wanted)] or _across_tags(items, wanted)


def _shows(items: list[SourceValue], wanted: Matcher) -> bool:
    """A plain word counts only where it stands alone."""
    counts_anywhere = is_distinctive(wanted)
    return any((counts_anywhere or len(words(item.value)) == 1) and gives(item, wanted) for item in items)


def _is_named_alike(test: str, path: str) -> bool:
    """As `invoices.spec.ts` and `InvoiceList.vue` are, or `invoices/page.tsx`."""
    return not _name_words(test, 1).isdisjoint(_name_words(path, 2))


def _name_words(path: str, depth: int) -> set[str]:
    name = " ".join(path.rpartition(".")[0].split("/")[-depth:])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return {
        word.removesuffix("s") for word in words(spaced) if len(word) > 2 and word.isalpha()
    } - PLAIN_NAMES


def _across_tags(items: list[SourceValue], wanted: Matcher) -> list[SourceValue]:
    """The file's text as one value, if it has the wanted words with tags between them."""
    if wanted.kind not in ("text", "value", "argument") or " " not in wanted.value:
        return []
    shown = " ".join(item.value for item in items if item.kind == "text").replace(HOLE, "")
    if not text_matches(shown, wanted.value, wanted.rule if wanted.rule != "exact" else "contains", True):
        return []
    is_alone = any(
        text_matches(item.value, wanted.value, "pattern" if wanted.rule == "pattern" else "loose", True)
        for item in items
    )
    return [] if is_alone else [SourceValue("text", shown, 0, 0)]


def _may_be_generated(wanted: Matcher, loss: Loss) -> bool:
    """Whether the new lines can give the value without spelling it."""
    if wanted.kind != "field" and wanted.attribute not in ("id", "name", "for"):
        return False
    pattern = COPIES_FIELDS if wanted.kind == "field" else RENDERS_FORM
    return any(re.search(pattern, line) for line in loss.place(wanted)[0].added)


def _may_get_there(test: str, wanted: Matcher, goes_anywhere: bool) -> bool:
    """Whether a test may get its value from a file that the graph does not lead it to."""
    if goes_anywhere:
        return wanted.kind not in ("field", "argument", "value") or is_distinctive(wanted)
    return language_or_plain(test).loads_by_name and " " in wanted.value


def _common_phrase(wanted: Matcher, loss: Loss) -> str:
    """The longest run of words that the test and the lost value share, as the source spelled it."""
    if wanted.rule == "present":
        return wanted.attribute
    sought = set(wanted_words(wanted))
    tokens = re.findall(rf"[^\W_]+|{HOLE}", loss.item.value)
    runs = (" ".join(run) for shared, run in groupby(tokens, lambda token: token.lower() in sought) if shared)
    return max(runs, key=len, default=wanted.value)
