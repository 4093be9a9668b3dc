"""Members that a change takes from a class or an enum: model fields, constants and methods.

The type of a variable is unknown, so only uses that name the class, or `self` inside it, count.
Django models are the exception: see instances.py.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.impact.symbols.changed import importers_through_indexes
from reviews.engine.impact.symbols.instances import instance_uses
from reviews.engine.impact.symbols.modules import Modules
from reviews.engine.impact.symbols.nodes import called_name, children, code_at, dotted, field
from reviews.engine.impact.symbols.records import RemovedName, Use
from reviews.engine.impact.symbols.uses import definitions, references
from reviews.engine.scope.classes import classify
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.syntax import ancestors, declaration_of, first_line, grammar_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

HOLDERS = ("class_definition", "class_declaration", "abstract_class_declaration", "enum_declaration")
# Bases whose members are known. Any other may itself give the member that was removed.
PLAIN_BASES = r"(?:\w+\.)?(?:Model|object|str|int|\w*Enum|\w+Choices|NamedTuple)"
MODEL_MEMBERS = (
    r"_.*|id|pk|objects|Meta|(?:full_)?clean\w*|a?save\w*|a?delete|check|validate_\w+|\w+_db"
    r"|get_\w+_display|\w+_(?:id|set)"
)
QUERIES = ("create", "filter", "exclude", "get", "get_or_create", "update_or_create", "update")


def find_removed_members(scope: ChangeScope, head: Modules) -> list[RemovedName]:
    sources = [file for file in scope.files if file.file_class == "source" and not file.ignored]
    found = []
    for file in sources:
        if not grammar_of(file.path) or not file.deletions or not file.new_lines:
            continue
        for holder, member, old_line in _lost(file):
            # A member that the change defines anywhere may have moved to a base or a subclass.
            word = re.escape(member)
            defined = rf"^\s*(?:\w+ )*(?:self\.|this\.)?{word}\s*(?:[:(<]|=\s)|name=.{word}\b"
            added = (text for each in sources for hunk in each.hunks for text in hunk.added)
            if any(member in text and re.search(defined, text) for text in added):
                continue
            if uses := sorted(set(_uses(file, holder, member, head))):
                hunk = min(
                    file.hunks, key=lambda hunk: (hunk.old_start > old_line, abs(hunk.old_start - old_line))
                )
                line = hunk.anchors[min(max(old_line - hunk.old_start, 0), len(hunk.anchors) - 1)]
                found.append(RemovedName(f"{holder}.{member}", file.path, line, tuple(uses)))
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


def _lost(file: FileScope) -> Iterator[tuple[str, str, int]]:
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
        kept, is_model = _members(holder), any(base.endswith("Model") for base in bases)
        for member, line in _members(old).items():
            if member in kept or re.fullmatch(MODEL_MEMBERS if is_model else "__.*", member):
                continue
            word = re.escape(member)
            if not re.search(
                rf"\.{word}\b[\w., ]*(?::.*)?=(?!=)|(?:private|public|protected|readonly) {word}\b", text
            ):
                yield name, member, line


def _uses(file: FileScope, holder: str, member: str, head: Modules) -> Iterator[Use]:
    own = _holders(file.path, file.new_text)[holder]
    for node in code_at(file.path, file.new_text, rf"(?:self|cls|this)\.({re.escape(member)})\b"):
        if next((above for above in ancestors(node) if above.type in (*HOLDERS, "object")), None) == own:
            yield Use(file.path, first_line(node))
    users = [user for user in importers_through_indexes(head, file.path) if classify(user) != "migration"]
    texts = head.snapshot.texts([file.path, *filter(grammar_of, users)])
    is_model = "Model" in text_of(field(own, "superclasses"))
    if is_model:
        yield from instance_uses(holder, member, texts, head.snapshot)
    for user, text in texts.items():
        if member not in text or re.search(rf"{holder}\.{re.escape(member)} *=(?!=)", text):
            continue
        for local in {holder, *(local for local, _, _, _ in head[user].imports)}:
            if local != holder and f"{local}.{holder}" not in text and f"{holder} as {local}" not in text:
                continue
            for node, attributes in references(user, text, local):
                found = head.locate(user, ".".join([local, *attributes]))
                top, *rest = found.name.split(".")
                if (found.file, top) == (file.path, holder):
                    nodes = (
                        [node] if rest[:1] == [member] else _keywords(node, rest, member) if is_model else []
                    )
                    yield from (Use(user, first_line(each)) for each in nodes)


def _keywords(node: "Node", attributes: list[str], member: str) -> "list[Node]":
    """As in `Order(total=1)` and `Order.objects.filter(total__gt=1)`."""
    call = node.parent
    if not call or call.type != "call" or field(call, "function") != node:
        return []
    if attributes and (attributes[:-1] != ["objects"] or called_name(call) not in QUERIES):
        return []
    names = (field(each, "name") for each in children(field(call, "arguments")))
    return [name for name in names if name and dotted(name).partition("__")[0] == member]
