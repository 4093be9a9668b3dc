"""A flag or a setting whose default was flipped."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.phrases import steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.records import ManualCheck
from reviews.engine.index.classes import is_fixture
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import (
    ChangedLine,
    added,
    enclosing_lines,
    removed,
    words_of,
)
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
SWITCH_WORDS = {*FLAG_WORDS, "enable", "enabled", "use", "is", "next", "public"}
SWITCH_NAME = re.compile(r"(?:^|_)(?:ENABLED?|DISABLED?|ALLOW|USE)(?:_|$)")
PLAIN_KEYS = {"default", "defaultValue", "default_value", "enabled", "value", "on", "active"}
# Tools and tests have switches too, and no user meets them.
NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:\.(?!env)|tsconfig)|(?:^|[/._-])(?:test|testing|dev|development|local|ci)[/._-]"
    r"|\.(?:test|development)$"
)


def flipped_flags(scope: ChangeScope, subjects: Subjects) -> Iterator[RuleFinding]:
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
                    yield _finding(file, line, name, value in ON, subjects.place(file.path, line.anchor))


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
    enclosing = enclosing_lines(file, line.number)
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


def _finding(file: FileScope, line: ChangedLine, name: str, is_on: bool, place: Place | None) -> RuleFinding:
    now, before = ("on", "off") if is_on else ("off", "on")
    flag = quote(name)
    feature = " ".join(word for word in words_of(name) if word not in SWITCH_WORDS) or "the feature"
    use = [*steps_to(place), f"Use {feature}, from start to end."]
    checks = [
        ManualCheck(
            f"Try {feature}, which is now {now} by default",
            ["Start the app without setting this switch.", *use],
            f"It is {now} although nobody set it, and the flow ends with no error.",
            "An account with data from before this change.",
            place=place,
        ),
        ManualCheck(
            f"Switch {feature} back {before}",
            [
                f"Have the switch set to {before}, and restart the app.",
                *use,
                "Open what the first try saved.",
            ],
            "All is as it was before this change.",
            f"The switch is called {name}.",
            place=place,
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
