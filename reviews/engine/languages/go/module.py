"""What `bindings.scm` cannot say of a Go file."""

import re
from collections.abc import Callable

from tree_sitter import Node

from reviews.engine.languages.bindings import Module
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.nodes import MARK, TOO_LONG, children, field
from reviews.engine.languages.syntax import text_of
from reviews.engine.limits import MAX_ROUTE_PARTS

MAJOR_VERSION = r"v(?:[2-9]|[1-9]\d)"


def complete_module(path: str, text: str, module: Module) -> Module:
    defined = read_definitions(path, text)
    values = ((each.name, each.parts["value"][0]) for each in defined.top_level if "value" in each.parts)
    # "shop/cart/v2" is the package cart, or else a package that is really named v2.
    unversioned = [
        (specifier.split("/")[-2], specifier, name, line)
        for local, specifier, name, line in module.imports
        if re.fullmatch(MAJOR_VERSION, local) and specifier.endswith(f"/{local}")
    ]
    return module._replace(
        imports=module.imports + unversioned,
        constants={name: string for name, value in values if (string := string_of(value))},
        is_open=bool(defined.has_error),
    )


def string_of(node: Node | None, value_of: Callable[[Node], Node | None] = lambda name: None) -> str:
    """A string's text, with each name in it between MARKs unless `value_of` knows it. Empty if no string."""
    pieces, pending = [], [node]
    for _ in range(MAX_ROUTE_PARTS):
        if not pending or not (node := pending.pop()):
            break
        text = text_of(node)
        if node.type.endswith("string_literal"):
            pieces.append(text[1:-1])
        elif node.type == "parenthesized_expression" or text_of(field(node, "operator")) == "+":
            pending += reversed(children(node))
        elif text.startswith("http.Method"):
            pieces.append(text.removeprefix("http.Method").upper())
        elif value := value_of(node):
            pending.append(value)
        elif name := re.match(r"[\w.]+", text):
            pieces.append(f"{MARK}{name[0]}{MARK}")
    return TOO_LONG if pending else "".join(pieces)
