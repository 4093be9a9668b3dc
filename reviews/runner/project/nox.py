"""What a nox session installs and runs, as a script. The noxfile is read, never run."""

import ast
import warnings
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.runner.project.files import read_text, resolve
from reviews.runner.project.jobs import Script, Step
from reviews.runner.project.shell import MAX_WORDS, UNKNOWN, all_options, render, values_of

METHODS = {"install": ["pip", "install"], "chdir": ["cd"], "cd": ["cd"], "run": [], "run_install": []}
Names = dict[str, list[str]]


def from_nox(step: Step, snapshot: Snapshot) -> list[Script]:
    options, _, _ = all_options(step.words[1:], "-[sefp]|--(?:sessions?|noxfile|python|force-python)")
    path = resolve(step.folder, [*values_of(options, "-f", "--noxfile"), "noxfile.py"][0])
    sessions = snapshot.once(f"nox {path}", lambda: _sessions(read_text(snapshot, path)))
    asked = values_of(options, "-s", "-e", "--session", "--sessions") or ["tests", "test", "unit"]
    names = (each.split("(")[0].split("-3")[0].replace("-", "_") for each in asked)
    return [Script(sessions[name], step.folder, path) for name in names if name in sessions][:1]


def _sessions(source: str) -> dict[str, str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
        names: Names = {}
        list(_lines([node for node in body if isinstance(node, ast.Assign)], names))
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        return {node.name: "\n".join(_lines(node.body, dict(names))) for node in functions}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def _lines(body: list[ast.stmt], names: Names) -> Iterator[str]:
    for node in body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                names[name] = _words(value, names)
            case ast.If():  # the `else` is the usual case
                yield from _lines(node.orelse or node.body, names)
            case ast.With() | ast.Try():
                yield from _lines(node.body, names)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(), method), arguments, keywords)) if (
                method in METHODS
            ):
                env = [
                    f"{_words(key, names)[0]}={render(_words(value, names)[:1])}"
                    for keyword in keywords
                    if keyword.arg == "env" and isinstance(keyword.value, ast.Dict)
                    for key, value in zip(keyword.value.keys, keyword.value.values, strict=True)
                    if isinstance(key, ast.Constant)
                ]
                words = [word for argument in arguments for word in _words(argument, names)]
                yield " ".join([*env, render([*METHODS[method], *words])])


def _words(node: ast.expr, names: Names) -> list[str]:
    match node:
        case ast.Constant(value=str(value)):
            return [value]
        case ast.Name(id=name):
            return names.get(name, [UNKNOWN])
        case ast.Attribute(attr="posargs"):
            return []
        case ast.Starred(value=value) | ast.BoolOp(values=[*_, value]) | ast.IfExp(orelse=value):
            return _words(value, names)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [word for item in items[:MAX_WORDS] for word in _words(item, names)][:MAX_WORDS]
        case ast.Call(func=ast.Attribute(attr="dependency_groups"), args=[_, *groups]):
            return [f"--group={word}" for group in groups for word in _words(group, names)]
    return [UNKNOWN]
