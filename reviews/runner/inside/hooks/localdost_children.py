"""Takes the recorder into a child process that is given an environment of its own."""

# mypy: allow-untyped-decorators
from __future__ import annotations

import os
import re
from typing import Any

from localdost_traces import FOLDER, guarded, real, recorder, wrap  # type: ignore[import-not-found]

PYTHON = re.compile(r"(^|/)(python|pypy)[\d.]*t?$")
WITHOUT_HOOKS = re.compile(r"\b(python|pypy)[\d.]*t?( -[XW] ?\S+| -[bBdiOPqsuv]+)* -[bBdiOPqsuv]*[IES]")


def follow_subprocess(subprocess: Any, hooks: str) -> None:
    @wrap(subprocess.Popen, "_execute_child")
    def execute(original: Any, *given: Any, **options: Any) -> Any:
        arguments = list(given)
        with guarded():
            code = original.__code__
            place = code.co_varnames.index("env")
            arguments[place] = _environment(given[1], given[place], hooks)
        return original(*arguments, **options)


def _environment(command: Any, given: Any, hooks: str) -> Any:
    words = [os.fsdecode(word) for word in (command if isinstance(command, (list, tuple)) else [command])]
    if WITHOUT_HOOKS.search(" ".join(words)):
        recorder.gap("A test started Python with -I, -E or -S.")
    variables = real.environ if given is None else given
    variables = {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}
    paths = [path for path in variables.get("PYTHONPATH", "").split(os.pathsep) if path]
    if "LOCALDOST_TRACES" in variables and paths[:1] == [hooks]:
        return given and {**variables, "LOCALDOST_TEST": recorder.inherited}
    if not words or not _is_python(words[0]):  # another program may show its environment to the test
        if any("python" in word or word.endswith(".py") for word in words):
            recorder.gap("A test started a program with an environment of its own.")
        return given
    python_path = os.pathsep.join(dict.fromkeys([hooks, *paths]))
    own = {"LOCALDOST_TRACES": FOLDER, "LOCALDOST_TEST": recorder.inherited, "PYTHONPATH": python_path}
    return {**variables, **own}


def _is_python(program: str) -> bool:
    if PYTHON.search(program):
        return True
    folders = [""] if "/" in program else [f"{path}/" for path in real.environ.get("PATH", "").split(":")]
    for folder in folders:
        try:
            descriptor = real.open(folder + program, os.O_RDONLY | os.O_NONBLOCK)
            try:
                return bool(re.match(rb"#!.*python", real.read(descriptor, 256)))
            finally:
                real.close(descriptor)
        except OSError:
            continue
    return False
