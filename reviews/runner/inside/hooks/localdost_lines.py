"""Sees which lines run: by `sys.monitoring`, or before Python 3.12 by probes that are added at import.

`sys.settrace` would slow every call, and only one of this and the project's coverage could have it.
"""

# mypy: allow-untyped-decorators
from __future__ import annotations

import ast
import atexit
import collections
import contextlib
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from localdost_traces import (  # type: ignore[import-not-found]
    CHANGED,
    PROBES,
    Record,
    guarded,
    measured,
    probe,
    recorder,
    wrap,
)

MONITORING: Any = getattr(sys, "monitoring", None)
FREE_TOOL_IDS = (4, 3)  # the others are meant for debuggers, coverage, profilers and optimizers
BYTECODE_READERS = {"dis", "numba", "pony"}  # a file that imports one gets no probes
NO_STATEMENT = {"__doc__", "__future__", "annotations"}


def monitor() -> None:
    tool = next(number for number in FREE_TOOL_IDS if not MONITORING.get_tool(number))
    line_event, disable, set_events = MONITORING.events.LINE, MONITORING.DISABLE, MONITORING.set_local_events
    known: dict[int, tuple[str, CodeType]] = {}  # by id, as code in two files can be equal
    seen: dict[int, CodeType] = {}
    note = recorder.note

    def on_start(code: CodeType, offset: int) -> Any:
        try:
            path = measured(code.co_filename)
        except OSError:  # a relative name, in a folder that is gone
            return disable
        if path:
            known[id(code)] = path, code
            set_events(tool, code, line_event)
        return disable

    def on_line(code: CodeType, line: int) -> Any:
        key = id(code)
        seen[key] = code
        note(known[key][0], 1 << line)
        return disable

    def reset() -> None:
        """Unlike `restart_events`, this leaves libraries and other tools alone."""
        with contextlib.suppress(KeyError):  # empty; another thread may be at it too
            while True:
                code = seen.popitem()[1]
                # In one call, so that no other thread runs while the events are off.
                list(map(set_events, (tool, tool), (code, code), (0, line_event)))
        if MONITORING.get_tool(tool) != "localdost" or not MONITORING.get_events(tool):
            recorder.gap("Another tool displaced the recorder.")

    MONITORING.use_tool_id(tool, "localdost")
    MONITORING.register_callback(tool, MONITORING.events.PY_START, on_start)
    MONITORING.register_callback(tool, line_event, on_line)
    MONITORING.set_events(tool, MONITORING.events.PY_START)
    recorder.on_reset.append(reset)


def probe_imports() -> None:
    atexit.register(_outlive_builtins)
    plain = SourceFileLoader.source_to_code

    @wrap(SourceFileLoader, "get_code")
    def get_code(original: Any, loader: Any, name: str) -> Any:
        """Python's own cached bytecode is neither read nor written for a file with probes."""
        file = loader.get_filename(name)
        if not measured(file) or type(loader).source_to_code is not plain:
            return original(loader, name)
        with contextlib.suppress(Exception):  # the usual way then compiles it, or raises the usual error
            source, cache = loader.get_data(file), sys.modules.get("localdost_bytecode")
            if cache:
                return cache.compiled(source, file, lambda: _probed(source, file), cache.probes_of(file))
            return _probed(source, file)
        return original(loader, name)


def _probed(source: bytes, file: str) -> Any:
    tree: Any = compile(source, file, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    _add_probes(tree, file)
    return compile(tree, file, "exec", dont_inherit=True)


def _outlive_builtins() -> None:
    """Python drops added builtins as it exits, before the last `__del__` methods run."""
    for module in list(sys.modules.values()):
        if type(module) is type(sys) and measured(str(vars(module).get("__file__"))):
            vars(module)[PROBES] = collections.defaultdict(bool)


def probe_pytest_imports(rewrite: Any) -> None:
    @wrap(rewrite, "rewrite_asserts")
    def rewrite_asserts(
        original: Any, tree: Any, source: Any, file: Any = None, *rest: Any, **more: Any
    ) -> None:
        original(tree, source, file, *rest, **more)
        with guarded():
            _add_probes(tree, str(file))

    @wrap(rewrite, "_read_pyc")
    def read(original: Any, file: Any, *rest: Any) -> Any:
        return None if measured(str(file)) else original(file, *rest)

    @wrap(rewrite, "_write_pyc")
    def write(original: Any, state: Any, code: CodeType, *rest: Any) -> Any:
        return not measured(code.co_filename) and original(state, code, *rest)


def on_exec(code: Any) -> None:
    """A script, or a module with a loader of its own, has no probes. It counts as read."""
    path = measured(getattr(code, "co_filename", ""))
    if path and PROBES not in code.co_names and not NO_STATEMENT.issuperset(code.co_names):
        recorder.note(path)
        if path in CHANGED:
            recorder.gap(f"The lines of {path} can be recorded only on Python 3.12 or later.")


def _add_probes(tree: ast.Module, file: str) -> None:
    path = measured(file)
    nodes: list[Any] = list(ast.walk(tree)) if path else []
    imports = (node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom)))
    modules = (getattr(node, "module", None) or name.name for node in imports for name in node.names)
    if not path or any(module.partition(".")[0] in BYTECODE_READERS for module in modules):
        return
    for node in nodes:
        if isinstance(node, ast.Lambda):
            values = [_look_up(probe(path, [node.body.lineno]), node.body.lineno), node.body]
            node.body = ast.copy_location(ast.BoolOp(ast.Or(), values), node.body)
        elif not isinstance(node, ast.expr):
            clause = node if isinstance(node, ast.ExceptHandler) else getattr(node, "pattern", None)
            heading = [clause.lineno] if clause else []
            for field in ("body", "orelse", "finalbody"):
                if getattr(node, field, None):
                    setattr(node, field, _with_probes(getattr(node, field), path, heading))


def _with_probes(block: list[Any], path: str, heading: list[int]) -> list[ast.stmt]:
    result: list[ast.stmt] = []
    for statement in block:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_text = is_text and isinstance(statement.value.value, str)
        is_future = getattr(statement, "module", None) == "__future__"
        if is_text or is_future or isinstance(statement, (ast.Global, ast.Nonlocal)):
            heading = [*heading, statement.lineno]  # nothing may come before it, or it has no code
        else:
            lines = [node.lineno for node in (*getattr(statement, "decorator_list", ()), statement)]
            look_up = _look_up(probe(path, lines + heading), lines[0])
            result.append(ast.copy_location(ast.Expr(look_up), look_up))
            heading = []
        result.append(statement)
    return result


def _look_up(key: str, line: int) -> ast.expr:
    place: Any = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    index: Any = ast.Constant(key, **place)
    index = ast.Index(index) if sys.version_info < (3, 9) else index
    return ast.Subscript(ast.Name(PROBES, ast.Load(), **place), index, ast.Load(), **place)


def follow_caches(functools: Any) -> None:
    """A test that gets a result from a `functools` cache counts as running that function's lines."""
    caches: list[CachedFunction] = []

    def watch(cached: Any) -> Any:
        code = getattr(cached.__wrapped__, "__code__", None)
        if isinstance(code, CodeType) and measured(code.co_filename) and len(caches) < 500:
            with guarded():
                caches.append(CachedFunction(cached, code))
        return cached

    @wrap(functools, "lru_cache")
    def lru_cache(original: Any, *args: Any, **options: Any) -> Any:
        made = original(*args, **options)
        return watch(made) if hasattr(made, "cache_info") else lambda function: watch(made(function))

    def complete(record: Record) -> None:
        for cache in caches:
            cache.complete(record)

    recorder.on_collect.append(complete)


class CachedFunction:
    def __init__(self, cached: Any, code: CodeType) -> None:
        from dis import findlinestarts

        self.info, self.path, self.hits, self.ran = cached.cache_info, measured(code.co_filename), 0, 0
        lines = {line for _, line in findlinestarts(code) if line}
        self.body = sum(1 << line for line in lines - {code.co_firstlineno} or lines)

    def complete(self, record: Record) -> None:
        hits, lines = self.info()[0], record.lines.get(self.path, 0)
        self.ran |= lines & self.body
        if hits and hits != self.hits and self.ran:
            record.lines[self.path] = lines | self.ran
        self.hits = hits
