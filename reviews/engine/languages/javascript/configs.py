"""Reads what bears on module resolution out of package.json, tsconfig and bundler configs."""

import re
from contextlib import suppress

from reviews.engine.languages.resolver import UNREADABLE, Config
from reviews.engine.limits import MAX_ALIAS_TARGETS

JSON_CONFIG = r"package\.json|[tj]sconfig(?:[.-][\w.-]+)?\.json"
TOOL_CONFIG = (
    r"(?:vite|vitest|jest|webpack|svelte|nuxt|craco|playwright|cypress)"
    r"(?>[\w.-]*?\.config\.)[\w.]+|\.mocharc\.\w+"
)
FOLDER_CALL = (
    r"""[\w.]*(?:resolve|join|fileURLToPath)\((?:[\w.]+(?:\(\))?,|new URL\()?\s*+["']([^"'\n]*)["']"""
)
ALIAS_KEY = (
    r"""["']?(?<![\w@~#$/-])([\w@~#$/-]++)["']?\s*:\s*(?:"""
    + FOLDER_CALL
    + r"""|["']((?:\.?/|src\b)[^"'\n]*)["'])"""
)
ALIAS_ENTRY = r"""find:\s*["']([^"'\n]+)["'],\s*replacement:\s*""" + FOLDER_CALL
JEST_MAPPING = r"""["']\^?([\w@~#$/-]+)(\(\.[*+]\))?\$?["']\s*+:\s*+\[?\s*+["']<rootDir>/([^"'\n]*)["']"""


def read_json_config(text: str) -> Config:
    """Only fields of the right type are kept, so that a new version or script changes nothing here."""
    import json  # a config that is in the cache does not need it

    data = _parse(text)
    if not isinstance(data, dict):
        return {UNREADABLE: True}
    options = _mapping(data.get("compilerOptions"))
    config: Config = {
        "extends": _strings(data.get("extends")),
        "references": _strings([_mapping(entry).get("path") for entry in _list(data.get("references"))]),
        "entries": _strings([data.get(key) for key in ("source", "module", "main", "browser", "types")]),
        "exports": _subpaths(data.get("exports")),
        "imports": _subpaths(data.get("imports"), "#"),
        "paths": {key: _strings(value) for key, value in _mapping(options.get("paths")).items()},
        "rootDirs": _strings(options.get("rootDirs")),
        "aliases": _jest_aliases(json.dumps(data["jest"])) if "jest" in data else {},
    }
    aliases = (targets for field in ("exports", "imports", "paths") for targets in config[field].values())
    for targets in (config["rootDirs"], *aliases):
        if len(targets) > MAX_ALIAS_TARGETS:
            del targets[MAX_ALIAS_TARGETS:]
            config[UNREADABLE] = True
    for source, keys in ((data, ("name",)), (options, ("baseUrl", "outDir", "rootDir"))):
        config |= {key: source[key] or "." for key in keys if isinstance(source.get(key), str)}
    return {key: value for key, value in config.items() if value}


def read_tool_config(text: str) -> Config:
    """Aliases that are written out; the config is never run."""
    aliases = _jest_aliases(text)
    pairs = re.findall(ALIAS_ENTRY, text)
    for block in re.findall(r"alias\s*[:=]\s*\{([^{}]*)", text):
        pairs += [(key, called or plain) for key, called, plain in re.findall(ALIAS_KEY, block)]
    for key, target in pairs:
        aliases |= {key: [target], f"{key.rstrip('/')}/*": [f"{target}/*"]}
    return {"aliases": aliases}


def _jest_aliases(text: str) -> dict[str, list[str]]:
    mappings = re.findall(JEST_MAPPING, text)
    return {key + ("*" if rest else ""): [target.replace("$1", "*")] for key, rest, target in mappings}


def _parse(text: str) -> object:
    """JSON, perhaps with comments and trailing commas. None for anything else."""
    import json

    with suppress(ValueError, RecursionError):
        return json.loads(text)
    import pyjson5

    with suppress(ValueError, RecursionError, pyjson5.Json5Exception):
        # As a list, so that a file of nothing but comments is an empty config.
        (data,) = pyjson5.decode(f"[{text}\n]") or [{}]
        return data
    return None


def _subpaths(value: object, start: str = ".") -> dict[str, list[str]]:
    """Each subpath with the targets of all its conditions."""
    if isinstance(value, dict) and any(key.startswith(start) for key in value):
        return {key: _strings(targets) for key, targets in value.items()}
    return {".": _strings(value)} if value else {}


def _strings(value: object) -> list[str]:
    found = []
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            found.append(item)
        pending += reversed([*_list(item), *_mapping(item).values()])
    # A declaration file says nothing of what runs.
    return sorted(found, key=lambda target: target.endswith((".d.ts", ".d.mts", ".d.cts")))


def _mapping(value: object) -> Config:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []
