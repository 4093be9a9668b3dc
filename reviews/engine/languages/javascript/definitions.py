"""The names of a JavaScript or TypeScript module."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.index.symbols.records import WHOLE, Import, Module
from reviews.engine.languages.nodes import (
    MEMBERS,
    WRAPPERS,
    argument,
    bare,
    children,
    code_at,
    dotted,
    field,
    literal,
    member_name,
    properties,
    string_of,
)
from reviews.engine.languages.syntax import ancestors, first_line, parse, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

DEFAULT = "default"
PASSED_ON = "export "  # begins the local name of what a file only re-exports
CONSTANT_CHARS = 300  # no code spells out a longer chain of keys
VARIABLES = ("lexical_declaration", "variable_declaration")


def _may_hide_exports(root: "Node", text: str) -> bool:
    """The grammar stumbles over some valid code. Inside a function, that leaves the exports readable."""
    statements = root.named_children
    exports = sum(statement.type == "export_statement" for statement in statements)
    if root.is_error or exports != len(re.findall(r"(?m)^[ \t]*export\b", text)):
        return True
    outer = walk(root, lambda node: node.has_error and node.type != "statement_block")
    return any(node.is_error or node.is_missing for node in outer)


def read_module(path: str, text: str) -> Module:
    tree = parse(path, text)
    module = Module([], {}, [], {}, True)
    if not tree:
        return module
    is_open = tree.root_node.has_error and _may_hide_exports(tree.root_node, text)
    unread = len(list(code_at(path, text, r"(exports)\b(?<![\w$]exports)")))
    for statement in tree.root_node.named_children:
        if statement.type == "import_statement":
            module.imports.extend(_imports(statement))
        elif statement.type == "export_statement":
            is_open |= not _read_export(statement, module)
        elif statement.type == "expression_statement":
            unread -= _read_common_export(children(statement)[0], module)
        elif statement.type == "ambient_declaration":
            is_open |= not re.match(r"declare (?:const|let|var|function|global)\b", text_of(statement))
        for name, node in declared(statement):
            _read_constants(name, node, module.constants)
    for word in code_at(path, text, r"(require|import)\s*\("):
        call = next((node for node in ancestors(word) if node.type == "call_expression"), None)
        if call and call.start_byte == word.start_byte:
            module.imports.extend(_loaded(call))
    return module._replace(is_open=is_open or unread > 0 or path.endswith(".d.ts"))


def declared(statement: "Node") -> "list[tuple[str, Node]]":
    """The names that a statement at the top of a file defines, each with its node."""
    node = field(statement, "declaration") or statement
    if node.type in ("ambient_declaration", "expression_statement") and children(node):
        node = children(node)[0]
    if node.type in VARIABLES:
        return [(name, part) for part in children(node) for name in pattern_names(field(part, "name"))]
    if node.type == "assignment_expression":
        found = re.fullmatch(r"(?:module\.)?exports(?:\.(\w+))?", dotted(field(node, "left")))
        return [(found[1] or DEFAULT, node)] if found else []
    if name := field(node, "name"):
        return [(text_of(name), node)]
    if node.type == "import_alias":
        return [(text_of(children(node)[0]), node)]
    return [(DEFAULT, node)] if node.type == "export_statement" and field(node, "value") else []


def pattern_names(pattern: "Node | None") -> list[str]:
    kinds = ("identifier", "shorthand_property_identifier_pattern")
    parts = walk(pattern, lambda part: part.type != "type_annotation") if pattern else ()
    return [text_of(part) for part in parts if part.type in kinds]


def _imports(statement: "Node") -> Iterator[Import]:
    source = literal(field(statement, "source"))
    for clause in children(statement):
        if clause.type == "import_require_clause":
            yield text_of(children(clause)[0]), literal(field(clause, "source")), WHOLE, first_line(clause)
        for node in children(clause) if clause.type == "import_clause" else ():
            if node.type == "identifier":
                yield text_of(node), source, DEFAULT, first_line(node)
            elif node.type == "namespace_import":
                yield text_of(children(node)[0]), source, WHOLE, first_line(node)
            else:
                yield from ((alias, source, name, line) for name, alias, line in _specifiers(node))


def _specifiers(clause: "Node") -> Iterator[tuple[str, str, int]]:
    for node in children(clause):
        name = text_of(field(node, "name")).strip("'\"")
        yield name, text_of(field(node, "alias")).strip("'\"") or name, first_line(node)


def _read_export(statement: "Node", module: Module) -> bool:
    """False for a form whose names cannot be listed."""
    source = literal(field(statement, "source"))
    parts = {child.type: child for child in statement.children}
    if DEFAULT in parts:
        names = [name for name, _ in declared(statement)]
        module.exports[DEFAULT] = dotted(field(statement, "value")) or next(iter(names), DEFAULT)
    elif clause := parts.get("export_clause"):
        for name, alias, line in _specifiers(clause):
            module.exports[alias] = PASSED_ON + alias if source else name
            if source:
                module.imports.append((PASSED_ON + alias, source, name, line))
    elif clause := parts.get("namespace_export"):
        alias = text_of(clause.children[-1])
        module.exports[alias] = PASSED_ON + alias
        module.imports.append((PASSED_ON + alias, source, WHOLE, first_line(clause)))
    elif source:
        module.stars.append(source)
    elif names := [name for name, _ in declared(statement)]:
        module.exports.update(zip(names, names, strict=True))
    else:
        return False
    return True


def _read_common_export(node: "Node", module: Module) -> bool:
    """True when the statement gives CommonJS names, and all of them were read."""
    for name, _ in declared(node) if node.type == "assignment_expression" else ():
        value = bare(field(node, "right"))
        module.exports[name] = dotted(value) or name
        if name != DEFAULT:
            return True
        members = properties(value)
        module.exports.update({key: dotted(member) or key for key, member in members.items()})
        is_plain = len(members) == len(children(value)) and not any("[" in key for key in members)
        return value is not None and value.type == "object" and is_plain
    return False


def _loaded(call: "Node") -> Iterator[Import]:
    """What `require()` or `import()` is assigned to."""
    source, name, node = literal(argument(call, 0)), WHOLE, call.parent
    is_promise = text_of(field(call, "function")) == "import"
    while node and node.type in (*WRAPPERS, "await_expression"):
        is_promise &= node.type != "await_expression"
        node = node.parent
    if is_promise:  # as in `const Page = lazy(() => import("./page"))`
        node = next((above for above in ancestors(call) if above.type == "variable_declarator"), None)
        value = field(node, "value")
        if source and value and re.match(r"[\w.]*(?:lazy|dynamic|load|Async)|\(\) *=>", text_of(value)):
            yield text_of(field(node, "name")), source, WHOLE, first_line(call)
        return
    if node and node.type in MEMBERS:
        name, node = member_name(node), node.parent
    if node and node.type == "assignment_expression":
        yield from ((given, source, name, first_line(call)) for given, _ in declared(node))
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


def _read_constants(name: str, node: "Node", constants: dict[str, str]) -> None:
    value = bare(field(node, "value"))
    members = (
        {text_of(field(m, "name")): field(m, "value") for m in children(field(node, "body"))}
        if node.type == "enum_declaration"
        else {}
    )
    pending = [(name, value), *((f"{name}.{key}", member) for key, member in members.items())]
    for key, item in pending:
        if len(key) > CONSTANT_CHARS:
            continue
        pending += [(f"{key}.{inner}", member) for inner, member in properties(item).items()]
        if (text := string_of(item)) is not None and not re.search(r"\s", text):
            constants[key] = text
