"""Finds the imports of JavaScript, TypeScript, components, style sheets and the configs of test runners.

This runs on every file of a repository, so it does not parse. Each pattern starts with fixed text, which
the regex engine finds quickly, and only a match is checked for standing in a comment or a string.
"""

import re

from reviews.engine.languages.references import (
    IMPORT,
    LOADER,
    MESSAGE,
    MOCKED,
    NAMED,
    WHOLE,
    Reference,
    Scan,
)

GLOB, STYLE = "glob", "style"  # kinds of reference
BLOCK_COMMENT = r"(?s)/\*(?<![^\s(]/\*).*?(?:\*/|\Z)"
QUOTED = r"""["'`]([^"'`\n]{1,500})["'`]"""
STATEMENT = (
    r"port(?:(?<=\bimport)|(?<=\bexport))(?![\w$])\s*+(?:"
    r"((?:type\s+|typeof\s+)?(?:[\w$]+\s*+,?\s*+)?"
    r"(?:\{(?:[^{}/]++|//(?:(?!port \{).){0,200}|/){0,5000}+\}|\*(?:\s*+as\s+[\w$]+)?)?)\s*+from\s*+" + QUOTED
    + r"|(\(\s*)?" + QUOTED + ")"
)  # fmt: skip
# Text that must be in a file, and then each pattern with the kind and clause of what it finds.
Patterns = dict[str, list[tuple[str, str, str]]]
CALLS: Patterns = {
    "require": [
        (r"require(?<![\w$.]require)(?:\.resolve)?\s*+\(\s*+" + QUOTED + r"\s*+[,)]", IMPORT, WHOLE),
        (r"require\.context\(\s*+" + QUOTED, GLOB, WHOLE),
    ],
    "Actual": [(r"Actual(?:<[^\n]{0,300}?>)?\(\s*+" + QUOTED, IMPORT, WHOLE)],
    "ock(": [(r"ock\((?:(?<=\.mock\()|(?<=\.doMock\())\s*+" + QUOTED, IMPORT, MOCKED)],
    "import.meta.": [
        (r"""new URL\(\s*+["'](\.[^"'\n]{1,500}\.\w+)["'],\s*+import\.meta\.url""", IMPORT, WHOLE),
        (r"import\.meta\.glob\w*+(?:<[^\n]{0,300}?>)?\(\s*+\[?\s*+" + QUOTED, GLOB, WHOLE),
    ],
}
TAGS: Patterns = {
    "<style": [
        (r"""(?:@use|@import|<style[^<>]{0,200}src=)\s*+["'](\.[^"'\n]{1,500}\.\w+)["']""", IMPORT, WHOLE)
    ],
    "<script": [(r"""<script[^<>]{0,200}src=["'](\.[^"'\n]{1,500})["']""", IMPORT, WHOLE)],
}
MESSAGE_KEY = r"""\((?<=\bt\()\s*["'`]([\w.:-]+)"""
MESSAGE_ATTRIBUTE = r"""i18nKey=\{?["'`]([\w.:-]+)"""
CLOSED_STRING = r""""(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'|`[^`]*`"""
LOADING = ("dirname", "import.meta.url", "readFile", "readdir", "process.cwd")
LONGEST_CHECKED_LINE = 300
STYLE_IMPORT = (
    r"""(?:@(?:import|use|forward|config|plugin)\s+(?:url\()?|\bfrom\s+|url\()["']?([\w@~./-]+)[?#"');]"""
)
RUNNER_FILES = (
    r"""(?:setupFiles(?:AfterEnv)?|global(?:Setup|Teardown)|supportFile|snapshotSerializers|testEnvironment|presets?)"""
    r"""["']?\s*:\s*(\[[^\]]{0,2000}|.*)"""
)


def scan_component(text: str) -> Scan:
    """A Vue, Svelte or Astro file."""
    return scan_script(text, CALLS | TAGS)


def scan_script(text: str, patterns: Patterns = CALLS) -> Scan:
    if "*" in text:
        text = re.sub(BLOCK_COMMENT, _without_comment, text)
    references: list[Reference] = []
    for match in re.finditer(STATEMENT, text):
        start = match.start() - 2
        if start and text[start - 1] != "\n" and not _is_code(text, start):
            continue
        clause, source, call, bare = match.groups()
        is_export = text[start] == "e"
        if source:
            if "//" in clause:
                clause = re.sub("//.*", "", clause)
            references.append((IMPORT, source, f"export {clause}" if is_export else clause))
        elif not is_export:
            references.append(_loaded(bare, call, text[match.end() : match.end() + 3]))
    for hint, hinted in patterns.items():
        for pattern, kind, clause in hinted if hint in text else ():
            found = (match for match in re.finditer(pattern, text) if _is_code(text, match.start()))
            references += [(GLOB if "${" in match[1] else kind, match[1], clause) for match in found]
    keys = re.findall(MESSAGE_KEY, text)
    if "i18nKey" in text:
        keys += re.findall(MESSAGE_ATTRIBUTE, text)
    marks = [MESSAGE + key for key in keys]
    if any(map(text.__contains__, LOADING)):
        marks.append(LOADER)
    return references, marks


def scan_style(text: str) -> Scan:
    return [(STYLE, name, WHOLE) for name in re.findall(STYLE_IMPORT, text)], []


def scan_runner_config(text: str) -> Scan:
    references, marks = scan_script(text)
    for value in re.findall(RUNNER_FILES, text):
        for name in re.findall(r"""["'`]([^"'`\s]++)["'`]""", value):
            if "." in name or "/" in name:
                references.append((IMPORT, "./" + name.removeprefix("<rootDir>/"), NAMED))
            if not name.startswith((".", "<")):  # it may be another package of the workspace
                references += [(IMPORT, name, NAMED), (IMPORT, f"{name}/jest-preset", NAMED)]
    return references, marks


def _loaded(specifier: str, call: str | None, after: str) -> Reference:
    """`import "x"` or `import("x")`. A computed name stands for every file that it could be."""
    if call and "+" in after:
        return GLOB, specifier + "*", WHOLE
    return GLOB if "${" in specifier else IMPORT, specifier, WHOLE


def _without_comment(match: re.Match[str]) -> str:
    """A "/*" that follows other text and is not closed on its line may be text, so what follows stays."""
    if "\n" not in match[0]:
        return " "
    before = match.string[max(match.start() - LONGEST_CHECKED_LINE, 0) : match.start()]
    return match[0] if before.rpartition("\n")[2].strip() else " "


def _is_code(text: str, position: int) -> bool:
    """False inside a line comment, or a string that starts on this line. In doubt, true."""
    before = text[max(position - LONGEST_CHECKED_LINE, 0) : position].rpartition("\n")[2]
    if len(before) == LONGEST_CHECKED_LINE or "${" in before:
        return True
    return not re.search(r"""(?<![:\\])//|"|(?<!\w)'|`""", re.sub(CLOSED_STRING, "", before))
