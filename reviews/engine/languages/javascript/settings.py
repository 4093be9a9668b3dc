"""The values in a tool's configuration file, worked out without running it."""

from typing import TYPE_CHECKING, Any

from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.nodes import bare, children, properties
from reviews.engine.languages.syntax import field_text, root_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_DEPTH = 20
MAX_VALUE_LENGTH = 10_000  # constants that repeat each other could grow without bound


def read_settings(path: str, text: str, keys: tuple[str, ...]) -> dict[str, Any]:
    root, evaluator = root_of(path, text), _Evaluator(path, text)
    entries = [entry for node in (walk(root) if root else ()) for entry in properties(node).items()]
    return {key: evaluator.value(node) for key, node in reversed(entries) if key in keys}


class _Evaluator:
    """Works out constant expressions as they would be in CI, where no other variable is set."""

    def __init__(self, path: str, text: str) -> None:
        variables = [each for each in read_definitions(path, text).all if "value" in each.parts]
        self._constants = {each.name: each.parts["value"][0] for each in reversed(variables)}
        self._known: dict[Node, Any] = {}

    def value(self, node: "Node | None", depth: int = 0) -> Any:
        """None for what cannot be known."""
        if not (node := bare(node)) or depth > MAX_DEPTH:
            return None
        if node not in self._known:
            self._known[node] = self._evaluate(node, depth + 1)
        return self._known[node]

    def _evaluate(self, node: "Node", depth: int) -> Any:
        def field(name: str) -> Any:
            return self.value(node.child_by_field_name(name), depth)

        match node.type:
            case "number" | "string_fragment" | "true" | "false":
                return text_of(node)
            case "escape_sequence":
                return text_of(node)[1:]
            case "string" | "template_string" | "template_substitution":
                return _joined([self.value(child, depth) for child in children(node)])
            case "identifier" | "shorthand_property_identifier":
                return self.value(self._constants.get(text_of(node)), depth)
            case "member_expression":
                return "true" if text_of(node) == "process.env.CI" else None
            case "ternary_expression":
                is_true = field("condition") or field_text(node, "condition").startswith("!process.env.")
                is_true = is_true and field_text(node, "condition") != "!process.env.CI"
                return field("consequence" if is_true else "alternative")
            case "binary_expression" if field_text(node, "operator") in ("||", "??"):
                return field("left") or field("right")
            case "binary_expression" if field_text(node, "operator") == "+":
                return _joined([field("left"), field("right")])
            case "call_expression" if field_text(node, "function") in ("Number", "String", "parseInt"):
                return next(iter(field("arguments") or ()), None)
            case "array" | "arguments":
                return [self.value(child, depth) for child in children(node)]
            case "object":
                return {name: self.value(value, depth) for name, value in properties(node).items()}
        return None


def _joined(parts: list[Any]) -> str | None:
    is_text = all(isinstance(part, str) for part in parts) and sum(map(len, parts)) <= MAX_VALUE_LENGTH
    return "".join(parts) if is_text else None
