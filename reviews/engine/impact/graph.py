"""Which file depends on which."""

import posixpath
import re

from reviews.engine.change import Snapshot
from reviews.engine.facts.per_blob import facts_per_blob
from reviews.engine.ports import FactStore

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte")


def _script_imports(text: str) -> list[str]:
    return re.findall(r"""\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]""", text)


def _python_imports(text: str) -> list[str]:
    found = re.findall(r"(?m)^[ \t]*import ([\w.]+)", text)
    for module, names in re.findall(r"(?m)^[ \t]*from ([\w.]+) import (\([^)]*|.*)", text):
        found += [module, *(f"{module.removesuffix('.')}.{name}" for name in re.findall(r"\w+", names))]
    return found


class Graph:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self.files = files = snapshot.files
        self._imports: dict[str, set[str]] = {}
        self._importers: dict[str, set[str]] = {}
        for kind, endings, extract in (("js", SCRIPTS, _script_imports), ("py", ".py", _python_imports)):
            paths = [path for path in files if path.endswith(endings)]
            for path, specifiers in facts_per_blob(snapshot, store, kind, paths, extract).items():
                for target in filter(None, (self.resolve(path, name) for name in specifiers)):
                    self._imports.setdefault(path, set()).add(target)
                    self._importers.setdefault(target, set()).add(path)

    def imports(self, path: str) -> list[str]:
        return sorted(self._imports.get(path, ()))

    def importers(self, path: str) -> list[str]:
        return sorted(self._importers.get(path, ()))

    def resolve(self, path: str, specifier: str) -> str | None:
        parents = [path.rsplit("/", up)[0] + "/" for up in range(1, path.count("/") + 1)] + [""]
        if path.endswith(".py"):
            name = specifier.lstrip(".")
            dots = len(specifier) - len(name)
            roots = parents[dots - 1 : dots] if dots else ["", "src/", *parents]
            stems = [(root + name.replace(".", "/")).rstrip("/") for root in roots]
            endings = ["/__init__.py", ".py"]
        else:
            stems = [posixpath.normpath(f"{parents[0]}{specifier}")] if specifier.startswith(".") else []
            if specifier.startswith(("@/", "~/")):
                stems = [up + sub + specifier[2:] for up in parents for sub in ("src/", "app/", "")]
            endings = ["", *SCRIPTS, *(f"/index{ending}" for ending in SCRIPTS)]
        return next((stem + end for stem in stems for end in endings if stem + end in self.files), None)


def build_graph(snapshot: Snapshot, store: FactStore) -> Graph:
    return Graph(snapshot, store)
