"""How to start the app: as review.yml says, or as Playwright's `webServer` does. The config is never run."""

import posixpath
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from reviews.engine.change import Snapshot
from reviews.engine.config.app import App
from reviews.engine.config.file import ReviewConfig
from reviews.engine.errors import InputError
from reviews.engine.languages.syntax import field_text, parse, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

CONFIG_FILE = re.compile(r"(?:^|/)playwright\.config\.[cm]?[jt]s$")
WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "template_substitution")
MAX_DEPTH = 20
MAX_VALUE_LENGTH = 10_000  # constants that repeat each other could grow without bound
NOT_SAID = "Nothing says how to start the app. Add `app:` with its `command` to .localdost/review.yml."


def find_app(config: ReviewConfig, base_tip: Snapshot) -> App:
    if config.app and config.app.command:
        return config.app
    own = config.app.model_dump(exclude_defaults=True, by_alias=False) if config.app else {}
    paths = sorted(filter(CONFIG_FILE.search, base_tip.files), key=lambda path: (path.count("/"), path))
    for path in paths:
        tree = parse(path, base_tip.text(path) or "")
        values = _Values(tree.root_node) if tree else None
        if values and "webServer" in values.keys:
            try:
                found = _app_settings(values, posixpath.dirname(path))
                return App.model_validate(found | own | {"env": found["env"] | own.get("env", {})})
            except (ValueError, TypeError, KeyError):
                raise InputError(
                    f"The webServer of {path} has no plain command and local address. "
                    "Add `app:` with its `command` to .localdost/review.yml."
                ) from None
    raise InputError(NOT_SAID)


def _app_settings(values: "_Values", folder: str) -> dict[str, Any]:
    """Of several servers, the one at `baseURL` is the app, and the others are its services."""
    found = values.of(values.keys["webServer"])
    servers = {
        int(server.get("port") or urlsplit(server["url"]).port or 0): server
        for server in (found if isinstance(found, list) else [found])
        if isinstance(server, dict) and server["command"]
    }
    base_port = urlsplit(str(values.of(values.keys.get("baseURL")))).port
    port = base_port if base_port in servers else max(servers, key=list(servers).index)
    app = servers.pop(port)
    home = posixpath.join(folder, app.get("cwd") or "")

    def in_its_folder(server: dict[str, Any]) -> str:
        way = posixpath.relpath(f"/{folder}/{server.get('cwd') or ''}", f"/{home}")
        return f'cd "{way}"; {server["command"]}'

    return {
        "command": app["command"],
        "url": f"http://{urlsplit(app.get('url') or '').hostname or 'localhost'}:{port}",
        "folder": home,
        "env": {name: value for name, value in (app.get("env") or {}).items() if value is not None},
        "services": [
            {"name": f"server{n}", "command": in_its_folder(s), "port": n} for n, s in servers.items()
        ],
    }


class _Values:
    """Works out constant expressions as they would be in CI, where no other variable is set."""

    def __init__(self, root: "Node") -> None:
        self.constants: dict[str, Node | None] = {}
        self.keys: dict[str, Node | None] = {}
        self._known: dict[int, Any] = {}
        for node in walk(root):
            if node.type == "variable_declarator":
                self.constants.setdefault(field_text(node, "name"), node.child_by_field_name("value"))
            elif entry := _entry(node):
                self.keys.setdefault(*entry)

    def of(self, node: "Node | None", depth: int = 0) -> Any:
        """None for what cannot be known."""
        if node is None or depth > MAX_DEPTH:
            return None
        if node.id not in self._known:
            self._known[node.id] = self._work_out(node, depth + 1)
        return self._known[node.id]

    def _work_out(self, node: "Node", depth: int) -> Any:
        def field(name: str) -> Any:
            return self.of(node.child_by_field_name(name), depth)

        children = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "number" | "string_fragment" | "true" | "false":
                return text_of(node)
            case "escape_sequence":
                return text_of(node)[1:]
            case "string" | "template_string":
                return _joined([self.of(child, depth) for child in children])
            case "identifier" | "shorthand_property_identifier":
                return self.of(self.constants.get(text_of(node)), depth)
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
                return [self.of(child, depth) for child in children]
            case "object":
                return {name: self.of(value, depth) for name, value in filter(None, map(_entry, children))}
        return self.of(children[0], depth) if node.type in WRAPPERS and children else None


def _entry(node: "Node") -> "tuple[str, Node | None] | None":
    if node.type == "pair":
        return field_text(node, "key").strip("'\""), node.child_by_field_name("value")
    return (text_of(node), node) if node.type == "shorthand_property_identifier" else None


def _joined(parts: list[Any]) -> str | None:
    is_text = all(isinstance(part, str) for part in parts) and sum(map(len, parts)) <= MAX_VALUE_LENGTH
    return "".join(parts) if is_text else None
