"""Signals about what others rely on: guards, response fields, public interfaces and visible text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.index.classes import is_translation
from reviews.engine.languages.program import is_parsable
from reviews.engine.languages.responses import returned_keys
from reviews.engine.paths import extension
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import (
    ChangedLine,
    added,
    all_added,
    all_removed,
    new_side,
    old_side,
    removed,
)
from reviews.engine.signals.hits import WEAK, Hit
from reviews.engine.signals.settings import first_anchor

GUARD = re.compile(
    r"^\W*(?:if|unless|throw|raise|catch|except|assert)\b|\b(?:validate|assert|require|ensure"
    r"|authorize)[A-Z_(]"
    r"|@\w+_required|\?\."
)
SCHEMA_FILE = re.compile(r"(?:openapi|swagger)[^/]*\.(?:json|ya?ml)$|\.(?:graphql|gql|proto)$", re.IGNORECASE)
PACKAGE_ENTRY = re.compile(r"(?:^|/)packages/[^/]+/(?:src/)?index\.\w+$")
TEXT_BETWEEN_TAGS = re.compile(r"(?<![=-])>\s*([^\W\d_][^<>{}=;()]+)</|^\s*([A-Z][a-z']*(?: [\w,.'!?-]+)+)$")
MARKUP = ("tsx", "jsx", "html", "vue", "svelte")
KEY = re.compile(r"""\b(\w++)["']?:""")


class GoneField(NamedTuple):
    name: str
    line: int  # citable
    is_sent: bool  # it stood in an HTTP response, not only in a returned object


def contract_hits(file: FileScope, api_routes: dict[str, str]) -> Iterator[Hit]:
    """`api_routes` leads from a handler's file to its route."""
    first = first_anchor(file)
    if SCHEMA_FILE.search(file.path):
        yield Hit("public_api", file.path, first, "An API schema changed", 3)
    if file.file_class != "source":
        return
    if file.path in api_routes:
        yield Hit("public_api", file.path, first, f"The handler of {api_routes[file.path]} changed", 3)
    elif PACKAGE_ENTRY.search(file.path):
        exports = (line for line in (*all_removed(file), *all_added(file)) if "export" in line.code)
        if line := next(exports, None):
            detail = f"A package's exports changed: {line.plain.strip()}"
            yield Hit("public_api", file.path, line.anchor, detail, 3)
    if is_translation(file.path):
        yield Hit("i18n_text", file.path, first, "Translated text changed", 1)
        return
    for text, anchor in new_wording(file):
        yield Hit("i18n_text", file.path, anchor, f'Visible text now reads "{text}"', 1)
    for field in gone_fields(file):
        detail = f"The field {field.name} is no longer returned"
        yield Hit("response_shape", file.path, field.line, detail, 4 if field.is_sent else WEAK)
    for hunk in file.behavioural_hunks if file.new_lines else ():
        gone = [line for line in removed(file, hunk) if GUARD.search(line.code)]
        if gone and not any(GUARD.search(line.code) for line in added(file, hunk)):
            detail = f"A check is gone: {gone[0].plain.strip()}"
            yield Hit("guard_removed", file.path, gone[0].anchor, detail, 4 if hunk.is_deletion else 3)


def is_screen(path: str) -> bool:
    return extension(path) in (*MARKUP, "css", "scss")


def new_wording(file: FileScope) -> Iterator[tuple[str, int]]:
    """For each hunk that rewords visible text, the first new text and its line."""
    for hunk in file.behavioural_hunks if extension(file.path) in MARKUP else ():
        before = set(map(_visible_text, removed(file, hunk))) - {""}
        for line in added(file, hunk) if before else ():
            if (text := _visible_text(line)) and text not in before:
                yield text, line.anchor
                break


def _visible_text(line: ChangedLine) -> str:
    found = TEXT_BETWEEN_TAGS.search(line.plain)
    return (found[1] or found[2]).strip() if found else ""


def gone_fields(file: FileScope) -> list[GoneField]:
    """Keys that left a returned or sent object, and that no such object in the file has now."""
    lines = {line.number: line.anchor for line in all_removed(file) if re.search(r"[:,{]", line.code)}
    if not file.new_lines:
        return []
    keys = [key for key in returned_keys(file.old_path, file.old_text, sorted(lines)) if key.line in lines]
    if not keys or not is_parsable(file.path, file.new_text):
        return []
    # A key that is only wrapped, moved or passed on by a spread is still written as a key somewhere.
    before, after = ("\n".join(side(file).plain) for side in (old_side, new_side))
    kept = {key.name for key in returned_keys(file.path, file.new_text, sorted(file.changed))}
    counts = [Counter(KEY.findall(text)) for text in (before, after)]
    gone = {name: GoneField(name, lines[line], is_sent) for name, line, is_sent in keys if name not in kept}
    return [field for name, field in gone.items() if counts[1][name] < max(counts[0][name], 1)]
