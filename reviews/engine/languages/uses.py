"""Where a file uses a name, from its language's `queries/uses.scm`.

A match may capture a name as one of the `Role`s, with its `@context`. An attribute's match also captures
the whole expression as `@access`. The other captures are:

- `@receiver`: the word by which a method names its own object. It belongs to the innermost `@holder`.
- `@ignored`: a node in which no name is a use, such as an import.
- `@guarded`: code that expects a name to be missing.
- `@path`: a dotted path from the project's root to a module, or to a name in one.
"""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.nodes import code_at
from reviews.engine.languages.queries import matches
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.syntax import ancestors, first_line, last_line, nodes_on, root_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Role = Literal[
    "attribute",  # `order.total`; the context is the object
    "assigned",  # `order.total = 1`; likewise
    "own",  # `self.total`; the context is the class
    "keyword",  # `pay(total=1)`; the context is what is called
    "patched",  # in the string that tells a mock what to replace
    "key",  # of an object literal; the context is the type that the code states for it
    "prop",  # of a component in markup, which is the context
]
CONTEXT_CHARS = 200  # from its end


class Reference(NamedTuple):
    line: int
    attributes: list[str]  # read from it in turn


class MemberUse(NamedTuple):
    name: str
    line: int
    role: Role
    context: str


def references(path: str, text: str, name: str) -> Iterator[Reference]:
    """Each use of a name of the file's top level."""
    kinds = language_or_plain(path).name_nodes
    nodes = code_at(path, text, rf"({re.escape(name)})(?![\w$])")
    if not (named := [node for node in nodes if node.type in kinds and text_of(node) == name]):
        return
    uses, namesakes = _read(path, text), read_definitions(path, text).named(name)
    defining = {node for each in namesakes for node in each.parts.get("name", ())}
    # A member of a class is not in scope in its methods.
    inner = (each for each in namesakes if each.kind not in ("field", "closure") and not each.is_member)
    hidden = uses.marked["ignored"] | {each.function.node for each in inner if each.function}
    for node in named:
        # The key of `{ total }` is a use too.
        is_label = node in defining or (node in uses.roles and uses.roles[node][0] != "key")
        if not is_label and hidden.isdisjoint((node, *ancestors(node))):
            attributes, outer = [], node
            while outer in uses.accesses:
                attribute, outer = uses.accesses[outer]
                attributes.append(text_of(attribute))
            yield Reference(first_line(node), attributes)


def member_uses(path: str, text: str, names: Set[str] | None = None) -> Iterator[MemberUse]:
    """Each place where one of the names, or any name, stands for a member or a parameter of something."""
    uses = _read(path, text)
    for node, (role, context) in uses.roles.items():
        name = text_of(node).rpartition(".")[2]
        if names is not None and name not in names:
            continue
        if role == "key":
            described = language_or_plain(path).stated_type(node)
        elif role == "attribute" and context in uses.marked["receiver"]:
            holder = next((above for above in ancestors(node) if above in uses.marked["holder"]), None)
            role, described = "own", text_of(holder and holder.child_by_field_name("name"))
        else:
            described = text_of(context)[-CONTEXT_CHARS:]
        yield MemberUse(name, first_line(node), role, described)


def names_on(path: str, text: str, lines: Sequence[int]) -> Iterator[tuple[str, int]]:
    """Every name in the code of these lines, which are in rising order, with its line."""
    root = root_of(path, text) if lines else None
    for node in nodes_on(root, lines) if root else ():
        if "identifier" in node.type and not node.named_child_count:
            yield text_of(node), first_line(node)


def dotted_paths(path: str, text: str) -> list[tuple[str, int]]:
    """Such as "shop.cart.total" in a mock, with its line."""
    return sorted((text_of(node), first_line(node)) for node in _read(path, text).marked["path"])


def is_guarded(path: str, text: str, line: int) -> bool:
    """The code on this line expects that a name may be missing."""
    return line in _read(path, text).guarded_lines


class _Uses:
    def __init__(self, found: "list[dict[str, list[Node]]]") -> None:
        self.marked = {
            capture: {node for match in found for node in match.get(capture, ())}
            for capture in ("receiver", "holder", "ignored", "guarded", "path")
        }
        self.guarded_lines = {
            line for node in self.marked["guarded"] for line in range(first_line(node), last_line(node) + 1)
        }
        self.accesses = {
            match["context"][0]: (match["attribute"][0], match["access"][0])
            for match in found
            if "access" in match
        }
        # In the order of `Role`, so that an attribute which is assigned ends as that.
        roles = {
            match[role][0]: (role, match["context"][0] if "context" in match else None)
            for role in get_args(Role)
            for match in found
            if role in match
        }
        self.roles: dict[Node, tuple[Role, Node | None]] = dict(
            sorted(roles.items(), key=lambda item: item[0].start_byte)
        )


@lru_cache(maxsize=8)
def _read(path: str, text: str) -> _Uses:
    root = root_of(path, text)
    return _Uses(matches(path, "uses", root) if root else [])
