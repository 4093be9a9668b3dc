"""Splits shell text into simple commands, and expands their words. Nothing is run."""

import base64
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from reviews.runner.project.files import CHECKOUT

UNKNOWN = "\ufffd"  # stands for a value that only a run in CI has
EACH = "${each}"  # stands for the variable of a `for` loop
MAX_WORD_LENGTH = 4000
MAX_WORDS = 300
# shlex drops the quotes, which decide whether a glob or a variable is expanded, and splits inside $(...).
SUBSTITUTION = r"\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`"
TOKEN = re.compile(
    r"(?P<space>[ \t\r]++|\\\n|#[^\n]*+)|(?P<redirect>(?:\d?>>?|&>>?|<<?[<-]?)(?:&[\d-])?)"
    r"|(?P<operator>&&|\|\||[;&|()\n])"
    rf"""|(?P<word>(?:'[^']*+'|"(?:\\.|{SUBSTITUTION}|[^"\\])*+"|{SUBSTITUTION}|\$\{{[^{{}}\n]*+\}}"""
    r"""|\\.|[^\s;&|()<>'"`\\])++)""",
    re.DOTALL,
)
VARIABLE = rf"{SUBSTITUTION}|\$(?:[A-Za-z_]\w*|[@*\d?]|\{{[^{{}}]*+\}})"
PART = re.compile(rf"""'[^']*+'|"(?:\\.|{SUBSTITUTION}|[^"\\])*+"|\\.|{VARIABLE}""", re.DOTALL)
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class Word(str):
    """A word's value, which remembers how it was written."""

    raw: str

    @classmethod
    def written(cls, value: str, raw: str) -> Self:
        word = cls(value)
        word.raw = raw
        return word


class Command(NamedTuple):
    words: list[str]  # as written
    redirects: list[tuple[str, str]]
    before: str  # the operators on each side
    after: str


def split_commands(script: str) -> Iterator[Command]:
    """Stops at a quote that is never closed."""
    words: list[str] = []
    redirects: list[tuple[str, str]] = []
    script, position, before, redirect, closing = script + "\n", 0, "\n", "", ""
    while token := TOKEN.match(script, position):
        position, kind = token.end(), token.lastgroup
        if kind == "redirect":
            redirect = "" if "&" in token[0][1:] else token[0]
        elif kind == "word" and redirect:
            redirects.append((redirect, token[0]))
            closing = token[0].strip("'\"\\") if redirect in ("<<", "<<-") else closing
            redirect = ""
        elif kind == "word":
            words.append(token[0])
        elif kind == "operator" and (words or token[0] != "\n" or before not in ("&&", "||", "|")):
            yield Command(words[:MAX_WORDS], redirects, before, token[0])
            words, redirects, before = [], [], token[0]
            if closing and token[0] == "\n":  # a here-document
                end = re.compile(rf"(?m)^\t*{re.escape(closing)}$").search(script, position)
                position, closing = end.end() if end else len(script), ""


def expand(raw: str, known: Mapping[str, str], arguments: Sequence[str] = ()) -> list[str]:
    """No word, one, or several. A variable that is not set is empty, as in the shell."""
    if re.fullmatch(r'"?\$(?:[@*]|\{[@*]\})"?', raw):
        return [*arguments]

    def value_of(written: str) -> str:
        if written[0] == "\\":
            return written[1:].strip("\n")
        if written in ("$(pwd)", "`pwd`"):
            return known.get("PWD", UNKNOWN)
        if not (found := re.fullmatch(r"\$\{?(\w+|[@*])(?::?[-=](.*))?\}?", written.removesuffix("}"))):
            return _in_place_of_random(written) or UNKNOWN
        name = found[1]
        given = dict(zip("123456789", arguments, strict=False)) | dict.fromkeys("@*", " ".join(arguments))
        default = (found[2] or "").strip("'\"")
        return (known.get(name) or given.get(name) or default)[:MAX_WORD_LENGTH]

    def part(match: re.Match[str]) -> str:
        if match[0][0] == '"':
            return re.sub(rf'\\["$`\\\n]|{VARIABLE}', lambda inner: value_of(inner[0]), match[0][1:-1])
        return match[0][1:-1] if match[0][0] == "'" else value_of(match[0])

    value = PART.sub(part, raw) if len(raw) <= MAX_WORD_LENGTH else UNKNOWN
    if len(value) > MAX_WORD_LENGTH:
        return [UNKNOWN]
    if not re.search(r"[$`]", raw):
        return [Word.written(value, raw)]
    return value.split() if raw[0] == "$" else [value]


def _in_place_of_random(substitution: str) -> str:
    """Where CI draws a key for each run, any key of that form will do."""
    if drawn := re.search(r"openssl rand -(hex|base64) (\d{1,3}) ?[)`]", substitution):
        key = b"\xaa" * int(drawn[2])
        return key.hex() if drawn[1] == "hex" else base64.b64encode(key).decode()
    return (
        "a" * 64 if re.search(r"/dev/u?random|randomBytes|secrets\.token_|get_random_", substitution) else ""
    )


def split_words(line: str) -> list[str]:
    return [word for command in split_commands(line) for raw in command.words for word in expand(raw, {})]


def quote(word: str) -> str:
    if isinstance(word, Word):
        return word.raw
    # Our own variables are left for the shell to expand.
    parts = re.split(rf"({re.escape(CHECKOUT)}|\$\{{(?:\w+_PORT|PGPORT|\w+_URL|each)\}})", word)
    return "".join(f'"{p}"' if n % 2 else shlex.quote(p) for n, p in enumerate(parts) if p) or "''"


def render(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def split_options(words: Sequence[str], valued: str) -> tuple[list[tuple[str, str]], list[str]]:
    """The options before the first plain word, and the rest. `valued` matches those that take a value."""
    options, rest = [], [*words]
    while rest and rest[0].startswith("-"):
        name, has_value, value = rest.pop(0).partition("=")
        if name == "--":
            break
        takes_next = not has_value and rest and re.fullmatch(valued, name)
        options.append((name, rest.pop(0) if takes_next else value))
    return options, rest


def all_options(words: Sequence[str], valued: str) -> tuple[list[tuple[str, str]], list[str], list[str]]:
    """The options wherever they stand, the plain words, and what follows `--`."""
    end = words.index("--") if "--" in words else len(words)
    options, plain, rest = [], [], [*words[:end]]
    while rest:
        more, rest = split_options(rest, valued)
        options += more
        plain += rest[:1]
        rest = rest[1:]
    return options, plain, [*words[end + 1 :]]


def values_of(options: Iterable[tuple[str, str]], *names: str) -> list[str]:
    return [value for name, value in options if name in names]
