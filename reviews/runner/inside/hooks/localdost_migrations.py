"""What the result of Django's `migrate` depends on."""

from __future__ import annotations

import ast
import glob
import hashlib
import os
import re
import sys
import weakref
from importlib.util import find_spec
from typing import Any

from localdost_bytecode import FOLDERS, read  # type: ignore[import-not-found]

ROOT = os.environ.get("LOCALDOST_CHECKOUT", "") + "/"
TEST_MODULE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
BY_PRODUCT = re.compile(r"/__pycache__\b|^/dev/")
EFFECTS = {"subprocess.Popen", "os.system", "os.fork", "socket.connect", "os.symlink", "os.link"}
PER_RUN = re.compile(r"(?:LOCALDOST|PYTEST)_|(?:NODE_OPTIONS|OLDPWD|SHLVL|_)$")


def digest(value: Any) -> str:
    data = value if isinstance(value, bytes) else repr(value).encode()
    return hashlib.sha256(data).hexdigest()[:24]


def setup_of(connection: Any) -> Any:
    """All that is known before it runs."""
    from django.apps import apps
    from django.conf import settings
    from django.db.migrations.loader import MigrationLoader
    from django.db.models import signals
    from django.dispatch import Signal

    migrations = []
    for app in apps.get_app_configs():
        name = MigrationLoader.migrations_module(app.label)[0]
        spec = name and find_spec(name)
        for folder in (spec and spec.submodule_search_locations) or ():
            files = sorted(glob.glob(f"{glob.escape(folder)}/*.py"))
            migrations += [(file, digest(read(file))) for file in files]
    # Some projects draw a new secret key at each start.
    values = {
        name: getattr(settings, name) for name in dir(settings) if re.match("(?!SECRET_KEY)[A-Z]", name)
    }
    packages = [sorted(os.listdir(folder)) for folder in sys.path if folder.endswith("-packages")]
    receivers = {
        name: [entry[1]() if isinstance(entry[1], weakref.ref) else entry[1] for entry in signal.receivers]
        for name, signal in vars(signals).items()
        if isinstance(signal, Signal)
    }
    return _plain(
        {
            "versions": [sys.version, connection.Database.sqlite_version, packages],
            "variables": {name: value for name, value in os.environ.items() if not PER_RUN.match(name)},
            "settings": values,
            "migrations": migrations,
            "models": {model._meta.label for model in apps.get_models()},
            "receivers": receivers,
        }
    )


def _plain(value: Any) -> Any:
    """The same in each process and each checkout."""
    if isinstance(value, dict):
        return sorted(repr((_plain(name), _plain(each))) for name, each in value.items())
    if isinstance(value, (set, frozenset)):
        return sorted(repr(_plain(each)) for each in value)
    if isinstance(value, (list, tuple)):
        return [*map(_plain, value)]
    text = re.sub(r" at 0x\w+", "", repr(value))
    return text.replace(os.path.dirname(ROOT[:-1]), "")


class Inputs:
    """Watches which of the project's functions run, and which of its files are read."""

    def __init__(self) -> None:
        import cProfile

        self._profile: Any = cProfile.Profile(subcalls=False, builtins=False)
        self._paths: set[str] = set()
        self._is_on = False
        self._is_repeatable = sys.getprofile() is None

    def __enter__(self) -> None:
        try:
            if self._is_repeatable:
                self._profile.enable()
                sys.addaudithook(self._audit)
                self._is_on = True
        except ValueError:  # another profiler is on
            self._is_repeatable = False

    def __exit__(self, *_: object) -> None:
        if self._is_on:
            self._profile.disable()
        self._is_on = False

    def read(self) -> Any:
        """None if it did more than fill the database."""
        from django.apps import apps

        if not self._is_repeatable:
            return None
        ran: dict[str, set[str]] = {}
        for code in (entry.code for entry in self._profile.getstats()):
            ran.setdefault(getattr(code, "co_filename", ""), set()).add(getattr(code, "co_name", ""))
        with_models = {model.__module__ for model in apps.get_models()}
        for name, module in list(sys.modules.items()):
            file = str(vars(module).get("__file__")) if type(module) is type(sys) else ""
            if name in with_models or not TEST_MODULE.search(file):
                ran.setdefault(file, set())
        inputs: dict[str, list[Any]] = {path: [_content(path), None, None] for path in self._paths}
        for file, names in ran.items():
            if _is_own(file) and file.endswith(".py") and file not in inputs:
                inputs[file] = [_content(file), sorted(names), _outline(file, names)]
        return {path[len(ROOT) :]: each for path, each in sorted(inputs.items())}

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event in EFFECTS:
            self._is_repeatable = False
        elif event in ("open", "os.mkdir", "os.remove", "os.listdir", "os.scandir"):
            path = os.path.abspath(os.fsdecode(args[0] or ".")) if not isinstance(args[0], int) else "/dev/fd"
            ours = (*FOLDERS, os.environ.get("LOCALDOST_TRACES", FOLDERS[0]))
            if BY_PRODUCT.search(path) or path.startswith(ours):
                return
            if event in ("os.mkdir", "os.remove") or (
                event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
            ):
                self._is_repeatable = False
            elif _is_own(path) and "importlib._bootstrap" not in sys._getframe(1).f_code.co_filename:
                self._paths.add(path)


def are_unchanged(inputs: Any) -> bool:
    return all(
        _content(ROOT + path) == content or (outline and _outline(ROOT + path, names) == outline)
        for path, (content, names, outline) in inputs.items()
    )


def _is_own(path: str) -> bool:
    return path.startswith(ROOT) and "-packages/" not in path


def _content(path: str) -> str:
    try:
        return digest(sorted({*os.listdir(path)} - {"__pycache__"}) if os.path.isdir(path) else read(path))
    except OSError:
        return ""


def _outline(file: str, ran: Any) -> str:
    """A module without the functions that did not run.

    One that the module calls outside any function may have run on import, so it stays. So does a method's
    name, as a new one may override one that ran.
    """
    try:
        tree = ast.parse(read(file))
    except (OSError, SyntaxError, ValueError):
        return ""
    functions: list[Any] = []
    names, pending = {*ran, "ready"}, [tree]
    while pending:
        node: Any = pending.pop()
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            functions.append(node)
        else:
            pending += ast.iter_child_nodes(node)
            if isinstance(node, ast.Call):
                names.add(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))
    idle = {node for node in functions if node.name not in names}
    for node in idle:
        node.body = []
    tree.body = [node for node in tree.body if node not in idle]
    return digest(ast.dump(tree))
