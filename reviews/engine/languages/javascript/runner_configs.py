"""Which files the config of Jest, Vitest or Playwright calls tests. The config is read, never run."""

import re
from typing import TYPE_CHECKING

from reviews.engine.languages.nodes import arguments, bare, called_name, children, field, literal, properties
from reviews.engine.languages.syntax import ancestors, root_of, text_of, walk
from reviews.engine.languages.testing.records import UNKNOWN_TESTS, TestPatterns
from reviews.engine.limits import MAX_CONFIG_BYTES

if TYPE_CHECKING:
    from tree_sitter import Node

SCRIPT_NAMES = ["**/*.{test,spec}.{,c,m}{j,t}s{,x}"]


def read_config(name: str, text: str) -> list[TestPatterns]:
    """package.json and Vite's config are a runner's only with its section."""
    if name.startswith("playwright"):
        return _read_playwright(text)
    if name.startswith("vite"):
        return _read_vitest(text) if name.startswith("vitest") or re.search(r"\btest\s*:", text) else []
    return _read_jest(text) if name.startswith("jest") or re.search(r'"jest"\s*:\s*\{', text) else []


def _read_jest(text: str) -> list[TestPatterns]:
    found: list[TestPatterns] = []
    for settings in _objects_with(text, ("testMatch", "testRegex")):
        root = _folder(settings.get("rootDir"))
        roots = _strings(settings["roots"]) if "roots" in settings else ["."]
        globs = _strings(settings["testMatch"]) if "testMatch" in settings else []
        regexes = _strings(settings["testRegex"]) if "testRegex" in settings else []
        if root is None or roots is None or globs is None or regexes is None:
            found += UNKNOWN_TESTS
        else:
            folders = [f"{root}/{folder.removeprefix('<rootDir>')}" for folder in roots]
            is_placed = any(glob.startswith("<rootDir>") for glob in globs)
            globs = [glob.replace("<rootDir>/", "") for glob in globs]
            found.append(TestPatterns([root] if is_placed else folders, globs, regexes))
    return _with_unknown(found, text)


def _read_vitest(text: str) -> list[TestPatterns]:
    found: list[TestPatterns] = []
    for outer in _objects_with(text, ("test",)) if "include" in text else ():
        settings = properties(outer["test"])
        if "include" in settings:
            root = _folder(settings.get("dir") or settings.get("root") or outer.get("root"))
            globs = _strings(settings["include"])
            found += UNKNOWN_TESTS if root is None or globs is None else [TestPatterns([root], globs, [])]
    return _with_unknown(found, text)


def _read_playwright(text: str) -> list[TestPatterns]:
    found: list[TestPatterns] = []
    for settings in _objects_with(text, ("testDir", "testMatch", "projects"), inherit=True):
        folder = _folder(settings.get("testDir"))
        matchers = _items(settings["testMatch"]) if "testMatch" in settings else []
        regexes = [_regex(item) for item in matchers if item.type == "regex"]
        globs = [f"**/{literal(item)}" for item in matchers if literal(item)]
        is_known = folder is not None and len(regexes) + len(globs) == len(matchers)
        found += (
            [TestPatterns([folder or "."], globs if matchers else SCRIPT_NAMES, regexes)]
            if is_known
            else UNKNOWN_TESTS
        )
    return found or UNKNOWN_TESTS


def _with_unknown(found: list[TestPatterns], text: str) -> list[TestPatterns]:
    """A project or a config that is merged in may name further tests."""
    return (
        found + UNKNOWN_TESTS
        if not found or re.search(r"\b(?:projects|workspace|mergeConfig)\b", text)
        else found
    )


def _objects_with(text: str, keys: tuple[str, ...], inherit: bool = False) -> "list[dict[str, Node]]":
    if len(text) > MAX_CONFIG_BYTES or not any(key in text for key in keys):
        return []
    root = root_of("config.ts", f"x = {text}" if text.lstrip().startswith("{") else text)
    found = []
    for node in walk(root) if root else ():
        if not (settings := properties(node)).keys().isdisjoint(keys):
            for outer in ancestors(node) if inherit else ():
                settings = properties(outer) | settings
            found.append(settings)
    return found


def _items(node: "Node") -> "list[Node]":
    return children(node) if node.type == "array" else [node]


def _strings(node: "Node") -> list[str] | None:
    """A spread of the runner's defaults stands for them. None if anything else is computed."""
    found = []
    for item in _items(node):
        if item.type == "spread_element" and "efault" in text_of(item):
            found += SCRIPT_NAMES
        elif text := _regex(item) if item.type == "regex" else literal(item):
            found.append(text)
        else:
            return None
    return found


def _regex(node: "Node") -> str:
    return ("(?i)" if "i" in text_of(field(node, "flags")) else "") + text_of(field(node, "pattern"))


def _folder(node: "Node | None") -> str | None:
    """Written out, or as `path.join(__dirname, "e2e")`. None if it is computed in another way."""
    if not (node := bare(node)):
        return "."
    parts = arguments(node) if called_name(node) in ("join", "resolve") else [node]
    names = ["." if text_of(part).endswith("dirname") else literal(part) for part in parts]
    return "/".join(names) if all(names) else None
