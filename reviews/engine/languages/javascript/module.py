"""What the query cannot say about a module: CommonJS, dynamic imports, and syntax that the grammar misses."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.languages.bindings import WHOLE, Import, Module
from reviews.engine.languages.definitions import DEFAULT, read_definitions
from reviews.engine.languages.nodes import (
    MEMBERS,
    WRAPPERS,
    argument,
    bare,
    children,
    code_at,
    dotted,
    enclosing,
    field,
    literal,
    member_name,
    properties,
)
from reviews.engine.languages.syntax import first_line, root_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node


def complete_module(path: str, text: str, module: Module) -> Module:
    assigned = {
        each.node: each.name
        for each in read_definitions(path, text).top_level
        if each.node.type == "assignment_expression"
    }
    unread = len(list(code_at(path, text, r"(exports)\b(?<![\w$]exports)")))
    unread -= sum(_read_export(name, bare(field(node, "right")), module) for node, name in assigned.items())
    for word in code_at(path, text, r"(require|import)\s*\("):
        call = enclosing(word, ["call_expression"])
        if call and call.start_byte == word.start_byte:
            module.imports.extend(_loaded(call, assigned))
    root = root_of(path, text)
    is_misread = root is not None and root.has_error and _may_hide_exports(root, text)
    return module._replace(is_open=module.is_open or is_misread or unread > 0 or path.endswith(".d.ts"))


def _may_hide_exports(root: "Node", text: str) -> bool:
    """The grammar stumbles over some valid code. Inside a function, that leaves the exports readable."""
    exports = sum(statement.type == "export_statement" for statement in root.named_children)
    if root.is_error or exports != len(re.findall(r"(?m)^[ \t]*export\b", text)):
        return True
    outer = walk(root, lambda node: node.has_error and node.type != "statement_block")
    return any(node.is_error or node.is_missing for node in outer)


def _read_export(name: str, value: "Node | None", module: Module) -> bool:
    """Adds a CommonJS export, and says whether all of its names were read."""
    module.exports[name] = dotted(value) or name
    if name != DEFAULT:
        return True
    members = properties(value)
    module.exports.update({key: dotted(member) or key for key, member in members.items()})
    is_plain = len(members) == len(children(value)) and not any("[" in key for key in members)
    return value is not None and value.type == "object" and is_plain


def _loaded(call: "Node", exported: "dict[Node, str]") -> Iterator[Import]:
    """What `require()` or `import()` is assigned to."""
    source, name, node = literal(argument(call, 0)), WHOLE, call.parent
    is_promise = text_of(field(call, "function")) == "import"
    while node and node.type in (*WRAPPERS, "await_expression"):
        is_promise &= node.type != "await_expression"
        node = node.parent
    if is_promise:  # as in `const Page = lazy(() => import("./page"))`
        node = enclosing(call, ["variable_declarator"])
        value = field(node, "value")
        if source and value and re.match(r"[\w.]*(?:lazy|dynamic|load|Async)|\(\) *=>", text_of(value)):
            yield text_of(field(node, "name")), source, WHOLE, first_line(call)
        return
    if node and node.type in MEMBERS:
        name, node = member_name(node), node.parent
    if node and node in exported:
        yield exported[node], source, name, first_line(call)
    target = field(node, "name") if source and node and node.type == "variable_declarator" else None
    if target and target.type == "identifier":
        yield text_of(target), source, name, first_line(target)
    for part in children(target) if target and target.type == "object_pattern" and name == WHOLE else ():
        if part.type in ("shorthand_property_identifier_pattern", "pair_pattern"):
            yield (
                text_of(field(part, "value") or part),
                source,
                text_of(field(part, "key") or part),
                first_line(part),
            )
