"""Keeps compiled modules between runs, by their source: a fresh checkout has new paths and times.

Python asks for this only where it finds no bytecode of its own.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys
import types
from importlib.machinery import SourceFileLoader
from typing import Any, Callable

# The first is ours to write. Any other was written by the base's tests.
FOLDERS = os.environ.get("LOCALDOST_CACHES", "").split("\n")
ROOTS = tuple(
    f"{folder}/"
    for folder in (os.environ.get("LOCALDOST_CHECKOUT"), os.path.dirname(__file__), sys.base_prefix)
)
VERSION = sys.version, sys.flags.optimize
# Taken now, and kept where pyfakefs does not look, since a test may replace any of them.
real = types.SimpleNamespace(open=open, replace=os.replace, urandom=os.urandom, recorder="")


def install() -> None:
    original = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        if options or type(data) is not bytes:
            return original(loader, data, path, *more, **options)
        return compiled(data, path, lambda: original(loader, data, path, *more))

    # With this name, Python leaves these frames out of tracebacks as it does its own.
    for function in (source_to_code, compiled):
        function.__code__ = _renamed(function.__code__, original.__code__.co_filename)
    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def keep_rewritten(rewrite: Any, version: str) -> None:
    """pytest compiles test modules and plugins itself."""
    original, write = rewrite._rewrite_test, rewrite._write_pyc

    def rewrite_test(file: Any, config: Any) -> Any:
        if _explains_passes(config):
            return original(file, config)
        compiler = version + probes_of(str(file))
        return None, compiled(read(file), str(file), lambda: original(file, config)[1], compiler)

    def write_pyc(state: Any, code: Any, stamp: Any, *more: Any) -> Any:
        return stamp is not None and write(state, code, stamp, *more)

    rewrite._rewrite_test, rewrite._write_pyc = rewrite_test, write_pyc


def probes_of(file: str) -> str:
    """What decides the probes that the recorder adds to this file. Empty if it adds none."""
    lines = sys.modules.get("localdost_lines")
    path = lines and not lines.MONITORING and lines.measured(file)
    if path and not real.recorder:
        sources = (read(f"{ROOTS[1]}localdost_{name}.py") for name in ("lines", "traces"))
        real.recorder = _imp.source_hash(0, b"".join(sources)).hex()
    return f"{path} {real.recorder}" if path else ""


def _explains_passes(config: Any) -> bool:
    """pytest then puts each file's path into its code."""
    return bool(config.getini("enable_assertion_pass_hook"))


def compiled(source: bytes, path: Any, compile_it: Callable[[], Any], compiler: str = "") -> Any:
    if type(path) is not str or not (path.startswith(ROOTS) or "-packages/" in path):
        return compile_it()
    # The compiler's warnings may be errors now, though they were not when it last ran.
    filters = getattr(sys.modules.get("warnings"), "filters", ())
    strictness = filters if any(each[0] == "error" for each in filters) else ()
    salt = repr((VERSION, compiler, strictness)).encode()
    name = f"python-{_imp.source_hash(0, salt + source).hex()}"
    for folder in FOLDERS:
        try:
            code = marshal.loads(read(f"{folder}/{name}"))
            _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
        except (OSError, EOFError, ValueError, TypeError):
            continue
        return code
    code = compile_it()
    keep(name, marshal.dumps(code))
    return code


def read(path: str) -> bytes:
    with real.open(path, "rb") as file:
        return bytes(file.read())


def keep(name: str, data: bytes) -> None:
    """Others may be reading or writing the same file."""
    draft = f"{FOLDERS[0]}/draft-{real.urandom(8).hex()}"
    try:
        with real.open(draft, "wb") as file:
            file.write(data)
        real.replace(draft, f"{FOLDERS[0]}/{name}")
    except OSError:  # it is only made again
        pass


def _renamed(code: types.CodeType, file: str) -> types.CodeType:
    inner = (_renamed(each, file) if isinstance(each, types.CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=file, co_consts=tuple(inner))
