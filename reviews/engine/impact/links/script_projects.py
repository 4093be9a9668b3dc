"""Which aliases and packages a folder of scripts can see."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from reviews.engine.impact.links.script_configs import Config
from reviews.engine.impact.links.tree import as_folder, folder_of, join, name_of

Aliases = dict[str, list[str]]  # a pattern with at most one "*", and paths from the repository's top
MAX_EXTENDED_CONFIGS = 50


class Options(NamedTuple):
    """A tsconfig with all that it extends."""

    paths: Aliases
    base_url: str | None
    root_dirs: list[str]
    out_dir: str
    root_dir: str


class Scope(NamedTuple):
    folder: str
    package: str  # the folder of the nearest package.json
    aliases: list[Aliases]
    base_urls: list[str]
    root_dirs: list[str]


class Projects:
    def __init__(self, configs: dict[str, Config], read: Callable[[str], Config]) -> None:
        self._read = read
        self._configs: dict[str, dict[str, Config]] = {}
        for path in sorted(configs):
            self._configs.setdefault(folder_of(path), {})[name_of(path)] = configs[path]
        self._scopes: dict[str, Scope] = {}

    @cached_property
    def workspaces(self) -> dict[str, str]:
        """Package name to folder. Of two with one name, the one nearer the top wins."""
        deepest_first = sorted(self._configs, key=lambda folder: -folder.count("/"))
        return {name: folder for folder in deepest_first if (name := self.manifest(folder).get("name"))}

    def manifest(self, folder: str) -> Config:
        return self._configs.get(folder, {}).get("package.json", {})

    def scope(self, folder: str) -> Scope:
        unknown = []
        while folder not in self._scopes:
            unknown.append(folder)
            if not folder:
                break
            folder = folder_of(folder[:-1])
        scope = self._scopes.get(folder) or Scope("", "", [], [], [])
        for inner in reversed(unknown):
            scope = self._scopes[inner] = self._scope_in(inner, scope) if inner in self._configs else scope
        return scope

    def _scope_in(self, folder: str, outer: Scope) -> Scope:
        configs = self._configs[folder]
        package = folder if "package.json" in configs else outer.package
        by_tools = [_anchored(c["aliases"], folder) for c in configs.values() if c.get("aliases")]
        names = sorted((name for name in configs if name[1:].startswith("sconfig")), key=len)
        if not names:
            return outer._replace(folder=folder, package=package, aliases=by_tools + outer.aliases)
        paths = [folder + name for name in names]
        for reference in configs[names[0]].get("references", ()):
            if reference.endswith(".json"):
                paths.append(join(folder, reference))
        projects = [self.options(path) for path in dict.fromkeys(paths)]
        aliases = [options.paths for options in projects if options.paths]
        base_urls = [options.base_url for options in projects if options.base_url is not None]
        # A folder's own tsconfig may serve one tool, while the package's aliases still hold for the bundler.
        inherited = outer.aliases if package != folder else []
        return Scope(folder, package, aliases + by_tools + inherited, base_urls, projects[0].root_dirs)

    def options(self, path: str) -> Options:
        """A value is relative to the config that states it; `paths` is relative to `baseUrl`, if any."""
        stated: dict[str, tuple[Config, str]] = {}
        pending = [path]
        seen: set[str] = set()
        while pending and len(seen) < MAX_EXTENDED_CONFIGS:
            if (current := pending.pop()) not in seen:
                seen.add(current)
                config = self._read(current)
                stated = dict.fromkeys(config, (config, folder_of(current))) | stated
                pending += [self._extended(folder_of(current), name) for name in config.get("extends", ())]

        def place(value: str, folder: str) -> str:
            if value.startswith("${configDir}"):
                return join(folder_of(path), value.removeprefix("${configDir}"))
            return join(folder, value)

        folders = {
            key: as_folder(place(config[key], folder))
            for key, (config, folder) in stated.items()
            if key in ("baseUrl", "outDir", "rootDir")
        }
        config, folder = stated.get("paths", ({}, ""))
        paths = {
            pattern: [place(target, folders.get("baseUrl", folder)) for target in targets]
            for pattern, targets in config.get("paths", {}).items()
        }
        config, folder = stated.get("rootDirs", ({}, ""))
        roots = [as_folder(place(root, folder)) for root in config.get("rootDirs", ())]
        return Options(
            paths, folders.get("baseUrl"), roots, folders.get("outDir", ""), folders.get("rootDir", "")
        )

    def _extended(self, folder: str, name: str) -> str:
        if not name.startswith("."):
            package, subpath = split_package(name)
            if package not in self.workspaces:
                return ""
            folder = self.workspaces[package]
            exported = expand(self.manifest(folder).get("exports", {}), f"./{subpath}".rstrip("/"))
            name = exported[0] if exported else subpath or "tsconfig.json"
        return join(folder, name).removesuffix(".json") + ".json"


def split_package(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def expand(aliases: Aliases, specifier: str) -> list[str]:
    """The targets of the exact pattern, or else of the one with the longest fixed start."""
    if specifier in aliases:
        return aliases[specifier]
    longest, targets = -1, []
    for pattern, candidates in aliases.items():
        start, star, end = pattern.partition("*")
        if star and len(start) > longest and specifier.startswith(start) and specifier.endswith(end):
            middle = specifier[len(start) : len(specifier) - len(end)]
            longest, targets = len(start), [target.replace("*", middle) for target in candidates]
    return targets


def _anchored(aliases: Aliases, folder: str) -> Aliases:
    return {pattern: [join(folder, target) for target in targets] for pattern, targets in aliases.items()}
