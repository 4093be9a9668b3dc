"""Signals about what others rely on: guards, response fields, public interfaces and translations."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.index.classes import is_translation
from reviews.engine.languages.program import is_parsable
from reviews.engine.languages.responses import returned_keys
from reviews.engine.paths import extension
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import added, all_removed, new_side, old_side, removed
from reviews.engine.signals.hits import WEAK, Hit
from reviews.engine.signals.settings import first_anchor

GUARD = re.compile(
    r"^\W*(?:if|unless|throw|raise|catch|except|assert)\b|\b(?:validate|assert|require|ensure"
    r"|authorize)[A-Z_(]"
    r"|@\w+_required|\?\."
)
SCHEMA_FILE = re.compile(r"(?:openapi|swagger)[^/]*\.(?:json|ya?ml)$|\.(?:graphql|gql|proto)$", re.IGNORECASE)
SCREEN_EXTENSIONS = ("tsx", "jsx", "html", "vue", "svelte", "css", "scss")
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
    if is_translation(file.path):
        yield Hit("i18n_text", file.path, first, "Translated text changed", 1)
        return
    for field in gone_fields(file):
        detail = f"The field {field.name} is no longer returned"
        yield Hit("response_shape", file.path, field.line, detail, 4 if field.is_sent else WEAK)
    for hunk in file.behavioural_hunks if file.new_lines else ():
        gone = [line for line in removed(file, hunk) if GUARD.search(line.code)]
        if gone and not any(GUARD.search(line.code) for line in added(file, hunk)):
            detail = f"A check is gone: {gone[0].plain.strip()}"
            yield Hit("guard_removed", file.path, gone[0].anchor, detail, 4 if hunk.is_deletion else 3)


def is_screen(path: str) -> bool:
    return extension(path) in SCREEN_EXTENSIONS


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
