"""Whether a test can still get a value that the change took from one place."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property, partial
from itertools import groupby

from reviews.engine.index.walk import distances
from reviews.engine.languages.expectations.records import Wanted
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.languages.markup.html import Piece
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.catalogues import language_of, spellings
from reviews.engine.stale_tests.definitions import definitions_run
from reviews.engine.stale_tests.fitting import fits
from reviews.engine.stale_tests.losses import Loss
from reviews.engine.stale_tests.matching import CONTROLS, gives, is_whole, replaces, wanted_words
from reviews.engine.stale_tests.pieces import is_readable
from reviews.engine.stale_tests.reach import PART_DEPTH, Reach
from reviews.engine.stale_tests.signs import Scene, is_distinctive, is_named_alike, shows
from reviews.engine.stale_tests.sources import Sources

MAX_FILES_WITH_WORD = 150
MIN_SIGNS = 2
NEARBY_LINES = 20
PART_MARGIN = 2
RENDERS_FORM = r"\{[{%][^{}]*(?:form|field)"
COPIES_FIELDS = r"\.\.\.\w|\*\*\w|__all__|_dict\(|asdict\(|model_dump\(|\.assign\("


class Supply:
    def __init__(self, scope: ChangeScope, reach: Reach, sources: Sources) -> None:
        self.sources = sources
        self._scope = scope
        self._reach = reach
        self._given: dict[tuple[str, Wanted, Piece], list[Piece]] = {}
        self._shows = cache(lambda path, wanted: shows(sources.pieces(path), wanted))
        self._keys: dict[Wanted, list[str]] = {}

    def is_cut_off(self, scene: Scene, wanted: Wanted, loss: Loss) -> bool:
        test = scene.test
        if loss.is_translation and loss.piece.key in self._keys_giving(wanted):
            return False
        users = self._origins(loss)
        origins = users or [loss.file.path]
        roams = self._reach.in_browser(test) or wanted.kind == "column"
        if wanted.kind == "field" and not is_distinctive(wanted):
            reached = loss.file.path in self._reach.near(test)
        else:
            reached = any(self._reach.leads_to(test, path) for path in origins)
        if not reached and not _may_get_there(test, wanted, roams):
            return False
        if any(self._keeps(path, scene, wanted, loss) for path in users) or _may_be_generated(wanted, loss):
            return False
        # A browser can click its way to any page, so for it every file counts.
        among = self._reach.files(test) if reached and not roams else None
        if any(
            path not in users and self._gained(path, wanted, loss) for path in self._adding(wanted, among)
        ):
            return False
        for path in self._holders(test, wanted, loss, among):
            is_rival = path not in users and self._alike(path, wanted, loss)
            if is_rival and not self._is_outdone(path, origins, scene, wanted, loss):
                return False
        return not self._has_computed_key(wanted, loss)

    def _keeps(self, path: str, scene: Scene, wanted: Wanted, loss: Loss) -> bool:
        """Whether a file that gave the value still does, in a part that the test may run."""
        kept = self._alike(path, wanted, loss)
        lost, file = loss.piece, loss.file
        if wanted.kind == "field" and lost.kind == "field" and self.successor(loss, wanted):
            # Where a key was renamed, an argument or a string of the old name is not that key.
            kept = [piece for piece in kept if piece.kind == "field"]
        if not kept or path != file.path or self._reach.in_browser(scene.test):
            return bool(kept)
        if any(piece.owner in ("", lost.owner) or piece.line in file.changed for piece in kept):
            return True
        run = definitions_run(path, file.new_text, scene.called())
        return lost.owner not in run or any(piece.owner in run for piece in kept)

    def _is_outdone(self, rival: str, origins: list[str], scene: Scene, wanted: Wanted, loss: Loss) -> bool:
        """Whether the test got the value from the changed file, though the rival has it too."""
        alike = self._alike(rival, wanted, loss)
        if wanted.role in CONTROLS and loss.piece.role in CONTROLS:
            # A control is rivalled by another control, or by the very same label.
            label = words(loss.piece.value)
            if not any(piece.role in CONTROLS or words(piece.value) == label for piece in alike):
                return True
        if wanted.kind == "field" and scene.test not in self._scope.by_path:
            # A renamed key is rivalled by another key close by, not by a model's attribute.
            near = self._reach.near(scene.test)
            is_key = any(piece.kind == "field" for piece in alike)
            is_close = rival in near or rival in distances(origins, self._reach.parts, 1)
            return loss.file.path in near and not (is_key and is_close) and bool(self.successor(loss, wanted))
        # An author who edited this test has probably run it.
        if scene.test in self._scope.by_path or wanted.kind in ("field", "column"):
            return False
        reaches = partial(self._reach.leads_to, scene.test)
        if reaches(rival) and not any(map(reaches, origins)):
            return False
        lead = max(self._signs(path, scene) for path in origins)
        margin = lead - self._signs(rival, scene)
        # What the changed file is built from may well be on the same screen.
        margin -= PART_MARGIN * (rival in distances(origins, self._reach.parts, PART_DEPTH))
        steps = {} if self._reach.in_browser(scene.test) else self._reach.files(scene.test)
        margin += any(steps.get(path) == 1 for path in origins) and steps.get(rival, 0) > 1
        lead += scene.losing_files > 1 or is_distinctive(wanted)
        if is_whole(loss.piece, wanted) and not any(is_whole(piece, wanted) for piece in alike):
            # A test mostly spells out the label that it means, not a few words of a longer one.
            return margin >= 0 and lead > 0
        return margin > 0 and lead >= MIN_SIGNS + reaches(rival)

    def _signs(self, path: str, scene: Scene) -> int:
        shared = sum(self._shows(path, other) for other in scene.neighbours())
        return shared + self._reach.leads_to(scene.test, path) + is_named_alike(scene.test, path)

    def successor(self, loss: Loss, wanted: Wanted) -> Piece | None:
        """What stands where the lost piece stood, when that is plain to see."""
        old = loss.piece
        if loss.is_translation:
            return next(iter(self.sources.catalogue.entries(old.key)), None)
        hunk = loss.place(wanted)[0]
        if len(hunk.added) != len(hunk.removed):
            return None
        line = old.line - hunk.old_start + hunk.new_start
        index = old.line - hunk.old_start
        before = "\n".join(hunk.removed[max(index - NEARBY_LINES, 0) : index + NEARBY_LINES])
        alike = [
            new
            for new in self.sources.pieces(loss.file.path)
            if (new.line, new.kind, new.attribute, bool(new.key))
            == (line, old.kind, old.attribute, bool(old.key))
            and not re.search(
                rf"""["'>]{re.escape(new.key or new.value)}["'<]|\b{re.escape(new.value)}:""", before
            )
        ]
        return alike[0] if len(alike) == 1 else None

    def in_other_element(self, loss: Loss) -> Piece | None:
        old, file = loss.piece, loss.file
        pieces = self.sources.pieces(file.path) if not loss.is_translation else []
        same = (new for new in pieces if (new.value, new.attribute) == (old.value, old.attribute))
        return next((new for new in same if new.tag not in ("", old.tag) and new.line in file.citable), None)

    def _origins(self, loss: Loss) -> list[str]:
        """The files that showed the value: the changed one, or those that use a changed translation."""
        if not loss.is_translation:
            return [loss.file.path]
        return [path for path in self._using(loss.piece.key, None) if self._uses(path, loss.piece.key)]

    def _uses(self, path: str, key: str) -> bool:
        return any(key in (piece.key, piece.value) for piece in self.sources.pieces(path))

    def _using(self, key: str, among: Collection[str] | None) -> list[str]:
        paths = next(filter(None, map(self.sources.quoting, spellings(key))), [])
        return [path for path in paths if among is None or path in among]

    def _alike(self, path: str, wanted: Wanted, loss: Loss) -> list[Piece]:
        """The file's pieces that serve the test as the lost one did."""
        if (path, wanted, loss.piece) not in self._given:
            pieces = self.sources.pieces(path)
            found = [piece for piece in pieces if replaces(piece, loss.piece, wanted)]
            self._given[path, wanted, loss.piece] = found or _across_tags(pieces, wanted)
        return self._given[path, wanted, loss.piece]

    def _gained(self, path: str, wanted: Wanted, loss: Loss) -> bool:
        changed = self._scope.by_path[path].changed
        alike = self._alike(path, wanted, loss)
        return any(not changed.isdisjoint(range(piece.line, piece.last_line + 1)) for piece in alike)

    def _adding(self, wanted: Wanted, among: Collection[str] | None) -> Iterator[str]:
        """The changed files whose new lines may hold the value, or a key for it. The rarest word is first."""
        last_names = (spellings(key)[-1] for key in self._keys_giving(wanted))
        sought = {*wanted_words(wanted), *(word for name in last_names for word in words(name))}
        places = sorted(
            (self._added_words.get(word, []) for word in sorted(sought) if len(word) > 2), key=len
        )
        # A word that very many files gained tells nothing, and the search for rivals covers those files too.
        paths = dict.fromkeys(path for each in places if len(each) <= MAX_FILES_WITH_WORD for path in each)
        return (path for path in paths if among is None or path in among)

    @cached_property
    def _added_words(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for file in self._scope.files:
            if (
                file.file_class in ("source", "config")
                and is_readable(file.path)
                and not language_of(file.path)
            ):
                for word in set(words("\n".join(line for hunk in file.hunks for line in hunk.added))):
                    index.setdefault(word, []).append(file.path)
        return index

    def _holders(self, test: str, wanted: Wanted, loss: Loss, among: Collection[str] | None) -> Iterator[str]:
        yield from self.sources.holding(_common_phrase(wanted, loss), among, self._reach.files(test))
        for key in self._keys_giving(wanted):
            yield from self._using(key, among)

    def _keys_giving(self, wanted: Wanted) -> list[str]:
        if wanted.kind not in ("text", "value", "argument"):
            return []
        if wanted not in self._keys:
            entries = self.sources.catalogue.mentioning(max(wanted_words(wanted), key=len))
            self._keys[wanted] = [
                entry.key for entry in entries if gives(entry, wanted, generous=HOLE not in entry.value)
            ]
        return self._keys[wanted]

    def _has_computed_key(self, wanted: Wanted, loss: Loss) -> bool:
        """A translation that no file names may be looked up by a key that is put together at run time."""
        return any(key != loss.piece.key and not self._using(key, None) for key in self._keys_giving(wanted))


def _across_tags(pieces: list[Piece], wanted: Wanted) -> list[Piece]:
    """The file's text as one piece, if it has the wanted words with tags between them."""
    if wanted.kind not in ("text", "value", "argument") or " " not in wanted.value:
        return []
    shown = " ".join(piece.value for piece in pieces if piece.kind == "text").replace(HOLE, "")
    if not fits(shown, wanted.value, wanted.rule if wanted.rule != "exact" else "contains", True):
        return []
    is_alone = any(
        fits(piece.value, wanted.value, "pattern" if wanted.rule == "pattern" else "loose", True)
        for piece in pieces
    )
    return [] if is_alone else [Piece("text", shown, 0, 0)]


def _may_be_generated(wanted: Wanted, loss: Loss) -> bool:
    """Whether the new lines can give the value without spelling it."""
    if wanted.kind != "field" and wanted.attribute not in ("id", "name", "for"):
        return False
    pattern = COPIES_FIELDS if wanted.kind == "field" else RENDERS_FORM
    return any(re.search(pattern, line) for line in loss.place(wanted)[0].added)


def _may_get_there(test: str, wanted: Wanted, roams: bool) -> bool:
    """Whether a test may get its value from a file that the graph does not lead it to."""
    if roams:
        return wanted.kind not in ("field", "argument", "value") or is_distinctive(wanted)
    # Python finds templates and modules by names that it computes.
    return test.endswith(".py") and " " in wanted.value


def _common_phrase(wanted: Wanted, loss: Loss) -> str:
    """The longest run of words that the test and the lost piece share, as the source spelled it."""
    if wanted.rule == "present":
        return wanted.attribute
    sought = set(wanted_words(wanted))
    tokens = re.findall(rf"[^\W_]+|{HOLE}", loss.piece.value)
    runs = (" ".join(run) for shared, run in groupby(tokens, lambda token: token.lower() in sought) if shared)
    return max(runs, key=len, default=wanted.value)
