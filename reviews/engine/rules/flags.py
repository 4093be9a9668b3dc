"""A flag or a setting whose default was flipped."""

import re
from collections.abc import Iterator

from reviews.engine.index.classes import is_fixture
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import ManualCheck, RuleFinding
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import ChangedLine, added, indent_of, new_side, removed, words_of
from reviews.engine.signals.settings import ENV_READ

BOOLEAN = re.compile(
    r"""\b(?:[tT]rue|[fF]alse)\b|(?:(?<=: )|(?<==)|(?<=["']))(?:on|off|yes|no)(?=["']|\s*$)"""
    r"""|(?<=["'])[01](?=["']\)? ?==)"""
)
ON = {"true": "false", "on": "off", "yes": "no", "1": "0"}
OPPOSITE = ON | {off: on for on, off in ON.items()}
SETTING = re.compile(r"""\s*(?:export )?(?:(?:const|let|var|static|readonly) )*["']?([\w.-]+)["']?\s*[:=]""")
FLAG_READ = re.compile(r"""\(\s*["']([\w.-]+)["']\s*,""")
FLAG_WORDS = {"flag", "flags", "feature", "features", "experiment", "experiments", "toggles", "rollout"}
SWITCH_NAME = re.compile(r"(?:^|_)(?:ENABLED?|DISABLED?|ALLOW|USE)(?:_|$)")
PLAIN_KEYS = {"default", "defaultValue", "default_value", "enabled", "value", "on", "active"}
# Tools and tests have switches too, and no user meets them.
NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:\.(?!env)|tsconfig)|(?:^|[/._-])(?:test|testing|dev|development|local|ci)[/._-]"
    r"|\.(?:test|development)$"
)
MAX_LINES_ABOVE = 200


def flipped_flags(scope: ChangeScope) -> Iterator[RuleFinding]:
    for file in scope.behavioural_files:
        if (
            file.file_class not in ("source", "config")
            or is_fixture(file.path)
            or NOT_SHIPPED.search(file.path)
        ):
            continue
        for hunk in file.behavioural_hunks:
            before = {_normalised(line.plain) for line in removed(file, hunk) if BOOLEAN.search(line.plain)}
            now = [line for line in added(file, hunk) if BOOLEAN.search(line.plain)] if before else []
            before -= {_normalised(line.plain) for line in now}
            for line in now:
                value = _flipped_value(line.plain, before)
                if value and (name := _flag_name(file, line)):
                    yield _finding(file, line, name, value in ON)


def _normalised(text: str) -> str:
    return "".join(text.lower().split()).rstrip(",;")


def _flipped_value(text: str, before: set[str]) -> str:
    for found in BOOLEAN.finditer(text):
        value = found[0].lower()
        is_compared = text[: found.start()].rstrip("\"' ").endswith(("==", "!="))
        if (
            not is_compared
            and _normalised(text[: found.start()] + OPPOSITE[value] + text[found.end() :]) in before
        ):
            return value
    return ""


def _flag_name(file: FileScope, line: ChangedLine) -> str:
    """Nothing when the line is just some boolean."""
    if variable := ENV_READ.search(line.plain):
        return variable[1]
    if (read := FLAG_READ.search(line.plain)) and re.search(r"(?i)flag|feature|variation|enabled", line.code):
        return read[1]
    setting = SETTING.match(line.plain)
    if not setting:
        return ""
    enclosing = _enclosing_lines(file, line.number)
    if any(re.search(r"\b(?:def|function|if|for|return|catch|except)\b|=>", outer) for outer in enclosing):
        return ""  # state inside a function is no default
    name = setting[1]
    words = set(words_of(" ".join((file.path.rpartition("/")[2], name, *enclosing))))
    in_flag_folder = re.search(r"(?:^|/)(?:feature[-_]?)?flags/", file.path)
    is_app_setting = name.isupper() and (file.file_class == "config" or SWITCH_NAME.search(name))
    is_default = file.file_class == "source" and "defaults" in words_of(file.path.rpartition("/")[2])
    is_switch = not {"config", "settings"}.isdisjoint(words) and SWITCH_NAME.search(
        "_".join(words_of(name)).upper()
    )
    is_own_switch = is_switch and (file.file_class == "source" or file.path.endswith("settings.py"))
    if not (is_own_switch or words & FLAG_WORDS or in_flag_folder or is_app_setting or is_default):
        return ""
    outer = SETTING.match(enclosing[0]) if enclosing and name in PLAIN_KEYS else None
    return outer[1] if outer else name


def _enclosing_lines(file: FileScope, number: int) -> list[str]:
    """The less indented lines above a line, nearest first."""
    lines = new_side(file).plain
    enclosing, depth = [], indent_of(lines[number])
    for text in reversed(lines[max(number - MAX_LINES_ABOVE, 0) : number]):
        indent = indent_of(text)
        if text.strip() and indent < depth:
            enclosing.append(text)
            depth = indent
    return enclosing


def _finding(file: FileScope, line: ChangedLine, name: str, is_on: bool) -> RuleFinding:
    now, before = ("on", "off") if is_on else ("off", "on")
    flag = quote(name)
    checks = [
        ManualCheck(
            f"Go through the feature with {flag} {now}, the new default",
            [f"Leave {flag} unset.", "Go through the flow that it controls, from start to end."],
            f"The flow works as it should with the flag {now}.",
            "An account with data from before this change.",
        ),
        ManualCheck(
            f"Set {flag} back {before}",
            [
                f"Turn {flag} {before} by hand.",
                "Go through the same flow, and open what the first run saved.",
            ],
            "All is as it was before this change.",
            "The account from the first run.",
        ),
    ]
    return RuleFinding(
        (name,),
        f"{flag} is now {now} by default",
        "feature_flag",
        "high",
        "possible",
        f"Its default went from {before} to {now}, so merging releases that to everyone who has not set it.",
        "The product behaves differently for people who changed nothing.",
        [CodeRef(file=file.path, line=line.anchor)],
        ("feature_flag", "config_env"),
        checks,
    )
