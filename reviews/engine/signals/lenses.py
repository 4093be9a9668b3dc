"""Lenses: Markdown files that say which changed lines deserve a second look, and what to test."""

import hashlib
import marshal
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from reviews.engine.change import Snapshot, encoding_problem, split_lines
from reviews.engine.config.location import settings_files
from reviews.engine.config.settings import ANY_CASE, Globs, Settings, Strings
from reviews.engine.errors import InputError
from reviews.engine.limits import KB, MAX_CONFIG_BYTES, MAX_OWN_LENSES
from reviews.engine.options import SourceText
from reviews.engine.ports import FactStore
from reviews.engine.schema import Severity, SignalKind

LENS_FOLDER = ".localdost/lenses/"
FENCE = "---"


class Triggers(Settings):
    files: Globs = []
    words: Strings = []
    weak_words: Strings = []
    line_regex: str = ""


class FrontMatter(Settings):
    name: str = ""
    kind: Annotated[SignalKind, ANY_CASE]
    description: str
    scenario: str = ""
    triggers: Triggers
    confidence_floor: float = Field(default=0.6, ge=0, le=1)
    severity_hint: Annotated[Severity, ANY_CASE] = "medium"


class Lens(NamedTuple):
    name: str
    kind: SignalKind
    description: str
    confidence_floor: float
    severity_hint: Severity
    body: str
    scenario: str = ""  # the heading of its suggestion; {subject} stands for what changed
    files: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    weak_words: tuple[str, ...] = ()
    line_regex: str = ""
    own: bool = False  # from the reviewed repository

    def items(self, heading: str) -> list[str]:
        """The list under a heading of the body, such as "What to test"."""
        items: list[str] = []
        inside = False
        for line in split_lines(self.body):
            bullet = re.match(r"\s*(?:[-*+•]|\d+[.)])\s+", line)
            if not inside:
                inside = " ".join(line.split()).strip("#*_: ").lower() == heading.lower()
            elif bullet:
                items.append(line[bullet.end() :].strip())
            elif items and line[:1].isspace():
                items[-1] = f"{items[-1]} {line.strip()}".strip()
            elif line.strip():
                break
        return items


class LoadedLenses(NamedTuple):
    lenses: list[Lens]
    problems: list[str]


def parse_lens(source: SourceText, own: bool = False) -> Lens:
    from reviews.engine.config.reading import parse_settings

    if len(source.text) > MAX_CONFIG_BYTES:
        raise InputError(f"{source.name} is over {MAX_CONFIG_BYTES // KB} KB. Shorten it.")
    if problem := encoding_problem(source.name, source.text):
        raise InputError(problem)
    lines = source.text.splitlines()
    fences = [index for index, line in enumerate(lines) if line.rstrip() == FENCE][:2]
    if len(fences) < 2 or "".join(lines[: fences[0]]).strip():
        raise InputError(f"{source.name} has no front matter. Start it with settings between two --- lines.")
    start, end = fences
    front = parse_settings(FrontMatter, "\n".join(lines[start + 1 : end]), source.name, start + 2)
    triggers = front.triggers
    if not (triggers.files or triggers.words or triggers.weak_words or triggers.line_regex):
        raise InputError(f"{source.name} has no trigger. Add files, words or line_regex under triggers.")
    return Lens(
        name=(front.name or source.name.rpartition("/")[2].rpartition(".")[0]).replace(",", ""),
        kind=front.kind,
        description=" ".join(front.description.split()),
        confidence_floor=front.confidence_floor,
        severity_hint=front.severity_hint,
        body="\n".join(lines[end + 1 :]).strip(),
        scenario=" ".join(front.scenario.split()),
        files=tuple(triggers.files),
        words=tuple(triggers.words),
        weak_words=tuple(triggers.weak_words),
        line_regex=triggers.line_regex.strip("\n"),
        own=own,
    )


def remembered_lenses(sources: Sequence[SourceText], store: FactStore) -> list[Lens]:
    """For the bundled ones, which would otherwise make every review load YAML and parse ten files."""
    key = hashlib.sha256(repr(sources).encode()).hexdigest()
    if not (saved := store.get("lenses", [key]).get(key)):
        saved = marshal.dumps([tuple(parse_lens(source)) for source in sources])
        store.put("lenses", {key: saved})
    return [Lens(*fields) for fields in marshal.loads(saved)]


def load_lenses(bundled: Iterable[Lens], base_tip: Snapshot) -> LoadedLenses:
    """A repository's lens replaces the bundled one of the same name."""
    lenses = {lens.name: lens for lens in bundled}
    paths = [path for lower, path in sorted(settings_files(base_tip.files).items()) if _is_lens_path(lower)]
    problems = []
    if len(paths) > MAX_OWN_LENSES:
        problems.append(f"Only the first {MAX_OWN_LENSES} lenses in {LENS_FOLDER} were used. Merge the rest.")
        del paths[MAX_OWN_LENSES:]
    texts = base_tip.texts(paths)
    for path in paths:
        try:
            if path not in texts:
                raise InputError(
                    f"{path} is too large, or absent from this copy. Shorten it, or fetch the base."
                )
            lens = parse_lens(SourceText(path, texts[path]), own=True)
            if lens.name in lenses and lenses[lens.name].own:
                raise InputError(f"{path} repeats the name {lens.name!r}. Give it another.")
            lenses[lens.name] = lens
        except InputError as error:
            problems.append(f"A lens was not used: {error}")
    return LoadedLenses(list(lenses.values()), problems)


def _is_lens_path(path: str) -> bool:
    return path.startswith(LENS_FOLDER) and path.endswith(".md") and not path.endswith("/readme.md")
