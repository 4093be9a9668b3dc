"""Why a test will fail, in a sentence or two."""

from posixpath import basename

from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.literals import HOLE
from reviews.engine.languages.markup.html import LOGGED
from reviews.engine.stale_tests.losses import Loss
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.successors import in_other_element, successor_of
from reviews.engine.wording import clip

MAX_QUOTED_CHARS = 80
NOUNS = {
    "label": "field labelled",
    "placeholder": "field with the placeholder",
    "menuitem": "menu item",
    "alt": "image",
    "textbox": "field",
    "": "text",
}


def old_value(wanted: Matcher, loss: Loss) -> str:
    if wanted.rule == "pattern":
        return _readable(loss.item.value)
    return wanted.value or wanted.attribute


def value_reason(wanted: Matcher, loss: Loss, sources: Sources) -> str:
    file, old = basename(loss.file.path), loss.item.value
    successor = in_other_element(loss, sources) or successor_of(wanted, loss, sources)
    start = f"The test {_seeking(wanted)}, but"
    if loss.file.status == "removed":
        return f"{start} the change deletes {file}, where it came from."
    if successor and successor.value == old and successor.tag:
        return f"{start} {file} now has it in <{successor.tag}>."
    if not successor or not successor.value.strip(HOLE) or wanted.rule == "present":
        thing = _quoted(old) if wanted.rule == "pattern" else "it"
        return f"{start} the change removes {thing} from {file}."
    is_said = wanted.kind in ("text", "value", "argument") and successor.attribute in ("", LOGGED)
    verb = "says" if is_said else "has"
    if wanted.kind in ("field", "column"):
        verb = "calls it"
    reason = f"{start} {file} now {verb} {_quoted(successor.value)}."
    if successor.value.lower() == old.lower():
        reason += " Only the letter case differs, and this match is case-sensitive."
    elif wanted.rule == "exact" and wanted.kind == "text" and wanted.value in successor.value:
        reason += " This match needs the whole text."
    return reason


def _seeking(wanted: Matcher) -> str:
    value = _quoted(wanted.value)
    if wanted.rule == "pattern":
        pattern = wanted.value.removeprefix("(?i)")
        value = f"matching /{clip(pattern, MAX_QUOTED_CHARS)}/{'i' * (pattern != wanted.value)}"
    if wanted.kind == "attribute":
        if wanted.rule == "present":
            return f"looks for the attribute {wanted.attribute}"
        return f"looks for {wanted.attribute}{' ' if wanted.rule == 'pattern' else '='}{value}"
    return {
        "text": f"looks for the {NOUNS.get(wanted.role, wanted.role)} {value}",
        "value": f"expects {'text ' * (wanted.rule == 'pattern')}{value}",
        "argument": f"looks for {'text ' * (wanted.rule == 'pattern')}{value}",
        "testid": f"looks for the test id {value}",
        "class": f"looks for {f'<{wanted.tag}> with ' * bool(wanted.tag)}the class {value}",
        "field": f"expects the field {value}",
        "column": f"uses the database field {value}",
    }[wanted.kind]


def _quoted(text: str) -> str:
    return f'"{_readable(text)}"'


def _readable(text: str) -> str:
    return clip(text.replace(HOLE, "…"), MAX_QUOTED_CHARS)
