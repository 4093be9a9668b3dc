"""A simple condition in words that a tester can arrange."""

import re

from reviews.engine.checklist.phrases import in_words, quoted
from reviews.engine.checklist.places.addresses import singular

VALUE = (
    r"""(?:len\([\w.?]+\)|-?[\w.?$]+(?:\[["']\w+["']\]|\.(?:get|count|exists|strip"""
    r"""|trim)\((?:["']\w+["'])?\))?|"[^"]*"|'[^']*')"""
)
COMPARISON = re.compile(rf"({VALUE}) ?([<>]=?|[!=]==?| is not | is ) ?({VALUE})")
RELATIONS = {">": "is more than", "<": "is less than", ">=": "is at least", "<=": "is at most"}
NOTHING = ("None", "null", "undefined", '""', "''")
# They hold a value and are no part of its name.
HOLDERS = re.compile(
    r"self|this|req|request|body|data|input|ctx|props|params|query|form|post|get|cleaned|obj|instance|args"
    r"|value|strip|trim|len|length|id"
)
MAX_CHARS = 160


def condition_in_words(code: str) -> str:
    """Such as "the quantity is more than the product stock". Empty for a harder one."""
    code = " ".join(code.split())
    parts = re.split(r" (and|or|&&|\|\|) ", code)
    if len(code) > MAX_CHARS or len(parts) > 3:
        return ""
    said = [_clause(part) for part in parts[::2]]
    return (" or " if parts[1:2] in (["or"], ["||"]) else " and ").join(said) if all(said) else ""


def subject_of(code: str) -> str:
    """What a harder condition is about."""
    names = re.findall(r"[A-Za-z_][\w.?]+", re.sub(r"""["'].*?["']|\|\w+|\b(?:not|and|or)\b""", "", code))
    return next(filter(None, map(_name, names)), "").removeprefix("is ")


def _clause(code: str) -> str:
    if found := COMPARISON.fullmatch(code):
        return _comparison(found[1], found[2].strip(), found[3])
    found = re.fullmatch(rf"(not |!)?\(?({VALUE})\)?", code)
    if not found or not (name := _name(found[2])):
        return ""
    no = " not" if found[1] else ""
    if state := re.fullmatch(r"(.+?) (is|has|can) (.+)", name):
        return f"the {state[1]} {state[2]}{' no' if no and state[2] == 'has' else no} {state[3]}"
    owner, _, last = name.rpartition(" ")
    if re.fullmatch(r"\w+ed|paid|sent|active|public|private|empty|valid", last):
        return f"the {owner} is{no} {last}" if owner and owner not in ("is", "has") else ""
    if re.match("(?:is|has|can|show|hide|enable|use) ", name) or re.search(r"\b(?:show|enable)\b", name):
        return ""
    name = name.removesuffix(" exists")
    return f"there is no {name}" if no else f"there are {name}" if name != singular(name) else ""


def _comparison(left: str, sign: str, right: str) -> str:
    name = _name(left)
    if not name:
        return ""
    if sign in RELATIONS and re.fullmatch(r"\w+ed", name):
        name += " amount"
    is_length = left.startswith("len(") or left.endswith(".length")
    relation = RELATIONS.get(sign) or ("is not" if sign.startswith(("!", "is not")) else "is")
    if right in NOTHING:
        other = "empty"
    elif right[0] in "\"'":
        other = quoted(right[1:-1])
    elif re.fullmatch(r"-?[\d._]+", right):
        other = right
    elif not (other := _name(right)):
        return ""
    else:
        last = right.rpartition(".")[2]
        other = quoted(in_words(last)) if last.isupper() and sign not in RELATIONS else f"the {other}"
    return f"the {'length of the ' * is_length}{name} {relation} {other}"


def _name(code: str) -> str:
    """Empty for a name such as `v`, which tells a tester nothing."""
    parts = [
        " ".join(w for w in in_words(part).split() if not HOLDERS.fullmatch(w))
        for part in re.findall(r"\w+", code)
    ]
    words = " ".join([part for part in parts if len(part) > 2][-2:]).split()
    return " ".join(dict.fromkeys(words))
