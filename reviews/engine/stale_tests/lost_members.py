"""What a change takes from a definition that stays: methods, model fields, fields of types, parameters."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.index.symbols.uses import definitions
from reviews.engine.languages.nodes import children, field
from reviews.engine.languages.syntax import declaration_of, field_text, first_line, text_of
from reviews.engine.scope.records import FileScope
from reviews.engine.stale_tests.definitions import NAME

CLASSES = ("class_definition", "class_declaration", "abstract_class_declaration")
TYPES = ("interface_declaration", "type_alias_declaration")
MODEL_FIELD = r"Field|Key\b|Column|relationship"
Kind = Literal["method", "field", "type", "parameter"]


class Member(NamedTuple):
    name: str
    kind: Kind
    owner: str  # a class, a type, a function, or "Class.method"
    file: FileScope
    line: int  # citable
    is_certain: bool  # the owner is still there, and nothing else in it could supply the name


def lost_members(file: FileScope) -> Iterator[Member]:
    """An edit of a type changes no behaviour, but can fail a test's type check. So every hunk counts."""
    anchors = {at: anchor(hunk, at) for hunk in file.hunks for at, _ in hunk.removed_lines()}
    if not anchors:
        return
    now = {name: declaration_of(node) for name, node in definitions(file.path, file.new_text)}
    for owner, statement in definitions(file.old_path, file.old_text):
        old = declaration_of(statement)
        touched = [(name, kind) for name, kind in _members(old) if first_line(name) in anchors]
        new = now.get(owner)
        kept = set(re.findall(NAME, text_of(field(new, "parameters") or new))) if touched else set()
        is_certain = bool(touched) and new is not None and not _takes_more(new)
        for name, kind in touched:
            if text_of(name) not in kept and (is_certain or kind != "parameter"):
                yield Member(text_of(name), kind, owner, file, anchors[first_line(name)], is_certain)


def _members(owner: Node) -> Iterator[tuple[Node, Kind]]:
    if owner.type == "function_definition":
        for parameter in children(field(owner, "parameters")):
            name = field(parameter, "name") or next(iter(children(parameter)), parameter)
            if name.type == "identifier":
                yield name, "parameter"
    elif owner.type in TYPES:
        members = children(field(owner, "body") or field(owner, "value"))
        names = (field(each, "name") for each in members if each.type.endswith("_signature"))
        yield from ((name, "type") for name in names if name)
    elif owner.type in CLASSES:
        yield from filter(None, map(_class_member, children(field(owner, "body"))))


def _class_member(member: Node) -> tuple[Node, Kind] | None:
    """None for an override, since the base class still has the name, and for a setting of a framework."""
    member = declaration_of(member)
    if member.type == "expression_statement":
        assignment = member.named_children[0]
        is_field = re.search(MODEL_FIELD, field_text(assignment, "right")) or field(assignment, "type")
        return (name, "field") if is_field and (name := field(assignment, "left")) else None
    name = field(member, "name")
    return (name, "method") if name and not re.search(r"\bsuper\b|\boverride\b", text_of(member)) else None


def _takes_more(owner: Node) -> bool:
    """Whether it accepts names that it does not spell."""
    if owner.type == "function_definition":
        return "**" in field_text(owner, "parameters")
    if owner.type in TYPES:
        body = field(owner, "body") or field(owner, "value")
        kinds = {part.type for part in (*children(owner), *children(body))}
        is_plain = body is not None and body.type in ("interface_body", "object_type")
        return not is_plain or not kinds.isdisjoint(("extends_type_clause", "index_signature"))
    return "__getattr" in text_of(owner)
