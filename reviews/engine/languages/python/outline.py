"""The outline of a Python module: see languages/outline.py."""

import re
from functools import lru_cache
from itertools import pairwise

from reviews.engine.languages.outline import (
    ANY_FILE,
    DECORATED,
    Block,
    checksum,
    import_blocks,
    with_decorators,
)

START = r"\n(?=[A-Za-z_@])(?!(?:else|elif|except|finally)\b)"
METHOD = r"\n(?=    (?:@|def |async def |[A-Za-z_]))"
NAME = r"(?m)^ {0,4}(?:async +)?(?:def|class) +(\w+)|\A(\w+) *(?::[^=\n]+)?\+?=(?!=)"
IMPORT = r"(?s)(?:from +([\w.]+) +)?import\b(.*)"
TEXT = r'(?s)""".*?"""' + r"|'''.*?'''"
STRING = (
    r"""(?:\b[rbufRBUF]{1,2})?(?:\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)|#.*"""
)
FILE_OR_MODULE = r"[\w/%{}-]*+(?:[.:][\w/%{}-]++)++"
BINDINGS = (
    r"\n {4,}+((?:\w++, )*+\w++) = ",
    r"for (?<!\wfor )([\w, ]{1,80}?) in ",
    r"as (?<!\was )(\w++):",
)
# Not the key of a keyword argument.
CHAIN = r"(?<![\w.])(?=[\w.])(\w*+)(?!=[^=])((?:\.\w+)*+)(\(?)"
PROPERTY = r"@\w*[pP]roperty|@\w+\.setter"


def outline_python(text: str) -> list[Block]:
    # The lines of a long string must not pass for statements.
    text = re.sub(TEXT, lambda match: match[0].replace("\n", "\r"), text.replace("\r", ""))
    text = re.sub(r"(?m)^[ \t]*#.*\n", "", text)
    blocks: list[Block] = []
    for statement in with_decorators(re.split(START, text)):
        if imported := re.match(IMPORT, statement):
            blocks += import_blocks(imported[1] or "", re.sub(r"#.*|[()\\]", " ", imported[2]))
        elif statement.startswith("if TYPE_CHECKING") or not statement.strip() or statement[0] in "\"'":
            continue
        elif re.search(r"(?m)^class ", statement):
            blocks += _class_blocks(statement)
        else:
            is_plain = not statement.startswith(("if ", "try:", "for ", "with ", "while "))
            blocks.append(_block(_name(statement) if is_plain else "", statement))
    return blocks


def _class_blocks(statement: str) -> list[Block]:
    name = _name(statement)
    methods, rest = [], ""
    for member in with_decorators(re.split(METHOD, statement)):
        if re.search(r"(?m)^    (?:async )?def ", member):
            methods.append(_block(_name(member), member, name))
        else:
            rest += member.rstrip() + "\n"
    return [_block(name, rest), *methods]


def _name(statement: str) -> str:
    found = re.search(NAME, statement)
    return (found[1] or found[2]) if found else ""


@lru_cache(maxsize=1024)  # most definitions of an edited file are the same before and after
def _block(name: str, text: str, owner: str = "") -> Block:
    """Its words are the names that it reads, ".attribute", ".method(", "module.name" and "/file.html"."""
    words = {DECORATED} if text.lstrip().startswith("@") else set()

    def without_string(match: re.Match[str]) -> str:
        string = match[0].lstrip("rbuRBU").strip("\"'")
        if re.fullmatch(FILE_OR_MODULE, string.lstrip("f").lstrip("\"'")):
            is_built = "%" in string or "{" in string or string[0] == "-"
            words.add(ANY_FILE if is_built else "/" + string.rpartition("/")[2].rpartition('"')[2])
            return f" {string.replace(':', '.')} "
        if string.isidentifier():
            # A field, a getattr() or a forward reference.
            return f" {string} " if string[0].isupper() else f" self.{string}( " if "_" in string else " "
        return (
            " ".join(re.findall(r"\{([^{}]*)", string)) if match[0][0] in "fF" or string[:1] == "f" else " "
        )

    code = re.sub(STRING, without_string, text)
    bound = " ".join(names for pattern in BINDINGS for names in re.findall(pattern, code))
    local = set(re.findall(r"\w+", bound))
    has_globals = "global " in code
    if signature := re.search(r"def \w+(\([^)]*)", code):
        local.update(re.findall(r"[(,*]\s*(\w+)", signature[1]))
    for first, rest, call in set(re.findall(CHAIN, code)):
        if first not in local or (call and not rest) or has_globals:
            words.add(first)
        if not rest:
            continue
        parts = [first, *rest.split(".")[1:]]
        words.update(f".{part}" for part in parts[1:])
        words.update(f"{left}.{right}" for left, right in pairwise(parts) if left not in local)
        if call or (first == "self" and len(parts) == 2):
            words.add(f".{parts[-1]}(")
    words.discard("")
    if owner and not re.search(PROPERTY, text):
        name += "("
    return name, owner, " ".join(words), checksum(text.strip())
