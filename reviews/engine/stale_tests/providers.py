"""Whether some file still provides a test with a value that the change took from one place."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial
from itertools import groupby

from reviews.engine.index.classes import is_catalogue
from reviews.engine.index.walk import distances
from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.values import is_readable
from reviews.engine.schema import Basis
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.losses import Loss
from reviews.engine.stale_tests.matching import gives, is_distinctive, is_whole, replaces, wanted_words
from reviews.engine.stale_tests.reach import PART_DEPTH, Reach
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.text_match import text_matches
from reviews.engine.stale_tests.translations import spellings

MAX_FILES_WITH_WORD = 150
MIN_SCORE = 2
NEARBY_LINES = 20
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
    def __init__(self, scope: ChangeScope, reach: Reach, sources: Sources) -> None:
        self.sources = sources
        self._scope = scope
        self._reach = reach
        self._given: dict[tuple[str, Matcher, SourceValue], list[SourceValue]] = {}
        self._shows = cache(lambda path, wanted: _shows(sources.values(path), wanted))
        self._keys: dict[Matcher, list[str]] = {}

    def basis_of_loss(self, test: str, wanted: Matcher, loss: Loss, neighbours: Neighbours) -> Basis | None:
        """None if the test may still get the value; "likely" if other files have it but seem unrelated."""
        if loss.is_translation and loss.item.key in self._keys_giving(wanted):
            return None
        users = self._origins(loss)
        origins = users or [loss.file.path]
        goes_anywhere = self._reach.in_browser(test) or wanted.kind == "column"
        if wanted.kind == "field" and not is_distinctive(wanted):
            reached = loss.file.path in self._reach.near(test)
        else:
            reached = any(self._reach.leads_to(test, path) for path in origins)
        if not reached and not _may_get_there(test, wanted, goes_anywhere):
            return None
        if any(self._keeps(path, wanted, loss) for path in users) or _may_be_generated(wanted, loss):
            return None
        # A browser can click its way to any page, so for it every file counts.
        among = self._reach.files(test) if reached and not goes_anywhere else None
        if any(
            path not in users and self._gained(path, wanted, loss) for path in self._adding(wanted, among)
        ):
            return None
        basis: Basis = "script"
        for path in self._holders(test, wanted, loss, among):
            if path not in users and self._alike(path, wanted, loss):
                if not self._seems_unrelated(path, origins, test, wanted, loss, neighbours):
                    return None
                basis = "likely"
        return None if self._has_computed_key(wanted, loss) else basis

    def _keeps(self, path: str, wanted: Matcher, loss: Loss) -> bool:
        kept = self._alike(path, wanted, loss)
        if wanted.kind == "field" and loss.item.kind == "field" and self.successor(loss, wanted):
            # Where a key was renamed, an argument or a string of the old name is not that key.
            return any(item.kind == "field" for item in kept)
        return bool(kept)

    def _seems_unrelated(
        self, other: str, origins: list[str], test: str, wanted: Matcher, loss: Loss, neighbours: Neighbours
    ) -> bool:
        """A guess that the test got the value from the changed file, though the other file has it too."""
        alike = self._alike(other, wanted, loss)
        # An author who edited this test has probably run it.
        if test in self._scope.by_path or wanted.kind == "column":
            return False
        if wanted.kind == "field":
            # Another key close by can stand in for a renamed key, but a model's attribute cannot.
            near = self._reach.near(test)
            is_key = any(item.kind == "field" for item in alike)
            is_close = other in near or other in distances(origins, self._reach.parts, 1)
            return loss.file.path in near and not (is_key and is_close) and bool(self.successor(loss, wanted))
        reaches = partial(self._reach.leads_to, test)
        if reaches(other) and not any(map(reaches, origins)):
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

    def successor(self, loss: Loss, wanted: Matcher) -> SourceValue | None:
        """What stands where the lost value stood, when that is plain to see."""
        old = loss.item
        if loss.is_translation:
            return next(iter(self.sources.translations.named(old.key)), None)
        hunk = loss.place(wanted)[0]
        if len(hunk.added) != len(hunk.removed):
            return None
        line = old.line - hunk.old_start + hunk.new_start
        index = old.line - hunk.old_start
        before = "\n".join(hunk.removed[max(index - NEARBY_LINES, 0) : index + NEARBY_LINES])
        alike = [
            new
            for new in self.sources.values(loss.file.path)
            if (new.line, new.kind, new.attribute, bool(new.key))
            == (line, old.kind, old.attribute, bool(old.key))
            and not re.search(
                rf"""["'>]{re.escape(new.key or new.value)}["'<]|\b{re.escape(new.value)}:""", before
            )
        ]
        return alike[0] if len(alike) == 1 else None

    def in_other_element(self, loss: Loss) -> SourceValue | None:
        old, file = loss.item, loss.file
        items = self.sources.values(file.path) if not loss.is_translation else []
        same = (new for new in items if (new.value, new.attribute) == (old.value, old.attribute))
        return next((new for new in same if new.tag not in ("", old.tag) and new.line in file.citable), None)

    def _origins(self, loss: Loss) -> list[str]:
        """The files that showed the value: the changed one, or those that use a changed translation."""
        if not loss.is_translation:
            return [loss.file.path]
        return [path for path in self._using(loss.item.key, None) if self._uses(path, loss.item.key)]

    def _uses(self, path: str, key: str) -> bool:
        return any(key in (item.key, item.value) for item in self.sources.values(path))

    def _using(self, key: str, among: Collection[str] | None) -> list[str]:
        paths = next(filter(None, map(self.sources.quoting, spellings(key))), [])
        return [path for path in paths if among is None or path in among]

    def _alike(self, path: str, wanted: Matcher, loss: Loss) -> list[SourceValue]:
        """The file's values that serve the test as the lost one did."""
        if (path, wanted, loss.item) not in self._given:
            items = self.sources.values(path)
            found = [item for item in items if replaces(item, loss.item, wanted)]
            self._given[path, wanted, loss.item] = found or _across_tags(items, wanted)
        return self._given[path, wanted, loss.item]

    def _gained(self, path: str, wanted: Matcher, loss: Loss) -> bool:
        changed = self._scope.by_path[path].changed
        alike = self._alike(path, wanted, loss)
        return any(not changed.isdisjoint(range(item.line, item.last_line + 1)) for item in alike)

    def _adding(self, wanted: Matcher, among: Collection[str] | None) -> Iterator[str]:
        """The changed files whose new lines may hold the value, or a key for it. The rarest word is first."""
        last_names = (spellings(key)[-1] for key in self._keys_giving(wanted))
        sought = {*wanted_words(wanted), *(word for name in last_names for word in words(name))}
        places = sorted(
            (self._added_words.get(word, []) for word in sorted(sought) if len(word) > 2), key=len
        )
        # A word that very many files gained tells nothing, and `_holders` covers those files too.
        paths = dict.fromkeys(path for each in places if len(each) <= MAX_FILES_WITH_WORD for path in each)
        return (path for path in paths if among is None or path in among)

    @cached_property
    def _added_words(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for file in self._scope.files:
            if (
                file.file_class in ("source", "config")
                and is_readable(file.path)
                and not is_catalogue(file.path)
            ):
                for word in set(words("\n".join(line for hunk in file.hunks for line in hunk.added))):
                    index.setdefault(word, []).append(file.path)
        return index

    def _holders(
        self, test: str, wanted: Matcher, loss: Loss, among: Collection[str] | None
    ) -> Iterator[str]:
        yield from self.sources.holding(_common_phrase(wanted, loss), among, self._reach.files(test))
        for key in self._keys_giving(wanted):
            yield from self._using(key, among)

    def _keys_giving(self, wanted: Matcher) -> list[str]:
        if wanted.kind not in ("text", "value", "argument"):
            return []
        if wanted not in self._keys:
            entries = self.sources.translations.mentioning(max(wanted_words(wanted), key=len))
            self._keys[wanted] = [
                entry.key for entry in entries if gives(entry, wanted, generous=HOLE not in entry.value)
            ]
        return self._keys[wanted]

    def _has_computed_key(self, wanted: Matcher, loss: Loss) -> bool:
        """A translation that no file names may be looked up by a key that is put together at run time."""
        return any(key != loss.item.key and not self._using(key, None) for key in self._keys_giving(wanted))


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
