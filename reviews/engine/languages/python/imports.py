"""Finds what a Python file imports, and the modules, templates and routes that its strings name."""

import re
from bisect import bisect_right

from reviews.engine.languages.references import (
    FILE,
    IMPORT,
    LOADER,
    NAMED,
    ROUTE,
    SETTINGS,
    WHOLE,
    Reference,
    Scan,
)

DOTTED = "dotted"  # a kind of reference: a string that may name a module
KEYWORD = r"import(?<![^\s.:;]import)(?=[\s(*\\])"
IMPORTED = r"[ \t]*(\((?:[^()#]++|#.*)*+|(?:[^\n#;\\]++|\\\r?\n)*+)"
BEFORE_IMPORT = r"(?:[^#\"'>]*[:;])?\s*(?:from\s*([\w.]+?)[\s\\]*)?"
TYPE_CHECKING_BLOCK = r"\nif (?:\w+\.)?TYPE_CHECKING:.*(?:\n(?:[ \t#].*|\r?(?=\n)))*"
# One pattern for each quote, because a pattern that starts with fixed text is searched far faster.
NAME_STRINGS = [quote + r"([\w/%{}-]*+(?:[.:][\w/%{}-]++)++)" + quote for quote in "\"'"]
ROUTE_NAME = (
    r"""\((?=\s*+["'])(?:(?<=reverse.)|(?<=reverse_lazy.)|(?<=redirect.)|(?<=url_for.))\s*+.([\w:.-]++)["']"""
)
COMMAND = r"""call_command\(\s*["'](\w+)["']"""
SETTING = r"\n(?:INSTALLED_APPS|MIDDLEWARE|ROOT_URLCONF)\b[^=\n]*="
ROOT_URLCONF = r"""\nROOT_URLCONF\s*=\s*["']([\w.]+)"""
# A module with none of these only passes names on.
OWN_CODE = (
    r"\n(?!from |import |__\w+__\b|\"\"\"|''')(?:(?:def|class|async|if|for|try|with)\b|[\w.\[\]]+\s*[=(:+])"
)
TEMPLATE_SUFFIXES = {
    "List": "list",
    "Detail": "detail",
    "Create": "form",
    "Update": "form",
    "Delete": "confirm_delete",
}
GENERIC_VIEW = rf"\nclass \w+\((?>[^()]*?({'|'.join(TEMPLATE_SUFFIXES)})View\b)[^()]*+\):(.*(?:\n(?!\S).*)*)"
VIEW_MODEL = r"\b(?:model|queryset) ?= ?(?:[a-z_]\w*\.)*([A-Z]\w*)"
LOADING = (
    "__file__",
    "pathlib",
    "path.join(",
    "open(",
    "glob(",
    "_DIR",
    "importlib",
    "pkgutil",
    "__import__",
)
LONGEST_PREFIX = 300
INCLUDED_REQUIREMENTS = r"(?m)^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)"


def scan_python(text: str) -> Scan:
    text = "\n" + text
    marks = [ROUTE + name for name in re.findall(ROUTE_NAME, text)]
    if any(map(text.__contains__, LOADING)):
        marks.append(LOADER)
    strings = {name for pattern in NAME_STRINGS for name in re.findall(pattern, text)}
    if re.search(SETTING, text):
        marks.append(SETTINGS)
        # Every view would otherwise lead to the settings, and so to every test.
        strings.difference_update(re.findall(ROOT_URLCONF, text))
    references = _imports(text)
    for name in sorted(strings):
        if ":" not in name:
            references.append((FILE, name, NAMED))
        if (dotted := name.replace(":", ".")).replace(".", "_").isidentifier():
            references.append((DOTTED, dotted, NAMED))
    if "View" in text:
        references += [(FILE, name, NAMED) for name in _implied_templates(text)]
    if "call_command" in text:
        references += [(FILE, f"management/commands/{name}.py", NAMED) for name in re.findall(COMMAND, text)]
    return references, marks


def scan_requirements(text: str) -> Scan:
    return [(FILE, f"./{name}", NAMED) for name in re.findall(INCLUDED_REQUIREMENTS, text)], []


def _implied_templates(text: str) -> list[str]:
    """Django's generic views name their template after the model."""
    return [
        f"{model[1].lower()}_{TEMPLATE_SUFFIXES[kind]}.html"
        for kind, body in re.findall(GENERIC_VIEW, text)
        if "template_name" not in body and (model := re.search(VIEW_MODEL, body))
    ]


def _imports(text: str) -> list[Reference]:
    """The specifier of `from a import b` is "a:b", since b may be a module or a name in a."""
    blocks = re.finditer(TYPE_CHECKING_BLOCK, text) if "TYPE_CHECKING" in text else ()
    for_types = [edge for block in blocks for edge in block.span()]
    passes_on = "" if re.search(OWN_CODE, text) else "export "
    references = []
    read_names, done = re.compile(IMPORTED).match, 0
    for keyword in re.finditer(KEYWORD, text):
        if (at := keyword.start()) < done:
            continue
        line = text[max(at - LONGEST_PREFIX, 0) : at].replace("\\\n", " ").rpartition("\n")[2]
        statement = re.fullmatch(BEFORE_IMPORT, line)
        if not statement or not (match := read_names(text, keyword.end())):
            continue
        done = match.end()
        is_type = bisect_right(for_types, at) % 2 == 1
        for item in re.sub(r"#.*|[()\\]", " ", match[1]).split(","):
            words = item.split()
            if len(words) != 1 and words[1:2] != ["as"]:
                continue
            if not statement[1]:
                specifier, clause = words[0], f"* as {words[-1].rpartition('.')[2]}"
            elif words[0] == "*":
                specifier, clause = statement[1], passes_on + WHOLE
            else:
                specifier, clause = f"{statement[1]}:{words[0]}", f"{passes_on}{{{' '.join(words)}}}"
            references.append((IMPORT, specifier, "type *" if is_type else clause))
    return references
