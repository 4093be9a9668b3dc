"""From a specifier to a file, as TypeScript, Node and the bundlers would find it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from reviews.engine.change import ChangedPath
from reviews.engine.languages.javascript import JavaScript, configs, imports
from reviews.engine.languages.javascript.implied import implied_users
from reviews.engine.languages.javascript.projects import Aliases, FolderScope, Projects, split_package
from reviews.engine.languages.references import PACKAGE, UNRESOLVED
from reviews.engine.languages.resolver import ConfigReader, Links, Resolution, Resolver, Scanner
from reviews.engine.paths import STYLE_ENDINGS, as_folder, folder_of, join, name_of

MODULE_ENDINGS = (*JavaScript.endings, ".d.ts", ".json")
SCRIPT_CANDIDATES = ("", *MODULE_ENDINGS, *(f"/index{ending}" for ending in MODULE_ENDINGS))
STYLE_CANDIDATES = ("", *STYLE_ENDINGS, "/index.css", "/index.scss", "/_index.scss")
BUILT_ENDINGS = (".js", ".jsx", ".mjs", ".cjs")
BUILD_FOLDERS = r"(?:(?:dist|build|lib|out|esm?|cjs|umd|types|dev|prod)/)+"
BUILT_SUFFIX = r"(?:\.(?:d|esm?|umd|cjs|min))?\.[cm]?[jt]s$"
# What frameworks set up in configs that are generated, and so never committed.
USUAL_ALIASES = Aliases({"@/*": ["src/*", "app/*", "*"], "~/*": ["src/*", "app/*", "*"], "~~/*": ["*"]})
USUAL_ALIASES |= {"$lib": ["src/lib"], "$lib/*": ["src/lib/*"]}


class ScriptResolver(Resolver):
    candidates = (*SCRIPT_CANDIDATES, *STYLE_CANDIDATES)
    relative_kinds = (imports.STYLE,)

    @staticmethod
    def scanner(path: str) -> Scanner | None:
        if path.endswith((".min.js", ".min.css")):
            return None
        if path.endswith(("package.json", ".babelrc")) or (
            "config" in path and re.fullmatch(rf"{configs.TOOL_CONFIG}|babel\.config\..*", name_of(path))
        ):
            return imports.scan_runner_config
        if path.endswith((".vue", ".svelte", ".astro")):
            return imports.scan_component
        if path.endswith(STYLE_ENDINGS):
            return imports.scan_style
        return imports.scan_script if path.endswith(JavaScript.endings) else None

    @staticmethod
    def config_reader(path: str) -> ConfigReader | None:
        name = name_of(path)
        if "config" not in name and not name.startswith(("package.", ".mocharc")):
            return None
        if re.fullmatch(configs.JSON_CONFIG, name):
            return configs.read_json_config
        return configs.read_tool_config if re.fullmatch(configs.TOOL_CONFIG, name) else None

    @cached_property
    def _projects(self) -> Projects:
        return Projects(self.configs, lambda path: self.read_config(path, configs.read_json_config))

    def scope(self, folder: str) -> str:
        return self._projects.scope(folder).folder

    def resolve(self, kind: str, folder: str, specifier: str) -> Resolution:
        find = {imports.STYLE: self._style, imports.GLOB: self._glob}.get(kind, self._every_script)
        return Resolution(find(folder, specifier))

    def implied_users(self, changed: ChangedPath, graph: Links) -> Iterator[str]:
        yield from implied_users(changed.path, self.tree.snapshot, graph)
        for path in (changed.path, changed.old_path) if changed.path.endswith(".json") else ():
            yield from self._projects.extending.get(path, ())

    def module_files(self, folder: str, specifier: str) -> list[str]:
        specifier = specifier.rpartition("!")[2].partition("?")[0]
        scope = self._projects.scope(folder)
        found = self._first(self._stems(scope, folder, specifier))
        package = split_package(specifier)[0]
        if found:
            return [found]
        # A workspace without a scope is often a wrapper that is named after the package it wraps.
        is_workspace = package.startswith("@") and package in self._projects.workspaces
        is_own = is_workspace or specifier.startswith((".", "@/", "~", "#", "$lib"))
        self.tree.marks.append(UNRESOLVED + specifier if is_own else PACKAGE + package)
        return []

    def _every_script(self, folder: str, specifier: str) -> list[str]:
        """Which of a package's targets is loaded depends on the tool and the platform, so each counts."""
        if not (found := self.module_files(folder, specifier)):
            return []
        package, subpath = split_package(specifier)
        if specifier.startswith("#"):
            home = self._projects.scope(folder).package
            targets = self._projects.subpaths(home, "imports").expand(specifier)
        elif package in self._projects.workspaces:
            home = self._projects.workspaces[package]
            targets = self._projects.subpaths(home, "exports").expand(f"./{subpath}".rstrip("/"))
            targets = targets or ([] if subpath else self._projects.manifest(home).get("entries", []))
        else:
            return found
        others = (self._first(self._built_or_source(home, [each])) for each in targets if targets[1:])
        return list(dict.fromkeys([*found, *filter(None, others)]))

    def _style(self, folder: str, specifier: str) -> list[str]:
        stem = join(folder, specifier)
        partial = f"{folder_of(stem)}_{name_of(stem)}"
        others = self._stems(self._projects.scope(folder), folder, re.sub(r"^~(?!/)", "", specifier))
        found = (self.tree.find(candidate, STYLE_CANDIDATES) for candidate in (stem, partial, *others))
        return list(islice(filter(None, found), 1))

    def _glob(self, folder: str, pattern: str) -> list[str]:
        """Every file with the pattern's fixed start and end."""
        pieces = re.split(r"\$?\{[^{}]*\}|\*+", pattern)
        if "/" not in pieces[0] and pieces[0] != ".":
            return []
        start, end = pieces[0] if pieces[1:] else f"{pattern.rstrip('/')}/", pieces[-1] if pieces[1:] else ""
        # A placeholder keeps the last, unfinished segment through the path arithmetic.
        stem = next(self._stems(self._projects.scope(folder), folder, f"{start}*"), None)
        if stem is None or not stem.endswith("*"):
            return []
        return self.tree.under(stem[:-1], "" if end.endswith(BUILT_ENDINGS) else end)

    def _first(self, stems: Iterable[str]) -> str | None:
        for stem in stems:
            found = self.tree.find(stem, SCRIPT_CANDIDATES)
            if not found and stem.endswith(BUILT_ENDINGS):
                found = self.tree.find(stem.rpartition(".")[0], SCRIPT_CANDIDATES[1:])
            if found:
                return found
        return None

    def _stems(self, scope: FolderScope, folder: str, specifier: str) -> Iterator[str]:
        """Where the file may be, the most binding rule first."""
        if specifier.startswith("."):
            yield (stem := join(folder, specifier))
            if self._projects.manifest(as_folder(stem)):
                yield from self._in_package(as_folder(stem), "")
            for root in scope.root_dirs:
                if stem.startswith(root):
                    yield from (other + stem[len(root) :] for other in scope.root_dirs)
            return
        for aliases in scope.aliases:
            yield from (join("", target) for target in aliases.expand(specifier))
        yield from (join(base_url, specifier) for base_url in scope.base_urls)
        if specifier.startswith("#"):
            imports = self._projects.subpaths(scope.package, "imports")
            yield from self._built_or_source(scope.package, imports.expand(specifier))
        package, subpath = split_package(specifier)
        if package in self._projects.workspaces:
            yield from self._in_package(self._projects.workspaces[package], subpath)
        yield from (join(scope.package, target) for target in USUAL_ALIASES.expand(specifier))
        if subpath and not specifier.startswith("@"):
            roots = ("", "public/" if specifier.startswith("/") else "src/")
            yield from (join(scope.package + root, specifier) for root in roots)

    def _in_package(self, folder: str, subpath: str) -> Iterator[str]:
        manifest = self._projects.manifest(folder)
        targets = self._projects.subpaths(folder, "exports").expand(f"./{subpath}".rstrip("/"))
        fallbacks = [subpath] if subpath else [*manifest.get("entries", ()), "index"]
        yield from self._built_or_source(folder, [*targets, *fallbacks])
        yield join(folder, f"src/{subpath or 'index'}")

    def _built_or_source(self, folder: str, targets: list[str]) -> Iterator[str]:
        """A package that is not built names files that do not exist; their sources do."""
        for target in targets:
            yield (path := join(folder, target))
            options = self._projects.options(f"{folder}tsconfig.json")
            path = re.sub(BUILT_SUFFIX, "", path)
            if options.out_dir and path.startswith(options.out_dir):
                yield (options.root_dir or f"{folder}src/") + path[len(options.out_dir) :]
            if built := re.match(BUILD_FOLDERS, path[len(folder) :]):
                rest = path[len(folder) + built.end() :]
                yield from (folder + root + rest for root in ("src/", "", "lib/", "source/"))
