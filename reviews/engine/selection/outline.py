"""Cuts a file into its definitions, each with the words that it mentions.

It goes by indentation and does not parse, as it may run on every reached file. What it cannot name
stands for the whole file, so a misreading selects more tests, not fewer.
"""

import re
import zlib
from functools import lru_cache
from itertools import pairwise

# Its names ("" for a bare statement), the class that it is a method of, its words, and a checksum.
Block = tuple[str, str, str, int]

WORD = r"(?:(?<!\.)\.)?[A-Za-z_$][\w$]*"
IMPORTED = "<"  # all the words of an import
DECORATED = "@"
IN_TYPE = "~"  # before each word of a type, which is gone when the code runs
ANY_FILE = "/*"  # the block builds a file's name from parts; "/name" says that it names that file

PYTHON_START = r"\n(?=[A-Za-z_@])(?!(?:else|elif|except|finally)\b)"
PYTHON_METHOD = r"\n(?=    (?:@|def |async def |[A-Za-z_]))"
PYTHON_NAME = r"(?m)^ {0,4}(?:async +)?(?:def|class) +(\w+)|\A(\w+) *(?::[^=\n]+)?\+?=(?!=)"
PYTHON_IMPORT = r"(?s)(?:from +([\w.]+) +)?import\b(.*)"
PYTHON_TEXT = r'(?s)""".*?"""' + r"|'''.*?'''"
PYTHON_STRING = (
    r"""(?:\b[rbufRBUF]{1,2})?(?:\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)|#.*"""
)
FILE_OR_MODULE = r"[\w/%{}-]*+(?:[.:][\w/%{}-]++)++"
PYTHON_BINDINGS = (
    r"\n {4,}+((?:\w++, )*+\w++) = ",
    r"for (?<!\wfor )([\w, ]{1,80}?) in ",
    r"as (?<!\was )(\w++):",
)
# Not the key of a keyword argument.
PYTHON_CHAIN = r"(?<![\w.])(?=[\w.])(\w*+)(?!=[^=])((?:\.\w+)*+)(\(?)"
PYTHON_PROPERTY = r"@\w*[pP]roperty|@\w+\.setter"
SCRIPT_START = r"\n(?=[A-Za-z_$@])"
SCRIPT_NAME = (
    r"(?:export\s+(default\s+)?)?(?:(?:async|abstract|declare)\s+)*"
    r"(?:(?:const|let|var|function\*?|class|enum|interface|type|namespace)\s+(?:enum\s+)?([\w$]+))?"
)
SCRIPT_TYPE = r"(?:export\s+)?(?:declare\s+(?:global|module)|interface\s+[\w$]|type\s+[\w$]+\s*[=<])"
CODE_AFTER_TYPE = r"\n[(\[;!]|[;}] +(?:export|const|let|var|function|class) "
SCRIPT_IMPORT = r"""(import|export)\s++(?:type\s++)?([\w$\s,{}*]+?)from\s*+["']([^"']+)"""


def outline_python(text: str) -> list[Block]:
    # The lines of a long string must not pass for statements.
    text = re.sub(PYTHON_TEXT, lambda match: match[0].replace("\n", "\r"), text.replace("\r", ""))
    text = re.sub(r"(?m)^[ \t]*#.*\n", "", text)
    blocks: list[Block] = []
    for statement in _with_decorators(re.split(PYTHON_START, text)):
        if imported := re.match(PYTHON_IMPORT, statement):
            blocks += _imports(imported[1] or "", re.sub(r"#.*|[()\\]", " ", imported[2]))
        elif statement.startswith("if TYPE_CHECKING") or not statement.strip() or statement[0] in "\"'":
            continue
        elif re.search(r"(?m)^class ", statement):
            blocks += _class_blocks(statement)
        else:
            is_plain = not statement.startswith(("if ", "try:", "for ", "with ", "while "))
            blocks.append(_python_block(_python_name(statement) if is_plain else "", statement))
    return blocks


def outline_script(text: str) -> list[Block]:
    text = re.sub(r"(?m)^[ \t]*(?://|/?\* |/\*\*$|\*/$).*\n", "", text.replace("\r", ""))
    blocks: list[Block] = []
    backticks = 0  # a long string may look like a type, as GraphQL does
    for statement in _with_decorators(re.split(SCRIPT_START, text)):
        if imported := re.match(SCRIPT_IMPORT, statement):
            outside, _, inside = imported[2].partition("{")
            default = re.sub(r"^\s*([\w$]+)", r"default as \1", outside)
            blocks += _imports(imported[3], f"{default},{inside}".replace("}", "").replace("type ", ""))
        elif re.match(r"export\s*\{", statement):
            blocks.append(_block(" ".join(re.findall(r"[\w$]+", statement)[1:]), statement))
        elif statement.strip() and statement[0] not in "\"'":
            declared = re.match(SCRIPT_NAME, re.sub(r"\A(?:@.*\n)+", "", statement))
            names = ["default" if declared[1] else "", declared[2] or ""] if declared else []
            owner = re.match(r"([A-Z][\w$]*)\.\w+ = ", statement)
            mark = IN_TYPE if backticks % 2 == 0 and _is_type(statement) else ""
            blocks.append(_block(owner[1] if owner else " ".join(filter(None, names)), statement, mark))
        backticks += statement.count("`")
    return blocks


def outline_whole(text: str) -> list[Block]:
    return [_block("", text)]


def _class_blocks(statement: str) -> list[Block]:
    name = _python_name(statement)
    methods, rest = [], ""
    for member in _with_decorators(re.split(PYTHON_METHOD, statement)):
        if re.search(r"(?m)^    (?:async )?def ", member):
            methods.append(_python_block(_python_name(member), member, name))
        else:
            rest += member.rstrip() + "\n"
    return [_python_block(name, rest), *methods]


def _with_decorators(statements: list[str]) -> list[str]:
    joined, decorators = [], []
    for statement in statements:
        decorators.append(statement)
        if not statement.lstrip(" ").startswith("@"):
            joined.append("\n".join(decorators))
            decorators = []
    return joined + decorators


def _is_type(statement: str) -> bool:
    return bool(re.match(SCRIPT_TYPE, statement)) and not re.search(CODE_AFTER_TYPE, statement)


def _python_name(statement: str) -> str:
    found = re.search(PYTHON_NAME, statement)
    return (found[1] or found[2]) if found else ""


def _imports(module: str, listed: str) -> list[Block]:
    """One block for each name. `import *` binds names that we cannot know, so it has none."""
    return [
        (words[-1].strip("*").partition(".")[0], "", IMPORTED, _checksum(f"{module} {words[0]}"))
        for words in map(str.split, listed.split(","))
        if words
    ]


def _block(names: str, text: str, mark: str = "") -> Block:
    return names, "", mark + f" {mark}".join(set(re.findall(WORD, text))), _checksum(text.strip())


@lru_cache(maxsize=1024)  # most definitions of an edited file are the same before and after
def _python_block(name: str, text: str, owner: str = "") -> Block:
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

    code = re.sub(PYTHON_STRING, without_string, text)
    bound = " ".join(names for pattern in PYTHON_BINDINGS for names in re.findall(pattern, code))
    local = set(re.findall(r"\w+", bound))
    has_globals = "global " in code
    if signature := re.search(r"def \w+(\([^)]*)", code):
        local.update(re.findall(r"[(,*]\s*(\w+)", signature[1]))
    for first, rest, call in set(re.findall(PYTHON_CHAIN, code)):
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
    if owner and not re.search(PYTHON_PROPERTY, text):
        name += "("
    return name, owner, " ".join(words), _checksum(text.strip())


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
