"""A new message: how to provoke it, and its exact words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.checklist.conditions import condition_in_words
from reviews.engine.checklist.phrases import capitalised, in_words, lowered, quoted, stems, steps_doing
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screen_words import UNKNOWN, is_wording, tidy
from reviews.engine.languages.literals import QUOTED
from reviews.engine.languages.values import read_values
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import enclosing_lines, new_side
from reviews.engine.wording import clip

MAX_MESSAGES = 3
LINES_ABOVE = 8
TELLS = re.compile(
    r"\b(?:raise|throw|abort|flash|toast|messages\.\w+|\w*(?:[eE]rror|Exception|BadRequest"
    r"|[aA]lert|[nN]otif)\w*)\b|message:"
)
CAPTION = r"(?i)label|help|describe|placeholder|summary"
PROGRAMMING_ERROR = (
    r"\b(?:(?:Type|Value|Runtime|Key|Range|NotImplemented|Assertion|Command)?Error|Exception"
    r"|ImproperlyConfigured)[(:]"
)
SUCCESS = r"(?i)success|\b(?:saved|updated|created|deleted|removed|added|sent|copied)\b"
NOTICE = r"success|\.info\("
REFUSES = r"(?i)\b(?:not|no|cannot|can't|couldn't|fail\w*|unable|already|must|invalid|error)\b"
# Faults of the server, which a tester cannot bring about, and words for a programmer.
UNPROVOKED = (
    r"(?i)went wrong|^error|unexpected|unknown error|internal (?:server )?error|error occurred"
    r"|^(?:failed|unable) to|couldn't|could not|be used (?:with)?in"
)
DENIES = re.compile(
    r"(?i)\b40[13]\b|unauthori[sz]ed|forbidden|permission_?denied|access_?denied|not_?authenticated"
)
# What a message says is wrong, and so what to do to get it.
PROVOCATIONS = (
    (r"too many|rate.?limit|slow down", "Submit the same thing again and again, until it is refused"),
    (r"already your|same as|be different", "Enter the value that it has now"),
    (
        r"already (?:in use|used|taken|exists?|registered)|is taken|be unique|duplicate",
        "Enter a value that is already in use",
    ),
    (r"(?:not|n't) match", "Enter two values that differ"),
    (r"too (?:long|large|big)", "Enter a value that is far too large"),
    (r"too (?:short|small)", "Enter a single character"),
    (r"required|(?:not|n't) be (?:empty|blank)|at least one", "Leave it empty"),
    (r"expired", "Use one that has expired"),
    (r"not found|(?:not|n't) exist", "Ask for one that does not exist"),
    (
        r"incorrect|wrong|invalid|\bvalid\b|^enter an? |must (?:be|start|contain)",
        "Enter a value that is not valid",
    ),
)
FORBIDDEN_DEED = (
    r"(?i)(?:not (?:allowed|permitted|authori[sz]ed)|permission) to ([^.]+)|^(?:you )?(?:cannot"
    r"|can't|may not) ([^.]+)"
)


class Message(NamedTuple):
    text: str
    ref: CodeRef
    is_success: bool


def message_checks(reading: Reading) -> Iterator[Suggestion]:
    found = [(each, file) for file in reading.screens.files for each in _messages(reading, file)]
    given: set[str] = set()
    for message, file in (pair for pair in found if not pair[0].is_success):
        line = message.ref.line
        guard = next(
            (each for each in reversed(reading.branches(file)) if each.first <= line <= each.last), None
        )
        if re.search(UNPROVOKED, message.text) or (guard and DENIES.search(guard.exit)):
            continue
        how = provocation(message.text, guard.condition if guard and guard.exit else "")
        place = (
            reading.place_at(message.ref) if how and how not in given and "there is no" not in how else None
        )
        if not place or (
            place.method and reading.is_tested(message.text) and not stems(message.text) & reading.topic
        ):
            continue
        given.add(how)
        if how.startswith(("Enter", "Leave")):
            field = _field_of(reading, file, message)
            how = f"Under {quoted(field)}, {lowered(how)}, and submit" if field else f"{how}, and submit"
        steps = steps_doing(place, how)
        expected = f"It says {quoted(message.text)}" + (
            "." if place.method == "GET" else ", and nothing is saved."
        )
        check = ManualCheck(
            f"Get the message {quoted(clip(message.text, 60))}",
            steps,
            expected,
            place=place,
            why=f"This message is new, at {message.ref}.",
        )
        topic = message.text + " rate limit" * bool(
            re.search(PROVOCATIONS[0][0], message.text, re.IGNORECASE)
        )
        yield Suggestion(("message", message.text), check, "should", [message.ref], topic)
        if len(given) == MAX_MESSAGES:
            return


def _field_of(reading: Reading, file: FileScope, message: Message) -> str:
    """The one that its validator is named after, or whose label the message repeats."""
    around = " ".join(enclosing_lines(file, message.ref.line)[:4])
    if found := re.search(r"\bdef (?:clean|validate)_(\w+)", around):
        shown = reading.screens.field_named(found[1])
        return shown.control.label if shown else capitalised(in_words(found[1]))
    fields = (each.label for each in reading.screens.of(file.path) if each.kind == "field")
    return next((label for label in fields if stems(label) & stems(message.text)), "")


def provocation(message: str, condition: str) -> str:
    """Empty if neither the message nor its condition says how."""
    if deed := forbidden_deed(message):
        return f"Try to {deed}"
    said = condition_in_words(condition)
    by_words = next((how for pattern, how in PROVOCATIONS if re.search(pattern, message, re.IGNORECASE)), "")
    is_exact = re.search(r" than | at (?:least|most) ", said)
    return f"Try a case where {said}" if said and (is_exact or not by_words) else by_words


def forbidden_deed(message: str) -> str:
    found = re.search(FORBIDDEN_DEED, message)
    return (
        (found[1] or found[2]) if found and not re.search(r"\bthis action|\b(?:this|that)$", found[0]) else ""
    )


def message_in(code: str) -> str:
    """The first sentence among a statement's strings."""
    texts = (
        tidy(re.sub(r"\{[^{}]*\}", "{}", found[2].replace("${", "{")))
        for found in re.finditer(QUOTED, code[:2000])
    )
    return next(filter(_is_sentence, texts), "")


def success_message(reading: Reading, path: str, label: str) -> str:
    """The only new one in the file, or the one that has the label's words."""
    file = reading.analysis.scope.by_path.get(path)
    found = (
        list(dict.fromkeys(each.text for each in _messages(reading, file) if each.is_success)) if file else []
    )
    fitting = [text for text in found if stems(text) & stems(label)] if label else found
    return fitting[0] if len(fitting) == 1 else ""


def _is_sentence(text: str) -> bool:
    return is_wording(text) and " " in text and (text[0].isupper() or text[0] == UNKNOWN)


def _messages(reading: Reading, file: FileScope) -> Iterator[Message]:
    if not any(TELLS.search(line[:300]) for hunk in file.behavioural_hunks for line in hunk.added):
        return

    def read() -> list[tuple[str, int]]:
        values = read_values(file.path, file.new_text)
        return [(each.value, each.line) for each in values if each.kind == "string" and not each.attribute]

    plain = new_side(file).plain
    for value, line in reading.screens.cache.get(file.path, file.new_text, "strings", read):
        if line not in file.changed or reading.was_there(max(value.split("\0"), key=len)):
            continue
        is_key = " " not in value and re.search(rf"""\b\$?t\(["']{re.escape(value)}""", plain[line])
        text = reading.screens.words.of_key(value) if is_key else tidy(value)
        before = " ".join(each[:200] for each in plain[max(line - LINES_ABOVE, 0) : line + 1])
        statement = re.split(r";|</|/>|\bdef ", before.rstrip("; "))[-1]
        is_caption = re.search(CAPTION, plain[line].partition(value[:10])[0])
        is_for_people = not re.search(PROGRAMMING_ERROR, statement) or len(stems(text) & reading.topic) > 1
        is_for_people = is_for_people and not (re.search(NOTICE, statement) and re.search(REFUSES, text))
        if _is_sentence(text) and TELLS.search(statement) and is_for_people and not is_caption:
            is_success = bool(re.search(SUCCESS, text) or re.search(NOTICE, statement)) and not re.search(
                REFUSES, text
            )
            yield Message(text, CodeRef(file=file.path, line=line), is_success)
