"""Where a removed guard may have gone: elsewhere in its function, or elsewhere in the change."""

import re
from functools import cached_property
from typing import NamedTuple

from reviews.engine.languages.definitions import Definition
from reviews.engine.rules.gates import adds_a_gate
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.signals.code_lines import LOG_CALL, NAME, ChangedLine, added, all_added, indent_of

VALIDATES = re.compile(r"(?:is_valid|full_clean|[vV]alidate|safeParse|[sS]chema\.parse)\(")
SCHEMA_FIELD = re.compile(r"\s*(\w+)\s*[:=].*(?:\b(?:z|yup|Joi)\.|Field\(|Schema\b|Validator\b)")
CALL = re.compile(r"(?<![\w$])([\w$]++)\s*\(|@([\w.]+)")
TESTS_SOMETHING = re.compile(r"\bif\b|&&|\|\||\?|[=!]=|filter|where")
BRANCHES_OFF = re.compile(r"\b(?:if|try|assert)\b|\?|\bor\b|\|\||&&")
COMMON = {
    *("not", "and", "or", "is", "in", "None", "null", "undefined"),
    *("self", "this", "await", "typeof", "len"),
}
CHECKS = re.compile(
    r"(?i)valid|check|verif|ensure|require|assert|guard|auth|permi|allow|access|forbid|abort|clean|parse"
    r"|sanit|clamp|or_?(?:404|throw|fail|raise)|^(?:min|max|abs|filter|where)$"
)
CANNOT_REFUSE = {"round", "str", "repr", "len", "format", "String", "toFixed", "toString", "floor", "ceil"}


class NewLogic(NamedTuple):
    hunk: Hunk
    is_check: bool
    branches_on: set[str]


class Additions:
    """What the whole change adds."""

    def __init__(self, files: list[FileScope]) -> None:
        self._files = files

    @cached_property
    def _lines(self) -> list[ChangedLine]:
        return [line for file in self._files for line in all_added(file)]

    @cached_property
    def _tested_names(self) -> set[str]:
        tests = (line.code for line in self._lines if TESTS_SOMETHING.search(line.code))
        return {name for code in tests for name in NAME.findall(code)}

    @cached_property
    def schema_fields(self) -> set[str]:
        return {found[1] for line in self._lines if (found := SCHEMA_FIELD.match(line.code))}

    @cached_property
    def has_a_gate(self) -> bool:
        return adds_a_gate(self._files)

    def tests_again(self, condition: str) -> bool:
        # In `user.isAdmin` the last name is the one that is tested.
        chains = re.findall(r"[A-Za-z_$][\w$.?]*", _without_text(condition))
        tested = {chain.rpartition(".")[2] for chain in chains} - COMMON
        return bool(tested) and tested <= self._tested_names


class GuardedFunction:
    """One function of the base, read once for all of its guards. `gone` holds the file's removed lines."""

    def __init__(self, file: FileScope, function: Definition, gone: set[int], additions: Additions) -> None:
        self._file, self._gone, self._additions = file, gone, additions
        self._text, self._last = function.text, function.lines[-1]
        self._first = self._last - self._text.count("\n")  # below its decorators

    def has_replacement(self, condition: str, line: int) -> bool:
        """New logic may: if it is named as a check, takes the guard's `line`, or branches on its values."""
        tested = set(NAME.findall(_without_text(condition))) - COMMON
        return self._additions.tests_again(condition) or any(
            is_check or tested & names or hunk.old_start <= line < hunk.old_start + len(hunk.removed)
            for hunk, is_check, names in self._new_logic
        )

    def still_uses(self, condition: str) -> bool:
        """It still works with a value that the condition looked at, and hands it to no validator."""
        if self._validates or self._additions.schema_fields.intersection(NAME.findall(condition)):
            return False
        roots = re.findall(r"(?<![\w$.])(?:self\.|this\.)?([a-z_$][\w$]*+)(?!\()", _without_text(condition))
        return any(root in self._kept_names for root in roots if root not in COMMON)

    @cached_property
    def _new_logic(self) -> list[NewLogic]:
        """The hunks that bring a branch, a call or a decorator."""
        known, found = set(CALL.findall(self._text)), []
        for hunk in self._file.hunks_from(self._first - 2, self._last):
            if not hunk.behavioural or self._is_below(hunk):
                continue
            code = "\n".join(line.code for line in added(self._file, hunk) if not LOG_CALL.match(line.code))
            new = set(CALL.findall(code)) - known
            calls = {called or decorator for called, decorator in new} - CANNOT_REFUSE
            branches = bool(BRANCHES_OFF.search(code))
            if calls or branches:
                is_check = any(decorator for _, decorator in new) or any(map(CHECKS.search, calls))
                found.append(NewLogic(hunk, is_check, set(NAME.findall(code)) if branches else set()))
        return found

    def _is_below(self, hunk: Hunk) -> bool:
        """What is added after its last line belongs to it only when indented further."""
        if hunk.removed or hunk.old_start != self._last:
            return False
        first = next(filter(str.strip, hunk.added), "")
        return indent_of(first) <= indent_of(self._file.old_lines[self._first - 1])

    @cached_property
    def _kept_code(self) -> str:
        lines = enumerate(self._text.split("\n"), self._first)
        return _without_text("\n".join(text for number, text in lines if number not in self._gone))

    @cached_property
    def _kept_names(self) -> set[str]:
        return set(NAME.findall(self._kept_code))

    @cached_property
    def _validates(self) -> bool:
        hunks = self._file.hunks_from(self._first, self._last)
        rewritten = "\n".join(line.code for hunk in hunks for line in added(self._file, hunk))
        return bool(VALIDATES.search(self._kept_code + rewritten))


def _without_text(code: str) -> str:
    return re.sub(r"\"[^\"\n]*\"|'[^'\n]*'", "", code)
