"""Cuts a file into its definitions, each with the words that it mentions.

Each language's outliner goes by indentation and does not parse: `affected` may run it on every reached file,
and a parser takes three times as long. What it cannot name stands for the whole file, so a misreading
selects more tests, not fewer.
"""

import re
import zlib
from collections.abc import Callable

# Its names ("" for a bare statement), the class that it is a method of, its words, and a checksum.
Block = tuple[str, str, str, int]
Outliner = Callable[[str], list[Block]]  # a named function, since its results are cached under its name

WORD = r"(?:(?<!\.)\.)?[A-Za-z_$][\w$]*"
IMPORTED = "<"  # all the words of an import
DECORATED = "@"
IN_TYPE = "~"  # before each word of a type, which is gone when the code runs
ANY_FILE = "/*"  # the block builds a file's name from parts; "/name" says that it names that file


def outline_whole(text: str) -> list[Block]:
    return [plain_block("", text)]


def with_decorators(statements: list[str]) -> list[str]:
    joined, decorators = [], []
    for statement in statements:
        decorators.append(statement)
        if not statement.lstrip(" ").startswith("@"):
            joined.append("\n".join(decorators))
            decorators = []
    return joined + decorators


def import_blocks(module: str, listed: str) -> list[Block]:
    """One block for each name. `import *` binds names that we cannot know, so it has none."""
    return [
        (words[-1].strip("*").partition(".")[0], "", IMPORTED, checksum(f"{module} {words[0]}"))
        for words in map(str.split, listed.split(","))
        if words
    ]


def plain_block(names: str, text: str, mark: str = "") -> Block:
    return names, "", mark + f" {mark}".join(set(re.findall(WORD, text))), checksum(text.strip())


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())
