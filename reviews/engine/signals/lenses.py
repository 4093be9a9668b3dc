"""Lenses: Markdown files that say which changed lines deserve a second look, and what to test."""

import re
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from reviews.engine.change import Snapshot, encoding_problem, split_lines
from reviews.engine.config.location import settings_files
from reviews.engine.config.settings import ANY_CASE, Globs, Settings, Strings
from reviews.engine.errors import InputError
from reviews.engine.limits import KB, MAX_CONFIG_BYTES, MAX_OWN_LENSES
from reviews.engine.options import SourceText
from reviews.engine.schema import Severity, SignalKind

LENS_FOLDER = ".localdost/lenses/"
FENCE = "---"
OneLine = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]


class Triggers(Settings):
    files: Globs = []
    words: Strings = []
    weak_words: Strings = []
    line_regex: Annotated[str, AfterValidator(lambda text: text.strip("\n"))] = ""


class FrontMatter(Settings):
    name: str = ""
    kind: Annotated[SignalKind, ANY_CASE]
    description: OneLine
    scenario: OneLine = ""  # the heading of its suggestion; {subject} stands for what changed
    triggers: Triggers
    confidence_floor: float = Field(default=0.6, ge=0, le=1)
    severity_hint: Annotated[Severity, ANY_CASE] = "medium"


class Lens(FrontMatter):
    body: str
    own: bool  # from the reviewed repository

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
    from reviews.engine.config.reading import parse_bundled, parse_settings

    if len(source.text) > MAX_CONFIG_BYTES:
        raise InputError(f"{source.name} is over {MAX_CONFIG_BYTES // KB} KB. Shorten it.")
    if problem := encoding_problem(source.name, source.text):
        raise InputError(problem)
    lines = source.text.splitlines()
    fences = [index for index, line in enumerate(lines) if line.rstrip() == FENCE][:2]
    if len(fences) < 2 or "".join(lines[: fences[0]]).strip():
        raise InputError(f"{source.name} has no front matter. Start it with settings between two --- lines.")
    start, end = fences
    text = "\n".join(lines[start + 1 : end])
    if own:
        front = parse_settings(FrontMatter, text, source.name, start + 2)
    else:
        front = parse_bundled(FrontMatter, text)
    triggers = front.triggers
    if not (triggers.files or triggers.words or triggers.weak_words or triggers.line_regex):
        raise InputError(f"{source.name} has no trigger. Add files, words or line_regex under triggers.")
    name = (front.name or source.name.rpartition("/")[2].rpartition(".")[0]).replace(",", "")
    body = "\n".join(lines[end + 1 :]).strip()
    return Lens.model_validate(dict(front, name=name, body=body, own=own))


def load_lenses(bundled: Iterable[SourceText], base_tip: Snapshot) -> LoadedLenses:
    """A repository's lens replaces the bundled one of the same name."""
    lenses = {lens.name: lens for lens in map(parse_lens, bundled)}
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
