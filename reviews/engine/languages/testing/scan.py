"""Reads tests line by line, in a language that has no query or a file that is too large to parse."""

import re

from reviews.engine.languages.testing.records import Statement, StatementKind, TestCode
from reviews.engine.limits import MAX_LINE_CHARS

TITLE = re.compile(
    r"""\s*(?:[xf]?(?:it|test|describe|context)(?:\.\w+)*\(\s*["'`](.*?)["'`]"""
    r"|(?:async def|def|func|void) ([tT]est\w*)|class (\w*Test\w*)|(?:async )?def )"
)
SWITCHES_OFF = re.compile(
    r"\b(?:it|test|describe|context|suite)(?:\.\w+)*\.(?:skip|only|fixme|skipIf|runIf|todo|failing|fails?)\b"
    r"|\bthis\.skip\(|\b(?:it|test|describe)\(.*, \{ ?(?:skip|todo): (?:true|[\"'])"
    r"|(?<![\w.])(?:xit|xtest|xdescribe|fit|fdescribe)\(\s*(?:[\"'`]|$)|@(?:Disabled|Ignore)\b|\bt\.Skip\w*\("
    r"|\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail|importorskip)\(|@(?:unittest\.)?(?:skip|expectedFailure)"
    r"|\.skipTest\(|\braise (?:unittest\.)?SkipTest"
)
FOCUS = re.compile(r"\.only\b|\b(?:fit|fdescribe)\(")
ASSERTION = re.compile(r"\bexpect(?:\.\w+)?\(|(?<![\w])assert(?:\w*[(.]|\s)|\.should\b|\bpytest\.raises\(")
CONDITIONAL = re.compile(r"skip(?:If|if|Unless)|\.(?:skip|fixme)\(\s*(?![\"'`)]|true\b|$)|\bif\b")
BRANCH = re.compile(r"\s*(?:\} )?(?:if|else|except|catch)\b")


def scan_test_code(plain: list[str], code: list[str]) -> TestCode:
    """From a file's lines without comments, and without the text of strings too. It lists no `tests`."""
    found = TestCode([], [], [], set())
    owner, annotations_from = "", 0
    for number, text in enumerate(line[:MAX_LINE_CHARS] for line in plain):
        if title := TITLE.match(text):
            owner = "".join(title.groups(""))
            if annotations_from:
                found.owners[annotations_from:] = [owner] * (number - annotations_from)
            annotations_from = 0
        elif text.lstrip().startswith("@"):
            annotations_from = annotations_from or number
        found.owners.append(owner)
        if kind := _kind(line := code[number][:MAX_LINE_CHARS]):
            is_conditional = bool(CONDITIONAL.search(line) or BRANCH.match(code[number - 1]))
            found.statements.append(Statement(kind, number, text.strip(), 0, is_conditional))
    return found


def _kind(code: str) -> StatementKind | None:
    if SWITCHES_OFF.search(code):
        return "focus" if FOCUS.search(code) else "skip"
    return "assertion" if ASSERTION.search(code) else "return" if code.lstrip().startswith("return") else None
