"""The names that a file's import statements bind."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.program import Part
from reviews.engine.languages.syntax import field_text, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

WHOLE_MODULE = "*"


class Binding(NamedTuple):
    module: str  # as a path without its extension: "shop/cart"
    name: str  # what the module calls it
    statement: Part


class Imports(NamedTuple):
    bindings: dict[str, Binding]
    order: list[tuple[str, Part]]  # each statement with its module
    for_effect: dict[str, Part]  # `import "./polyfill"`, by module
    rest: list[Part]  # the statements whose order matters


def module_key(path: str) -> str:
    return re.sub(r"(?:/index|/__init__)?(?:\.[cm]?[jt]sx?|\.pyi?)?$", "", path, count=1)


def read_imports(path: str, statements: list[Part], is_python: bool) -> Imports:
    """Python runs imports where they stand, so only the opening run of them may be reordered."""
    imports = Imports({}, [], {}, [])
    is_opening = True
    for part in statements:
        bound = list(_bindings(path, part, part.node, is_python)) if part.node and is_opening else []
        rebinds = any(
            name in imports.bindings and imports.bindings[name][:2] != binding[:2] for name, binding in bound
        )
        if not bound or rebinds:
            imports.rest.append(part)
            is_opening = not is_python or (is_opening and part.label.startswith("comment"))
            continue
        imports.order.append((bound[0][1].module, part))
        for name, binding in bound:
            if name:
                imports.bindings[name] = binding
            else:
                imports.for_effect[binding.module] = part
    return imports


def _bindings(path: str, part: Part, node: "Node", is_python: bool) -> Iterator[tuple[str, Binding]]:
    if node.type not in ("import_statement", "import_from_statement") or node.has_error:
        return
    if is_python:
        source = field_text(node, "module_name")
        for item in node.children_by_field_name("name"):
            name = field_text(item, "name") or text_of(item)
            module, member = (source, name) if source else (name, WHOLE_MODULE)
            yield field_text(item, "alias") or name, Binding(_python_module(path, module), member, part)
    elif source := field_text(node, "source")[1:-1]:
        module = _script_module(path, source)
        if node.named_children[0].type != "import_clause":
            yield "", Binding(module, "", part)
            return
        for item in walk(node.named_children[0]):
            if item.type == "import_specifier":
                name = field_text(item, "name")
                yield field_text(item, "alias") or name, Binding(module, name, part)
            elif item.type == "namespace_import":
                yield text_of(item.named_children[-1]), Binding(module, WHOLE_MODULE, part)
            elif item.type == "import_clause" and item.children[0].type == "identifier":
                yield text_of(item.children[0]), Binding(module, "default", part)


def _python_module(path: str, dotted: str) -> str:
    name = dotted.lstrip(".")
    if name == dotted:
        return name.replace(".", "/")
    up = [".."] * (len(dotted) - len(name))
    return posixpath.normpath(posixpath.join(path, *up, name.replace(".", "/")))


def _script_module(path: str, specifier: str) -> str:
    if specifier.startswith("."):
        return module_key(posixpath.normpath(posixpath.join(path, "..", specifier)))
    return module_key(specifier.removeprefix("node:"))
