"""Signals about what others rely on: guards, response fields, public interfaces and visible text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.index.classes import is_translation
from reviews.engine.languages.syntax import field_text, first_line, nodes_on, parse, text_of, walk
from reviews.engine.paths import extension
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import Line, added, all_added, all_removed, new_side, old_side, removed
from reviews.engine.signals.hits import FAINT, Hit
from reviews.engine.signals.settings import first_anchor

if TYPE_CHECKING:
    from tree_sitter import Node

GUARD = re.compile(
    r"^\W*(?:if|unless|throw|raise|catch|except|assert)\b|\b(?:validate|assert|require|ensure"
    r"|authorize)[A-Z_(]"
    r"|@\w+_required|\?\."
)
SCHEMA_FILE = re.compile(r"(?:openapi|swagger)[^/]*\.(?:json|ya?ml)$|\.(?:graphql|gql|proto)$", re.IGNORECASE)
PACKAGE_ENTRY = re.compile(r"(?:^|/)packages/[^/]+/(?:src/)?index\.\w+$")
TEXT_BETWEEN_TAGS = re.compile(r"(?<![=-])>\s*([^\W\d_][^<>{}=;()]+)</|^\s*([A-Z][a-z']*(?: [\w,.'!?-]+)+)$")
MARKUP = ("tsx", "jsx", "html", "vue", "svelte")
RESPONDS = re.compile(r"(?:\bjson|\.send|Response|\bjsonify|\bjsonb?_build_object)$")
LITERAL_DATA = ("object", "dictionary", "pair", "shorthand_property_identifier", "array", "list")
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
        yield Hit("response_shape", file.path, field.line, detail, 4 if field.is_sent else FAINT)
    for hunk in file.behavioural_hunks if file.new_lines else ():
        gone = [line for line in removed(file, hunk) if GUARD.search(line.code)]
        if gone and not any(GUARD.search(line.code) for line in added(file, hunk)):
            detail = f"A check is gone: {gone[0].plain.strip()}"
            yield Hit("guard_removed", file.path, gone[0].anchor, detail, 4 if hunk.is_deletion else 3)


def new_wording(file: FileScope) -> Iterator[tuple[str, int]]:
    """For each hunk that rewords visible text, the first new text and its line."""
    for hunk in file.behavioural_hunks if extension(file.path) in MARKUP else ():
        before = set(map(_visible_text, removed(file, hunk))) - {""}
        for line in added(file, hunk) if before else ():
            if (text := _visible_text(line)) and text not in before:
                yield text, line.anchor
                break


def _visible_text(line: Line) -> str:
    found = TEXT_BETWEEN_TAGS.search(line.plain)
    return (found[1] or found[2]).strip() if found else ""


def gone_fields(file: FileScope) -> list[GoneField]:
    """Keys that left a returned or sent object, and that no such object in the file has now."""
    lines = {line.number: line.anchor for line in all_removed(file) if re.search(r"[:,{]", line.code)}
    if not lines or not file.new_lines or not (old := parse(file.old_path, file.old_text)):
        return []
    numbers = sorted(lines)
    keys = [key for key in _returned_keys(old.root_node, numbers) if key[1] in lines]
    if not keys or not (new := parse(file.path, file.new_text)):
        return []
    # A key that is only wrapped, moved or passed on by a spread is still written as a key somewhere.
    before, after = ("\n".join(side(file).plain) for side in (old_side, new_side))
    kept = {name for name, _, _ in _returned_keys(new.root_node, sorted(file.changed))}
    counts = [Counter(KEY.findall(text)) for text in (before, after)]
    gone = {name: GoneField(name, lines[line], is_sent) for name, line, is_sent in keys if name not in kept}
    return [field for name, field in gone.items() if counts[1][name] < max(counts[0][name], 1)]


def _returned_keys(root: "Node", lines: list[int]) -> Iterator[tuple[str, int, bool]]:
    for node in nodes_on(root, lines):
        is_sent = node.type in ("call", "call_expression") and bool(
            RESPONDS.search(field_text(node, "function")[-30:])
        )
        holder = node.child_by_field_name("arguments") if is_sent else node
        if holder and (is_sent or node.type == "return_statement") and holder.named_children:
            for key in walk(holder.named_children[0], lambda each: each.type in LITERAL_DATA):
                if key.type in ("pair", "shorthand_property_identifier"):
                    name = (field_text(key, "key") or text_of(key)).strip("'\"")
                    if name.isidentifier():
                        yield name, first_line(key), is_sent
