"""Where a literal stands in a test: in which call, and whether the test needs it to be found."""

import re
from typing import NamedTuple

from tree_sitter import Node

from reviews.engine.deadline import UndecidedError
from reviews.engine.languages.literals import QUOTED, string_value
from reviews.engine.languages.nodes import children
from reviews.engine.languages.syntax import ancestors, field_text
from reviews.engine.limits import MAX_ARGUMENTS

ARGUMENTS = ("arguments", "argument_list")
WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
CONTAINERS = ("object", "array", "dictionary", "list", "tuple", "set")
TRANSLATORS = ("_", "gettext")
# These hand their argument on as it is, or as a pattern.
PATTERN_MAKERS = ("regexp", "compile")
PASS_THROUGH = (*PATTERN_MAKERS, "", "gettext", "escape", "str", "objectcontaining", "arraycontaining")
# The field that names what is assigned to.
ASSIGNMENTS = {
    **dict.fromkeys(("variable_declarator", "public_field_definition", "field_definition"), "name"),
    **dict.fromkeys(("assignment", "assignment_expression"), "left"),
}
EXPECTED_RESULT = r"(?i)expected_?(?:results?|output|response|data|body|json|errors?)?"
STATEMENT_ENDS = ("statement", "declaration", "definition")
ABSENT = (
    r"\.not\.(?:toBeVisible|toBeInTheDocument|toBeAttached|toBeTruthy|toBeDefined|toBeInViewport|to\.exist)"
    r"|(?<!\.not)\.(?:toBeNull|toBeHidden|toBeFalsy|toBeUndefined|to_be_hidden|to\.be\.null)\b"
    r"|(?<!\.not)\.to(?:Be|Equal)\((?:null|undefined)\)|(?:[vV]isible|ists)\(\)\)\.toBe\(false\)"
    r"|(?<!\.not)\.(?:toHaveCount|toHaveLength|to_have_count)\(0\b|(?:exists\(\)|length)\)\.to\w+\((?:false|0)\)"
    r"|not_to_be_(?:visible|attached)|not\.(?:exist|be\.visible)|have\.length['\"], 0|\bcount=0"
    r"|state\W+(?:hidden|detached)|assert(?:IsNone|False)\(|^assert not |\bis None\b|ToBeRemoved"
    r"|len\(.*\)(?:,| ==) 0\b|\(0, len\("
)
OPTIONAL = r"\.or_?\(|\.catch\(|^assert .*(?: or |\bany\()"
HEAD_CHARS = 1500  # how a value is matched is said near the start of its statement


class CallSite(NamedTuple):
    name: str  # in lower case and without underscores, so that Python's spelling equals JavaScript's
    callee: str  # as written, with its receiver
    arguments: list[Node]
    position: int  # of the argument that holds the literal
    option: str = ""  # the keyword or object key that the literal is the value of
    is_pattern: bool = False
    flags: str = ""

    def string(self, position: int) -> str:
        found = self.arguments[position : position + 1]
        return string_value(found[0]) if found and found[0].type == "string" else ""

    def has_option(self, pattern: str) -> bool:
        return any(re.search(pattern, _head(argument)) for argument in self.arguments[self.position :])


def call_around(literal: Node) -> CallSite | None:
    """The call that takes the literal. A comparison under `assert` counts as the call that means the same."""
    node, option, is_pattern, flags = value_around(literal), "", False, ""
    while parent := node.parent:
        if parent.type in ("pair", "keyword_argument"):
            key = field_text(parent, "key") or field_text(parent, "name")
            option = option or _normal(key.strip("'\""))
        elif parent.type == "comparison_operator":
            return _comparison(parent, node)
        elif parent.type in ARGUMENTS and parent.parent:
            callee = field_text(parent.parent, "function") or field_text(parent.parent, "constructor")
            name = _normal(callee.rpartition(".")[2].strip())
            if name not in PASS_THROUGH:
                arguments = _operands(parent)
                return CallSite(name, callee, arguments, arguments.index(node), option, is_pattern, flags)
            if name in PATTERN_MAKERS:
                is_pattern = True
                flags = "i" if re.search(r"""re\.I|["']i["']""", _head(parent)) else ""
            parent = parent.parent
        elif parent.type in ASSIGNMENTS and node.type in CONTAINERS:
            # An expected result is often written out first, and compared further down.
            is_expected = re.fullmatch(EXPECTED_RESULT, field_text(parent, ASSIGNMENTS[parent.type]))
            return CallSite("toequal", "toEqual", [node], 0) if is_expected else None
        elif parent.type not in CONTAINERS:
            return None
        node = value_around(parent)
    return None


def value_around(node: Node) -> Node:
    """The whole expression, when the node is only translated, formatted or put in brackets."""
    while parent := node.parent:
        if (
            parent.type == "argument_list"
            and parent.parent
            and field_text(parent.parent, "function") in TRANSLATORS
        ):
            parent = parent.parent
        elif parent.type == "attribute" and field_text(parent, "attribute") in ("format", "encode"):
            parent = parent.parent or parent
        elif parent.type not in WRAPPERS and not _is_formatted(parent, node):
            break
        node = parent
    return node


def _is_formatted(parent: Node, node: Node) -> bool:
    return (
        parent.type == "binary_operator" and field_text(parent, "operator") == "%" and parent.child(0) == node
    )


def is_asserted(node: Node) -> bool:
    return _head(statement_of(node)).startswith(("assert", "self.assert"))


def _comparison(comparison: Node, operand: Node) -> CallSite | None:
    if not is_asserted(comparison):
        return None
    operator = field_text(comparison, "operators")
    name = {"in": "assertin", "==": "assertequal"}.get(operator, "assertnot")
    operands = _operands(comparison)
    return CallSite(name, name, operands, operands.index(operand))


def _operands(node: Node) -> list[Node]:
    if node.named_child_count > MAX_ARGUMENTS:
        raise UndecidedError(f"a call has over {MAX_ARGUMENTS} arguments")
    return children(node)


def _normal(name: str) -> str:
    return name.replace("_", "").lower()


def statement_of(node: Node) -> Node:
    return next((outer for outer in ancestors(node) if outer.type.endswith(STATEMENT_ENDS)), node)


def is_needed(literal: Node) -> bool:
    """False when the test checks that the thing is absent, or goes on without it."""
    statement = statement_of(literal)
    if statement.type in ("if_statement", "while_statement"):
        return False
    text = _head(statement)
    assigned = re.match(r"(?:const |let |var )?(\w+) = ", text)
    if assigned and (following := statement.next_named_sibling) and assigned[1] in _head(following):
        text += " " + _head(following)
    return not (re.search(ABSENT, text) or (re.search(OPTIONAL, text) and re.search(OPTIONAL, _code(text))))


def _code(statement: str) -> str:
    """An "or" inside an expected sentence offers no alternative."""
    return re.sub(QUOTED, '""', statement)


def _head(statement: Node) -> str:
    """A statement on one line, up to the body of its first callback."""
    text = (statement.text or b"")[:HEAD_CHARS].decode(errors="replace")
    return "".join(map(str.strip, text.partition("=> {")[0].split("\n")))
