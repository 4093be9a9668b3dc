"""GitHub's `${{ }}` expressions, as a pull request's run on Linux would see them."""

import re
from collections.abc import Mapping
from typing import Any

from reviews.runner.manifests import table
from reviews.runner.project.files import CHECKOUT, text
from reviews.runner.project.shell import MAX_WORD_LENGTH, UNKNOWN

Context = Mapping[str, Any]
TOKEN = re.compile(r"'(?:[^']|'')*+'|[\w.*-]+|&&|\|\||[=!<>]=|\S")
MAX_TOKENS = 120
KNOWN = {
    "github": {"workspace": CHECKOUT, "event_name": "pull_request"},
    "runner": {"os": "Linux", "temp": "/tmp"},
}
STATUSES = {"success": "true", "always": "true", "failure": "false", "cancelled": "false"}


def substitute(value: object, context: Context) -> str:
    def replace(match: re.Match[str]) -> str:
        return text(evaluate(match[1], context))[:MAX_WORD_LENGTH]

    return re.sub(
        r"\$\{\{((?:(?!\}\}|\$\{\{).){0,1000}+)\}\}", replace, text(value)[:20_000], flags=re.DOTALL
    )


def may_hold(condition: object, context: Context) -> bool:
    """A condition that cannot be worked out may hold."""
    expression = text(condition).strip().removeprefix("${{").removesuffix("}}")
    return not expression or _truth(evaluate(expression, context)) is not False


def evaluate(expression: str, context: Context) -> Any:
    tokens = TOKEN.findall(expression[:1000])
    try:
        return _Parser(tokens, {**KNOWN, **context}).either() if len(tokens) <= MAX_TOKENS else UNKNOWN
    except IndexError:
        return UNKNOWN


def _truth(value: Any) -> bool | None:
    return None if UNKNOWN in text(value) else value not in ("", "false", "0")


class _Parser:
    def __init__(self, tokens: list[str], context: Context) -> None:
        self.tokens, self.context = tokens, context

    def takes(self, *wanted: str) -> str:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else ""

    def either(self) -> Any:
        value = self.both()
        while self.takes("||"):
            other = self.both()
            # What stands after a secret is the default for runs that lack it.
            if _truth(value) is False or (_truth(value) is None and _truth(other)):
                value = other
        return value

    def both(self) -> Any:
        value = self.comparison()
        while self.takes("&&"):
            other = self.comparison()
            if _truth(value) or (_truth(value) is None and _truth(other) is False):
                value = other
        return value

    def comparison(self) -> Any:
        value = self.operand()
        if operator := self.takes("==", "!=", "<", ">", "<=", ">="):
            left, right = text(value).lower(), text(self.operand()).lower()
            if UNKNOWN in left + right or operator not in ("==", "!="):
                return UNKNOWN
            return str(((left or "false") == (right or "false")) == (operator == "==")).lower()
        return value

    def operand(self) -> Any:
        token = self.tokens.pop(0)
        if token == "!":
            return {True: "false", False: "true", None: UNKNOWN}[_truth(self.operand())]
        if token == "(":
            value = self.either()
            self.takes(")")
            return value
        if token[0] == "'":
            return token[1:-1].replace("''", "'")
        if self.takes("("):
            arguments = []
            while not self.takes(")"):
                arguments.append(self.either())
                self.takes(",")
            return _call(token.lower(), arguments)
        if token in ("true", "false", "null") or token[0].isdigit():
            return "" if token == "null" else token
        while self.takes("["):
            token += "." + text(self.either())
            self.takes("]")
        return self.look_up(token.split("."))

    def look_up(self, keys: list[str]) -> Any:
        if keys[:2] == ["job", "services"] and keys[3:4] == ["ports"]:
            return keys[-1]
        unset = "" if keys[0] in ("matrix", "inputs", "env") else UNKNOWN
        return table(self.context, *keys[:-1]).get(keys[-1], unset)


def _call(name: str, arguments: list[Any]) -> str:
    first, *rest = [text(argument) for argument in arguments] or [""]
    if name in STATUSES or not rest or UNKNOWN in first + "".join(rest):
        return STATUSES.get(name, UNKNOWN)
    if name == "format":
        return re.sub(r"\{([0-9])\}", lambda n: "".join(rest[int(n[1]) :][:1]), first[:200])[:MAX_WORD_LENGTH]
    whole, part = first.lower(), rest[0].lower()
    found = {
        "contains": part in whole,
        "startswith": whole.startswith(part),
        "endswith": whole.endswith(part),
    }
    return str(found.get(name, UNKNOWN)).lower()
