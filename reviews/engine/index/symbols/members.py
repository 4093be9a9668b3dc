"""Members that a change takes from a class or an enum: model fields, constants and methods.

The type of a variable is unknown, so only uses that name the class, or `self` inside it, count.
Django models are the exception: see instances.py.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

from reviews.engine.index.classes import classify
from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.index.symbols.changed import importers_through_indexes
from reviews.engine.index.symbols.instances import TemplateReads, attributes_in_templates, instance_uses
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.index.symbols.uses import definitions, references
from reviews.engine.languages.nodes import called_name, children, code_at, dotted, field
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.syntax import ancestors, declaration_of, first_line, text_of
from reviews.engine.scope.records import ChangeScope, FileScope

if TYPE_CHECKING:
    from tree_sitter import Node

HOLDERS = ("class_definition", "class_declaration", "abstract_class_declaration", "enum_declaration")
# Bases whose members are known. Any other may itself give the member that was removed.
PLAIN_BASES = r"(?:\w+\.)?(?:Model|object|str|int|\w*Enum|\w+Choices|NamedTuple)"
MODEL_MEMBERS = (
    r"_.*|id|pk|objects|Meta|(?:full_)?clean\w*|a?save\w*|a?delete|check|validate_\w+|\w+_db"
    r"|get_\w+_display|\w+_(?:id|set)"
)
DEFINED = r"^\s*+(?:\w++ (?=\w))*+(?:self\.|this\.)?([\w$]++)\s*(?:[:(<]|=\s)|name=.(\w+)"
SET_INSIDE = (
    r"\.(\w++)(?=[\w., ]{0,200}+(?::.{0,200})?=(?!=))|(?:private|public|protected|readonly) (?=(\w+))"
)
QUERIES = ("create", "filter", "exclude", "get", "get_or_create", "update_or_create", "update")


def find_removed_members(scope: ChangeScope, head: Modules) -> list[RemovedName]:
    sources = [file for file in scope.files if file.file_class == "source" and not file.ignored]
    edited = (file for file in sources if grammar_of(file.path) and file.deletions and file.new_lines)
    lost = [(file, *each) for file in edited for each in _lost(file)]
    added = (text for file in sources if lost for hunk in file.hunks for text in hunk.added)
    # A member that the change defines anywhere may have moved to a base or a subclass.
    defined = {first or second for text in added for first, second in re.findall(DEFINED, text)}
    found = []
    templates = cache(lambda: attributes_in_templates(head.snapshot))
    for file, holder, members in lost:
        uses: dict[str, set[Use]] = {}
        for member, use in _uses(file, holder, members.keys() - defined, head, templates):
            uses.setdefault(member, set()).add(use)
        for member, old_line in members.items():
            if member in uses:
                at = bisect_right(file.hunks, old_line, key=attrgetter("old_start"))
                line = anchor(file.hunks[max(at - 1, 0)], old_line)
                found.append(RemovedName(f"{holder}.{member}", file.path, line, tuple(sorted(uses[member]))))
    return found


def _holders(path: str, text: str) -> "dict[str, Node]":
    has_one = re.search(r"(?m)^(?:\w+ )*(?:class|enum) ", text)
    nodes = ((name, declaration_of(node)) for name, node in (definitions(path, text) if has_one else ()))
    return {name: node for name, node in nodes if node.type in HOLDERS and not node.has_error}


def _members(holder: "Node") -> dict[str, int]:
    members = {}
    for node in map(declaration_of, children(field(holder, "body"))):
        if node.type == "expression_statement":
            name = field(children(node)[0], "left")
        else:
            name = node if node.type == "property_identifier" else field(node, "name")
        if name:
            members[text_of(name)] = first_line(name)
    return members


def _lost(file: FileScope) -> Iterator[tuple[str, dict[str, int]]]:
    new = _holders(file.path, file.new_text)
    for name, old in _holders(file.old_path, file.old_text).items() if new else ():
        if name not in new:
            continue
        holder, text = new[name], text_of(new[name])
        heritage = [child for child in children(holder) if child.type == "class_heritage"]
        bases = [text_of(base) for base in (*children(field(holder, "superclasses")), *heritage)]
        if not all(re.fullmatch(PLAIN_BASES, base) or base.startswith("implements") for base in bases):
            continue
        if re.search(r"__getattr|setattr\(|__dict__|Object\.assign\(this", text):
            continue
        kept = _members(holder).keys() | set(map("".join, re.findall(SET_INSIDE, text)))
        inherited = MODEL_MEMBERS if any(base.endswith("Model") for base in bases) else "__.*"
        members = {
            member: line
            for member, line in _members(old).items()
            if member not in kept and not re.fullmatch(inherited, member)
        }
        if members:
            yield name, members


def _uses(
    file: FileScope, holder: str, members: set[str], head: Modules, templates: Callable[[], TemplateReads]
) -> Iterator[tuple[str, Use]]:
    if not members:
        return
    own = _holders(file.path, file.new_text)[holder]
    for node in code_at(file.path, file.new_text, r"(?:self|cls|this)\.([\w$]+)"):
        if (
            text_of(node) in members
            and next((up for up in ancestors(node) if up.type in (*HOLDERS, "object")), None) == own
        ):
            yield text_of(node), Use(file.path, first_line(node))
    users = [user for user in importers_through_indexes(head, file.path) if classify(user) != "migration"]
    texts = head.snapshot.texts([file.path, *filter(grammar_of, users)])
    is_model = "Model" in text_of(field(own, "superclasses"))
    if is_model:
        yield from instance_uses(holder, members, texts, templates())
    for user, text in texts.items():
        mentioned = members.intersection(re.findall(r"[\w$]+", text))
        mentioned -= set(re.findall(rf"{re.escape(holder)}\.(\w+) *=(?!=)", text))
        for local in {holder, *(local for local, _, _, _ in head[user].imports)} if mentioned else ():
            if local != holder and f"{local}.{holder}" not in text and f"{holder} as {local}" not in text:
                continue
            for node, attributes in references(user, text, local):
                found = head.locate(user, ".".join([local, *attributes]))
                top, *rest = found.name.split(".")
                if (found.file, top) == (file.path, holder):
                    named = [(name, node) for name in rest[:1]] + (_keywords(node, rest) if is_model else [])
                    yield from ((name, Use(user, first_line(at))) for name, at in named if name in mentioned)


def _keywords(node: "Node", attributes: list[str]) -> "list[tuple[str, Node]]":
    """As in `Order(total=1)` and `Order.objects.filter(total__gt=1)`."""
    call = node.parent
    if not call or call.type != "call" or field(call, "function") != node:
        return []
    if attributes and (attributes[:-1] != ["objects"] or called_name(call) not in QUERIES):
        return []
    names = (field(each, "name") for each in children(field(call, "arguments")))
    return [(dotted(name).partition("__")[0], name) for name in names if name]
