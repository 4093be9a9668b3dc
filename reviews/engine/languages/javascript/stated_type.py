"""The type that TypeScript code states for an object literal."""

import re

from tree_sitter import Node

from reviews.engine.languages.syntax import ancestors, field_text, text_of

# What may stand between an object literal and the place that states its type.
AROUND_LITERAL = ("array", "parenthesized_expression", "return_statement", "statement_block")
TYPE_NAME = r"\W*(?:(?:Partial|Readonly|Array)<)?([\w$]+)>?(?:\[\])?"


def stated_type(key: Node) -> str:
    above = ancestors(key)
    next((node for node in above if node.type == "object"), None)
    place = next((node for node in above if node.type not in AROUND_LITERAL), None)
    if not place:
        return ""
    if place.type == "satisfies_expression":
        stated = text_of(place.named_children[-1])
    else:
        stated = field_text(place, "return_type") or field_text(place, "type")
    found = re.fullmatch(TYPE_NAME, stated)
    return found[1] if found else ""
