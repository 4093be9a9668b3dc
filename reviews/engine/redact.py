"""Hides secrets in text that is stored, shown or sent. Line numbers never shift."""

import re
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

MASK = "[redacted]"

TOKEN = re.compile(
    r"(?<![\w-])(?:"
    r"gh[pousr]_[A-Za-z0-9_.-]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-(?=[a-z-]*[A-Z0-9])[\w-]{20,}"
    r"|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|xox[abeprs]-[\w-]{10,}|xapp-\d[\w-]{10,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{16,}|npm_[A-Za-z0-9]{30,}"
    r"|pypi-[\w-]{40,}|hf_[A-Za-z0-9]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|shp(?:at|ss|ca)_\w{24,}|do[po]_v1_\w{32,}"
    r"|ldt_[0-9a-f]{48}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"
    r")"
    # These are unmistakable even when joined to what precedes them, as after "\\n" or "%3D".
    r"|gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{20,}|sk-(?:ant|proj)-[\w-]{20,}|[sr]k_live_[A-Za-z0-9]{20,}"
)
SECRET_NAME = (
    r"(?i:secret|passw(?:or)?d|passphrase|(?<![a-z])pass|pwd|token|credentials?"
    r"|(?:api|access|private|secret|signing|encryption|account|auth|master)[_-]?key)(?:[_-]?(?i:base|value))?"
)
QUOTED_VALUE = r"""[bru]?(?P<quote>["'`])(?P<value>(?:(?!(?P=quote))\S){6,4000})(?P=quote)"""
BARE = r"""[^\s"'`()\[\]{}<>;&,]"""
# Each of these hides its group "value" and keeps the rest.
IN_CONTEXT = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"://[^\s/:@]{0,200}:(?P<value>[^\s/]{1,200})@",
        r"hooks\.slack\.com/services/(?P<value>[\w/]{20,})",
        r"discord(?:app)?\.com/api/webhooks/(?P<value>[\w/-]{20,})",
        r"\b(?:Bearer|Basic|Token) (?P<value>(?=[A-Za-z._~+/-]{0,200}\d)[\w.~+/=-]{16,})",
    )
]
# These are slow to search for, so they see only the lines that hold one of the hints.
NAME_HINT = re.compile("secret|pass|pwd|token|credential|key")
AFTER_NAME = [
    re.compile(pattern)
    for pattern in (
        SECRET_NAME
        + r"""["']?\]?(?:\s?:\s?\w{1,12})?[ \t]{0,40}(?:=>|:=|[:=]=?=?|,)[ \t]{0,40}"""
        + QUOTED_VALUE,
        # A default beside a lookup: apiKey: env.KEY || "...", or getenv("API_KEY") or "...".
        SECRET_NAME + r"""(?:["']?[ \t]{0,4}[:=][ \t]{0,4}[\w.$\[\]()"']{1,80}|["']?[\])]?)"""
        r"""[ \t]{0,4}(?:\|\||\?\?|\bor\b)[ \t]{0,4}""" + QUOTED_VALUE,
        # Unquoted, as in .env and YAML files, a query string or a connection string.
        # A long run that is no value is passed over, or each name within it would scan the rest again.
        SECRET_NAME
        + rf"""(?:=|: )(?:(?P<value>{BARE}{{6,}}+)(?=[;&"'`]|[ \t]*+(?:#|\r?$))|{BARE}+(?={BARE}{{60}}))""",
    )
]
# Words, names and placeholders: "forgot-password", "settings.API_KEY", "${TOKEN}", "/reset/password".
NOT_A_SECRET = re.compile(r"[$%{<\[].*|\.{0,2}/[a-z_/.:<>\[\]-]*|(?:[A-Za-z][a-z]{0,15}+[_.:-]?|[A-Z_.]++)++")
KEY_BLOCK = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----[BE]).){0,20000})", re.DOTALL
)
KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/=]{16,}|(?<=\n)[A-Za-z0-9+/=]+(?=\r?\n-----|\r?\n$)")
# One line of a key, cut from its header by a hunk or an excerpt.
KEY_LINE = re.compile(
    r"(?<![\w+/=-])(?=[a-z0-9+/]{0,63}[A-Z])(?=[A-Z0-9+/]{0,63}[a-z])[A-Za-z0-9+/]{64,70}$", re.M
)

M = TypeVar("M", bound="BaseModel")


def redact(text: str) -> str:
    """Redact before shortening a text: half a secret is no longer recognised."""
    return redact_within_lines(redact_key_blocks(text))


def redact_key_blocks(text: str) -> str:
    """The only secret that spans lines, so the only step that needs the whole file."""
    return KEY_BLOCK.sub(lambda block: block[1] + KEY_MATERIAL.sub(MASK, block[2]), text)


def redact_within_lines(text: str) -> str:
    text = TOKEN.sub(MASK, KEY_LINE.sub(_mask_key_line, text))
    for pattern in IN_CONTEXT:
        text = pattern.sub(_mask_value, text)
    return "\n".join(_mask_after_names(line) for line in text.split("\n"))


def _mask_after_names(line: str) -> str:
    for pattern in AFTER_NAME if NAME_HINT.search(line.casefold()) else ():
        line = pattern.sub(_mask_value, line)
    return line


def _mask_key_line(match: re.Match[str]) -> str:
    looks_random = match[0].count("/") < 6 and any(character.isdigit() for character in match[0])
    return MASK if looks_random else match[0]


def _mask_value(match: re.Match[str]) -> str:
    if not (value := match["value"]):
        return match[0]
    in_url = match[0].startswith("://")
    if value.startswith(("$", "{", MASK)) if in_url else _is_name(value, match[0]):
        return match[0]
    start, end = (position - match.start() for position in match.span("value"))
    return match[0][:start] + MASK + match[0][end:]


def _is_name(value: str, statement: str) -> bool:
    if not NOT_A_SECRET.fullmatch(value):
        return False
    if not value[0].isalpha():
        return True
    # A value made of letters is a name if it repeats what it names ("password": "Password") or is code.
    quoted = statement[-1] in "\"'`"
    repeats = re.search(r"(?i)secret|pass|pwd|token|credential|key|include|origin", value)
    is_argument = re.search(r""",[ \t]*[bru]?["'`]""", statement)
    is_code = not quoted and not re.match(r"[A-Z_-]+=", statement)
    return bool(repeats or is_argument or is_code)


def redact_model(model: M) -> M:
    """A copy with every string redacted, but for the paths that citations are looked up by."""
    changes = {
        name: redacted
        for name, value in model.__dict__.items()
        if name not in PATH_FIELDS and (redacted := _redact_value(value)) != value
    }
    return model.model_copy(update=changes) if changes else model


PATH_FIELDS = {"file", "files", "path", "via", "tests", "specs", "chains", "existing_test", "id", "key"}


def _redact_value(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [_redact_value(item) for item in value]
    return redact_model(value) if hasattr(value, "model_copy") else value
