"""A rendered template counts as read, even from a loader's cache. A changed one also gives its lines."""

from __future__ import annotations

from typing import Any

from localdost_traces import (  # type: ignore[import-not-found]
    CHANGED,
    PROBES,
    guarded,
    in_checkout,
    probe,
    probes,
    wrap,
)


def _path(file: object) -> str | None:
    return in_checkout(file) if isinstance(file, str) and "." in file and not file.startswith("<") else None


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
                _watch(node, probe(path), probe(path, _django_lines(parser, node, token)))
            elif path and len(nodes) == 1:
                _watch(node, probe(path))


def _django_lines(parser: Any, node: Any, token: Any) -> list[int]:
    lines = _text_lines(token.lineno, token.contents) if token.token_type.name == "TEXT" else [token.lineno]
    # A block that overrides another is not rendered itself, and nor is a `load` after `extends`.
    lines += [opening.lineno for command, opening in parser.command_stack if command == "block"]
    if type(node).__name__ == "ExtendsNode":
        lines += [child.token.lineno for child in node.nodelist if type(child).__name__ == "LoadNode"]
    return lines


def _watch(node: Any, *keys: str) -> None:
    def render_annotated(context: Any) -> Any:
        for key in keys:
            probes[key]
        return type(node).render_annotated(node, context)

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
