"""A title, turned from what the author did into what a tester tries and should see."""

import re

from reviews.engine.checklist.actions import action_of
from reviews.engine.checklist.intent import Intent
from reviews.engine.checklist.phrases import capitalised, lowered, sentence

FAULT = re.compile(
    r"(?i)(?:an? |the )?((?:\S+ ){0,2}?(?:crash|error|bug|exception|overflow|leak|race|loop"
    r"|flicker|500|404|issue|regression)(?:e?s)?\b.*)"
)
GOING_ON = re.compile(
    r"(.+?) (not )?((?:\w+ly )?(?!\w*(?:thing|string|setting|warning|heading|padding)s?\b)\w{2,}ing (?:\w.*))"
)
PUT_SOMEWHERE = r" to (?=(?:\S+ ){1,3}(?:page|report|view|list|form|menu|table|screen|dialog)s?$)"
# What a title says the product does, as opposed to what the author did to its code.
DOES = re.compile(
    r"(?i)(show|display|render|list|highlight|mark|warn|redirect|keep|preserve|retain|order|remember"
    r"|restore|sort|limit|require"
    r"|validate|accept|reject|allow|send|include|exclude|ignore|return|open|focus|truncate"
    r"|wrap|make|disable|enable|delete|clear|reset|refresh|move|scroll|save|notify) (.+)"
)
SHOULD = re.compile(
    r"(.+?) to ((?:not |also |always |only )?(?:be|use|show|handle|work|return|produce|accept"
    r"|keep|allow|send) .+)"
)
SETTINGS = (
    (r"\b(?:mobile|phones?|small screens?|narrow|responsive)\b", "Use a phone, or a narrow window."),
    (r"\bdark (?:mode|theme)", "Switch to the dark theme."),
    (r"\b(?:safari|ios)\b", "Use Safari."),
    (r"\bfirefox\b", "Use Firefox."),
)
MADE = (
    r"(?i)make (.+?) ((?:an? |more |less )?(?:\w+ly )?(?:\w{2,}[ai]ble|optional|required"
    r"|responsive|sticky|wider|larger|smaller)\b.*)"
)
OCCASION = re.compile(r" (?:when|if|while|after) (.+)")


def headline(intent: Intent) -> str:
    if intent.kind == "allow":
        return capitalised(imperative(intent.subject))
    if intent.kind == "add" and not re.match(
        r"(?:\d+|two|three|four|five|more|some|another) ", intent.subject
    ):
        thing = re.sub(r"(?i)^(?:an?|the|new) (?:new )?", "", intent.subject)
        return f"Try the new {re.sub(PUT_SOMEWHERE, ' on ', thing)}"
    if intent.kind == "fix":
        return f"Check the fix for {intent.subject}"
    return (
        f"Check the change: "
        f"{lowered(intent.title) if DOES.match(intent.title) or intent.kind != 'change' else intent.title}"
    )


def promise(intent: Intent) -> str:
    """What should hold. Empty if the title does not say."""
    subject = intent.subject
    if intent.kind == "remove":
        return sentence(f"{subject} {_is(subject)} gone, and the rest works as before")
    if intent.kind == "allow":
        return sentence(f"You can {imperative(subject)}")
    if intent.kind == "add":
        return sentence(f"The app now has {subject}")
    if intent.kind == "prevent":
        is_denial = re.match(r"(?i)don|do not", intent.title)
        return sentence(f"The app {'does not' if is_denial else 'prevents'} {subject}")
    if intent.kind == "change":
        if found := re.fullmatch(MADE, subject):
            return sentence(f"{found[1]} {_is(found[1])} now {found[2]}")
        return sentence(f"The app should now {lowered(intent.title)}") if DOES.match(intent.title) else ""
    if found := SHOULD.fullmatch(subject):
        return sentence(f"{found[1]} should now {found[2]}")
    if subject.startswith("missing "):
        subject = subject.removeprefix("missing ")
        return sentence(f"{subject} {_is(subject)} no longer missing")
    if found := GOING_ON.fullmatch(subject):
        return sentence(f"{found[1]} {_is(found[1])} {'now' if found[2] else 'no longer'} {found[3]}")
    if found := FAULT.fullmatch(subject):
        return sentence(f"There is no more {found[1]}")
    return sentence(f"The fault with {subject} is gone")


def setting(intent: Intent) -> list[str]:
    """The screen that the title asks for."""
    return [step for pattern, step in SETTINGS if re.search(pattern, intent.title, re.IGNORECASE)]


def occasion(intent: Intent) -> str:
    """The step that the title's own "when" gives."""
    found = OCCASION.search(intent.subject)
    if not found:
        return ""
    if re.match(r"\w+ing\b", found[1]):
        return sentence(f"Try {found[1]}")
    return sentence(f"Try it {found[0].strip()}")


def imperative(phrase: str) -> str:
    """ "deleting tags" gives "delete tags"."""
    verb, _, rest = phrase.partition(" ")
    if not verb.endswith("ing"):
        return phrase
    stem = verb[:-3]
    forms = (stem, f"{stem}e", stem[:-1])
    if known := next((form for form in forms if action_of(form)), ""):
        return f"{known} {rest}".strip()
    return f"try {phrase}"


def _is(subject: str) -> str:
    head = re.split(r" (?:in|on|of|for|from|to|at|with) ", subject)[0]
    return "are" if re.search(r"[^su]s$", head) else "is"
