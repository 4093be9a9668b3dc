"""Tests that use a method, a field or a parameter which the change took away.

The type of an object in a test is unknown. So a use counts where it names the owner, or else once the name
is nowhere in the source.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from reviews.engine.change import Change
from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.impact import Impact
from reviews.engine.languages.expectations.reader import names_in
from reviews.engine.languages.nodes import MEMBERS, callee, field
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.syntax import FUNCTIONS, ancestors, field_text, first_line, root_of, text_of
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.definitions import NAME
from reviews.engine.stale_tests.lost_members import Member, lost_members
from reviews.engine.stale_tests.reach import Reach
from reviews.engine.stale_tests.records import Stale, title_at, was_updated
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.unchecked import Unchecked

MIN_NAME_CHARS = 4
# A name that the test defines is its own: a mock's, a helper's or a variable's.
OWN_NAME = r"def (\w+)\(self|\.(\w+) = |\b(\w+):"
# What may stand between an object literal and the place that states its type.
AROUND_LITERAL = ("array", "parenthesized_expression", "return_statement", "statement_block")
TYPED_AS = r"\W*(?:(?:Partial|Readonly|Array)<)?{}>?(?:\[\])?"


def stale_members(
    change: Change, scope: ChangeScope, impact: Impact, reach: Reach, sources: Sources, unchecked: Unchecked
) -> Iterator[Stale]:
    lost: dict[str, list[Member]] = {}
    for file in scope.files:
        if file.file_class == "source" and not file.ignored and grammar_of(file.old_path):
            for member in lost_members(file):
                if len(member.name) >= MIN_NAME_CHARS:
                    lost.setdefault(member.name, []).append(member)
    if not lost:
        return
    named = {(use.file, use.line) for removed in impact.removed_names for use in removed.uses}
    users = reach.users({member.file.path for members in lost.values() for member in members})
    # Selection follows no types, and Python has ways to a class that the graph does not know.
    specs = (
        path
        for path in impact.inventory
        if path in users or (path in reach.selected and path.endswith(".py"))
    )
    judge = _Judge(scope, reach, sources)
    for path, text in change.head.texts(reach.with_helpers(sorted(specs))).items():
        with unchecked.noting(path):
            lower = text.lower().replace("_", "")
            names = {name for name in names_in(text, lost) if judge.may_concern(lower, lost[name])}
            for name, node, is_own in _mentions(path, text, names):
                line = first_line(node)
                if (path, line) in named or was_updated(scope.by_path.get(path), line):
                    continue
                members = (each for each in lost[name] if judge.is_stale(path, node, is_own, each))
                for member in islice(members, 1):
                    title = title_at(impact.inventory[path], line, text)
                    yield Stale(
                        path, line, title, member.name, _reason(member), member.file.path, member.line
                    )


def _mentions(path: str, text: str, names: set[str]) -> Iterator[tuple[str, Node, bool]]:
    """Each place with one of the names, and whether the test defines that name too."""
    if not names:
        return
    words = re.finditer(NAME.encode(), text.encode(errors="replace"))
    spans = [(word[0].decode(), word.span()) for word in words if word[0].decode() in names]
    if not (root := root_of(path, text)):
        raise UndecidedError("the file is too long or too deep to parse")
    own = set(map("".join, re.findall(OWN_NAME, text)))
    for name, span in spans:
        if (node := root.descendant_for_byte_range(*span)) and node.end_byte == span[1]:
            yield name, node, name in own


class _Judge:
    def __init__(self, scope: ChangeScope, reach: Reach, sources: Sources) -> None:
        self._scope = scope
        self._reach = reach
        self._sources = sources

    def may_concern(self, lower_text: str, alike: list[Member]) -> bool:
        """Spares the parse of a test that names no owner, while the source still has the name."""
        check_deadline()
        owners = (each.owner.partition(".")[0].removesuffix("Props").removeprefix("I") for each in alike)
        if any(owner.lower().replace("_", "") in lower_text for owner in owners):
            return True
        return any(each.kind != "parameter" for each in alike) and not self._sources.has(alike[0].name)

    def is_stale(self, test: str, node: Node, is_own: bool, member: Member) -> bool:
        check_deadline()
        if member.kind == "parameter":
            return _is_keyword_of(node, member.owner) and member.file.path in self._reach.parts(test)
        if member.kind == "type" and not _is_read(node):
            is_checked = member.is_certain and test.endswith((".ts", ".tsx"))
            return (
                is_checked and _has_type(node, member.owner) and self._reach.leads_to(test, member.file.path)
            )
        is_used = _is_read(node) or _keyword_call(node) or _is_patched(node)
        if is_own or not is_used or not self._reach.leads_to(test, member.file.path):
            return False
        return self._names_owner(node, member) or not self._sources.has(member.name)

    def _names_owner(self, node: Node, member: Member) -> bool:
        # A member that the change defines anywhere may have moved to a base class.
        if not member.is_certain or member.kind == "type" or member.name in self._newly_defined:
            return False
        if member.kind == "field" and _is_keyword_of(node, member.owner):
            return True
        is_tied = _is_read(node) and _is_instance(field(node.parent, "object"), member.owner)
        # Where another class has the method too, both may inherit it.
        return is_tied and (
            member.kind == "field"
            or (not self._sources.has(f"def {member.name}") and member.file.path.endswith(".py"))
        )

    @cached_property
    def _newly_defined(self) -> set[str]:
        files = (file for file in self._scope.files if file.file_class == "source")
        lines = (line for file in files for hunk in file.hunks for line in hunk.added)
        return {
            found[1]
            for line in lines
            if (found := re.match(r"\s*+(?:(?:async )?def |self\.)?(\w+) ?[(:=]", line))
        }


def _is_read(node: Node) -> bool:
    parent = node.parent
    if not parent or parent.type not in MEMBERS or field(parent, "object") == node:
        return False
    return field_text(parent, "object") != "self" and field(parent.parent, "left") != parent


def _keyword_call(node: Node) -> Node | None:
    parent = node.parent
    is_keyword = parent and parent.type == "keyword_argument" and field(parent, "name") == node
    return parent.parent.parent if is_keyword and parent and parent.parent else None


def _is_patched(node: Node) -> bool:
    call = next(islice(ancestors(node), 2, None), None) if node.type == "string_content" else None
    return text_of(callee(call)).endswith("patch" if "." in text_of(node) else "patch.object")


def _is_keyword_of(node: Node, owner: str) -> bool:
    """As in `Order(total=1)`, `OrderFactory(total=1)`, `Order.objects.get(total=1)` or `order.pay(fee=1)`."""
    function = callee(_keyword_call(node))
    holder, _, method = owner.removesuffix(".__init__").partition(".")
    if method:
        return text_of(field(function, "attribute")) == method and _is_instance(
            field(function, "object"), holder
        )
    return bool(
        re.fullmatch(
            rf"(?:\w+\.)*{re.escape(holder)}(?:Factory(?:\.\w+)?|\.objects\.\w+)?", text_of(function)
        )
    )


def _is_instance(receiver: Node | None, holder: str) -> bool:
    """By its name, as `self.order` is, or because it is made on the spot."""
    text = text_of(receiver)[-200:]
    last = re.sub(r"[_\d]", "", text.rpartition(".")[2]).lower()
    made = rf"(?:\w+\.)*{re.escape(holder)}(?:Factory|\.(?:objects|query)\.(?:get|first|create))?\([^()]*\)"
    return last == holder.lower() or re.fullmatch(made, text) is not None


def _has_type(node: Node, name: str) -> bool:
    """Whether the node is a key of an object of that type, or a property of the component that takes it."""
    entry = node if node.type == "shorthand_property_identifier" else node.parent
    holder = entry.parent if entry else None
    if not entry or not holder or (entry != node and entry.child(0) != node):
        return False
    if entry.type == "jsx_attribute":
        return name.removeprefix("I") == field_text(holder, "name").removeprefix("I") + "Props"
    place = next((above for above in ancestors(holder) if above.type not in AROUND_LITERAL), None)
    if holder.type != "object" or not place:
        return False
    stated = field(place, "return_type" if place.type in FUNCTIONS else "type")
    stated = place.named_children[-1] if place.type == "satisfies_expression" else stated
    return re.fullmatch(TYPED_AS.format(re.escape(name)), text_of(stated)) is not None


def _reason(member: Member) -> str:
    if member.kind == "parameter":
        return (
            f"The test passes {member.name}, but {member.owner.removesuffix('.__init__')} no longer takes it."
        )
    owner = f"the type {member.owner}" if member.kind == "type" else member.owner
    return f"The test uses {member.name}, but {owner} no longer has it."
