"""Tests that use a method, a property or a model field which the change took from a class.

The type of an object in a test is unknown, so a member counts only once its name is nowhere in the source.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviews.engine.change import Change
from reviews.engine.impact.at_risk.reach import Reach
from reviews.engine.impact.at_risk.records import Stale, anchor, title_at, was_updated
from reviews.engine.impact.at_risk.sources import Sources
from reviews.engine.impact.study import Impact
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.syntax import field_text, first_line, grammar_of, parse, text_of, walk

CLASSES = ("class_definition", "class_declaration", "abstract_class_declaration")
FUNCTIONS = ("function_definition", "statement_block")
DEFINED = r"\s+(?:(?:async|def|static|public|readonly|get)\s+)*(\w{4,})\s*[(:=<]"
USED = r"""(?<!self)\.(\w+)\b(?!\s*=[^=])|[(,]\s*(\w+)=|^\s*(\w+)=|patch\.object\(.*["'](\w+)["']"""


def stale_members(
    change: Change, scope: ChangeScope, impact: Impact, reach: Reach, sources: Sources
) -> Iterator[Stale]:
    named = {(use.file, use.line) for removed in impact.removed_names for use in removed.uses}
    lost = {
        name: (file, owner, line)
        for file in scope.behavioural_files
        if file.file_class == "source" and grammar_of(file.old_path)
        for name, owner, line in _lost_members(file)
    }
    if not lost:
        return
    specs = sorted(path for path in reach.selected if path in impact.inventory)
    for path, text in change.head.texts(reach.with_helpers(specs)).items():
        for name, line in _uses(text, lost.keys() & set(re.findall(r"\w+", text))):
            file, owner, changed_line = lost[name]
            if was_updated(scope.by_path.get(path), line) or not reach.leads_to(path, file.path):
                continue
            if (path, line) not in named and not sources.has_name(name):
                reason = f"The test uses {name}, but {owner} no longer has it."
                title = title_at(impact.inventory[path], line, text)
                yield Stale(path, line, title, name, reason, file.path, changed_line)


def _lost_members(file: FileScope) -> Iterator[tuple[str, str, int]]:
    """Each member's name and class, with the line to cite."""
    defined = [
        (found[1], number, hunk)
        for hunk in file.behavioural_hunks
        for number, text in hunk.removed_lines()
        if (found := re.match(DEFINED, text))
    ]
    kept = set(re.findall(r"\w+", file.new_text)) if defined else set()
    suspects = {number: hunk for name, number, hunk in defined if name not in kept}
    tree = parse(file.old_path, file.old_text) if suspects else None
    for node in walk(tree.root_node, lambda each: each.type not in FUNCTIONS) if tree else ():
        if node.type in CLASSES and (body := node.child_by_field_name("body")):
            for member in body.named_children:
                if (name := _member_name(member)) and (hunk := suspects.get(line := first_line(name))):
                    yield text_of(name), field_text(node, "name"), anchor(hunk, line)


def _member_name(member: Node) -> Node | None:
    """None for an override, since the base class still has the name, and for a setting of a framework."""
    member = member.child_by_field_name("definition") or member
    if member.type == "expression_statement":
        assignment = member.named_children[0]
        is_field = re.search(r"Field|Key\b|Column|relationship", field_text(assignment, "right"))
        return assignment.child_by_field_name("left") if is_field or field_text(assignment, "type") else None
    return (
        None if re.search(r"\bsuper\b|\boverride\b", text_of(member)) else member.child_by_field_name("name")
    )


def _uses(text: str, names: set[str]) -> Iterator[tuple[str, int]]:
    # A name that the test defines is its own: a mock's, a helper's or a variable's.
    names = {name for name in names if not re.search(rf"(?:def |\.){name}\b(?:\(self| = )|\b{name}:", text)}
    for number, line in enumerate(text.split("\n") if names else (), 1):
        if not line.lstrip().startswith(("#", "//", "import ", "from ")):
            for groups in re.findall(USED, line):
                if (name := "".join(groups)) in names:
                    yield name, number
