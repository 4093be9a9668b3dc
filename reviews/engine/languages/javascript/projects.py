"""Which aliases and packages a folder of scripts can see."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from reviews.engine.languages.resolver import Config
from reviews.engine.paths import as_folder, folder_of, join, name_of

MAX_EXTENDED_CONFIGS = 50
MOST_STARS = 4  # in one target
CONFIG_DIR = "${configDir}"


class Aliases(dict[str, list[str]]):
    """Patterns with at most one "*", each with its targets."""

    def expand(self, specifier: str) -> list[str]:
        """The targets of the exact pattern, or else of the one with the longest fixed start."""
        if specifier in self:
            return self[specifier]
        for length, starts in self._starred:
            for end, targets in starts.get(specifier[:length], ()):
                if specifier.endswith(end, length):
                    middle = specifier[length : len(specifier) - len(end)]
                    return [target.replace("*", middle, MOST_STARS) for target in targets]
        return []

    @cached_property
    def _starred(self) -> list[tuple[int, dict[str, list[tuple[str, list[str]]]]]]:
        """By the length of their fixed start, since a monorepo has thousands."""
        starred: dict[int, dict[str, list[tuple[str, list[str]]]]] = {}
        for pattern, targets in self.items():
            start, star, end = pattern.partition("*")
            if star:
                starred.setdefault(len(start), {}).setdefault(start, []).append((end, targets))
        return sorted(starred.items(), reverse=True)


class CompilerOptions(NamedTuple):
    """A tsconfig with all that it extends."""

    paths: Aliases  # to paths from the repository's top
    base_url: str | None
    root_dirs: list[str]
    out_dir: str
    root_dir: str


class FolderScope(NamedTuple):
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
        self._scopes: dict[str, FolderScope] = {}
        self._options: dict[str, CompilerOptions] = {}
        self._paths: dict[tuple[str, str], Aliases] = {}
        self._subpaths: dict[tuple[str, str], Aliases] = {}

    @cached_property
    def workspaces(self) -> dict[str, str]:
        """Package name to folder. Of two with one name, the one nearer the top wins."""
        deepest_first = sorted(self._configs, key=lambda folder: -folder.count("/"))
        return {name: folder for folder in deepest_first if (name := self.manifest(folder).get("name"))}

    @cached_property
    def extending(self) -> dict[str, list[str]]:
        """For each config that is extended, the tsconfig files that do so, however far removed."""
        extending: dict[str, list[str]] = {}
        for folder, configs in self._configs.items():
            for path in (folder + name for name, config in configs.items() if "extends" in config):
                for extended in self.lineage(path)[1:]:
                    extending.setdefault(extended, []).append(path)
        return extending

    def manifest(self, folder: str) -> Config:
        return self._configs.get(folder, {}).get("package.json", {})

    def subpaths(self, folder: str, field: str) -> Aliases:
        """A package's "exports" or "imports"."""
        if (folder, field) not in self._subpaths:
            self._subpaths[folder, field] = Aliases(self.manifest(folder).get(field, {}))
        return self._subpaths[folder, field]

    def scope(self, folder: str) -> FolderScope:
        unknown = []
        while folder not in self._scopes:
            unknown.append(folder)
            if not folder:
                break
            folder = folder_of(folder[:-1])
        scope = self._scopes.get(folder) or FolderScope("", "", [], [], [])
        for inner in reversed(unknown):
            scope = self._scopes[inner] = self._scope_in(inner, scope) if inner in self._configs else scope
        return scope

    def _scope_in(self, folder: str, outer: FolderScope) -> FolderScope:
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
        return FolderScope(folder, package, aliases + by_tools + inherited, base_urls, projects[0].root_dirs)

    def options(self, path: str) -> CompilerOptions:
        if path not in self._options:
            self._options[path] = self._read_options(path)
        return self._options[path]

    def _read_options(self, path: str) -> CompilerOptions:
        """A value is relative to the config that states it; `paths` is relative to `baseUrl`, if any."""
        stated = self._stating_configs(path)

        def place(value: str, folder: str) -> str:
            if value.startswith(CONFIG_DIR):
                return join(folder_of(path), value.removeprefix(CONFIG_DIR))
            return join(folder, value)

        folders = {
            key: as_folder(place(self._read(source)[key], folder_of(source)))
            for key, source in stated.items()
            if key in ("baseUrl", "outDir", "rootDir")
        }
        source = stated.get("paths", path)
        key = (source, folders.get("baseUrl", folder_of(source)))
        paths = self._paths.get(key)
        if paths is None:
            written = self._read(source).get("paths", {})
            paths = Aliases(
                {name: [place(to, key[1]) for to in targets] for name, targets in written.items()}
            )
            # Each project of a monorepo extends one config that has an alias for every project.
            if not any(to.startswith(CONFIG_DIR) for targets in written.values() for to in targets):
                self._paths[key] = paths
        source = stated.get("rootDirs", path)
        roots = [as_folder(place(root, folder_of(source))) for root in self._read(source).get("rootDirs", ())]
        return CompilerOptions(
            paths, folders.get("baseUrl"), roots, folders.get("outDir", ""), folders.get("rootDir", "")
        )

    def _stating_configs(self, path: str) -> dict[str, str]:
        """For each field, the config that has the last word on it."""
        return {key: source for source in reversed(self.lineage(path)) for key in self._read(source)}

    def lineage(self, path: str) -> list[str]:
        """A tsconfig and all that it extends, the most binding first."""
        pending = [path]
        seen: list[str] = []
        while pending and len(seen) < MAX_EXTENDED_CONFIGS:
            if (current := pending.pop()) not in seen:
                seen.append(current)
                extends = self._read(current).get("extends", ())
                pending += [self._extended(folder_of(current), name) for name in extends]
        return seen

    def _extended(self, folder: str, name: str) -> str:
        if not name.startswith("."):
            package, subpath = split_package(name)
            if package not in self.workspaces:
                return ""
            folder = self.workspaces[package]
            exported = self.subpaths(folder, "exports").expand(f"./{subpath}".rstrip("/"))
            name = exported[0] if exported else subpath or "tsconfig.json"
        return join(folder, name).removesuffix(".json") + ".json"


def split_package(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _anchored(aliases: dict[str, list[str]], folder: str) -> Aliases:
    return Aliases({pattern: [join(folder, to) for to in targets] for pattern, targets in aliases.items()})
