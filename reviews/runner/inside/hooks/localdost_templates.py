"""A rendered template counts as read, even from a loader's cache. A changed one also gives its lines."""

# mypy: allow-untyped-decorators
from __future__ import annotations

from typing import Any

from localdost_traces import (  # type: ignore[import-not-found]
    CHANGED,
    PROBES,
    guarded,
    in_checkout,
    probe,
    probes,
    recorder,
    wrap,
)


def _path(file: object) -> str | None:
    is_file = isinstance(file, str) and "." in file and not file.startswith("<")
    path: str | None = in_checkout(file) if is_file else None
    if path:
        recorder.templates.add(path)
    return path


def _text_lines(first: int, text: str) -> list[int]:
    """White space beside a tag does not make the tag's line count."""
    return [first + offset for offset, line in enumerate(text.split("\n")) if line.strip()]


def follow_django(base: Any) -> None:
    @wrap(base.Parser, "extend_nodelist")
    def extend_nodelist(original: Any, parser: Any, nodes: Any, node: Any, token: Any) -> None:
        original(parser, nodes, node, token)
        with guarded():
            path = _path(getattr(parser.origin, "name", None))
            if path in CHANGED:
                _watch(node, probe(path), probe(path, _django_lines(node, token)))
            elif path and len(nodes) == 1:
                _watch(node, probe(path))

    @wrap(base.Parser, "parse")
    def parse(original: Any, parser: Any, *args: Any, **options: Any) -> Any:
        """Tags such as `else` and `endif` make no node. They count with the tag that they belong to."""
        nodes = original(parser, *args, **options)
        with guarded():
            if (
                parser.command_stack
                and parser.tokens
                and _path(getattr(parser.origin, "name", None)) in CHANGED
            ):
                command, opening = parser.command_stack[-1]
                closing = parser.tokens[-1].lineno
                vars(opening).setdefault("localdost_lines", []).append(closing)
                if command == "block" and nodes:  # one that overrides another is not rendered itself
                    _watch(nodes[0], probe(_path(parser.origin.name), [opening.lineno, closing]))
        return nodes


def _django_lines(node: Any, token: Any) -> list[int]:
    lines = _text_lines(token.lineno, token.contents) if token.token_type.name == "TEXT" else [token.lineno]
    lines += getattr(token, "localdost_lines", [])
    # A `load` after `extends` is not rendered itself.
    if type(node).__name__ == "ExtendsNode":
        lines += [child.token.lineno for child in node.nodelist if type(child).__name__ == "LoadNode"]
    return lines


def _watch(node: Any, *keys: str) -> None:
    original = node.render_annotated

    def render_annotated(context: Any) -> Any:
        for key in keys:
            probes[key]
        return original(context)

    node.render_annotated = render_annotated


def follow_jinja(environment: Any) -> None:
    def note(template: Any) -> Any:
        with guarded():
            path = _path(template.filename)
            if path:
                probes[probe(path)]
        return template

    @wrap(environment.Environment, "_load_template")
    def load(original: Any, *args: Any, **options: Any) -> Any:
        return note(original(*args, **options))

    @wrap(environment.Template, "new_context")
    def new_context(original: Any, template: Any, *args: Any, **options: Any) -> Any:
        return original(note(template), *args, **options)

    @wrap(environment.CodeGenerator, "blockvisit")
    def blockvisit(original: Any, generator: Any, nodes: Any, frame: Any) -> None:
        path = _path(generator.filename)
        if path not in CHANGED or generator.environment.bytecode_cache:  # a cache would keep the probes
            original(generator, nodes, frame)
            return
        original(generator, [], frame)
        for node in nodes:
            generator.writeline(f"{PROBES}[{probe(path, _jinja_lines(node))!r}]")
            original(generator, [node], frame)


def _jinja_lines(node: Any) -> list[int]:
    if type(node).__name__ != "Output":
        return [node.lineno]
    return [line for part in node.nodes for line in _text_lines(part.lineno, getattr(part, "data", "{{"))]
