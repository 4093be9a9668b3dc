"""Who may do what: signed out, someone else, a lower role, and the one who still may."""

import re

from reviews.engine.checklist.access_edits import PLAN, RIGHT, AccessEdit, access_edits
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.endpoints import new_places
from reviews.engine.checklist.messages import forbidden_deed
from reviews.engine.checklist.phrases import (
    address_of,
    in_words,
    lowered,
    name_of,
    named,
    quoted,
    stems,
    steps_to,
)
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.places.access import ADMIN
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.rules.quoting import quote
from reviews.engine.signals.code_lines import all_added, all_removed, words_of
from reviews.engine.wording import listing

ABOUT_ACCESS = re.compile(
    r"(?i)\b(?:permissions?|authori[sz]\w+|authentication|access (?:check|control)s?"
    r"|privileges?|idor|guards?|unauthori[sz]ed|unauthenticated|anonymous users?"
    r"|(?:only|non)[ -](?:admin|owner|staff|member)s?|(?:admin|owner|staff)s?[ -]only)\b"
)
ABOUT_PERMISSIONS = r"(?i)permission|authori[sz]|access c|privilege|\bidor\b"
SPEAKS_OF_RIGHTS = {"auth", "permission", "permissions", "role", "owner", "token", "session", "can", "member"}
SOMEONE_ELSE = "another user who does not own it"
LOWER_ROLE = "a member with the lowest role"
OWNER = "its owner"
# The words of a check, who then lacks the right, and who has it. The first match wins.
ROLES = (
    (r"admin|staff|super ?user", "an ordinary user, who is not an admin", "an admin"),
    (r"owner", SOMEONE_ELSE, OWNER),
    (r"role|manager|moderator", LOWER_ROLE, "the member with the highest role"),
    (r"perm|\bcan\b|access", "a user who was not given access to it", "its owner or an admin"),
    (r"token|api key|signature", "someone whose token is for something else", "someone with a valid token"),
    (r"user id|request user", SOMEONE_ELSE, OWNER),
    (r"login|logged|signed|authenticated|anonymous|session|protected|\bauth\b", "", "a signed-in user"),
)
MAX_EDITS_PLACED = 6


def access_check(
    code: str,
    place: Place | None,
    is_removed: bool = False,
    message: str = "",
    control: Control | None = None,
    has_roles: bool = False,
) -> ManualCheck:
    """`code` is the check itself. With a `control`, it only decides whether that shows."""
    known = next(((a, b) for pattern, a, b in ROLES if re.search(pattern, in_words(code))), None)
    is_owned = not place or "<" in place.address
    is_for_admins = bool(place and place.who == ADMIN)
    lower, entitled = known or (ROLES[0][1:] if is_for_admins else ROLES[1 if is_owned else 3][1:])
    is_ranked = has_roles and entitled.startswith(OWNER)
    others = [SOMEONE_ELSE] * is_owned + [lower] + [LOWER_ROLE] * is_ranked if lower else []
    others = list(dict.fromkeys(others))
    deed, is_api = forbidden_deed(message), bool(place and place.method)
    way = steps_to(place, control.label if control else "")[: 1 if deed else None]
    way += [f"Look for {named(control)}."] if control else [f"Try to {deed}."] if deed else []
    first, *rest = way or ["Use the feature that this change is about."]
    same = " at the same address" * bool(place and is_owned)
    steps = [
        f"As {entitled}, {lowered(first)}",
        *rest,
        f"Signed out{', with no token' * is_api}, do the same{same}.",
        *(f"Do the same as {who}." for who in others),
    ]
    if deed and not known:  # the check is on the thing, so nobody may
        expected = f"It is refused with {quoted(message)}, and the others are refused too."
    elif control:
        expected = f"Only {entitled} sees it."
    else:
        refused = "refused" if is_api else "refused or sent to sign in"
        refused += f", with {quoted(message)}" * bool(message and known)
        expected = f"Only {entitled} gets through. Everyone else is {refused}, and nothing changes."
    if is_removed:
        expected += " If they now get through, ask the author whether that is meant."
    used = place and f"{'call' if is_api else 'use'} {name_of(place)}"
    target = deed or (f"see {named(control)}" if control else used or "use the changed feature")
    people = listing([entitled, "signed out", *others], 5)
    return ManualCheck(f"Check who may {target}", steps, expected, place=place, who=people)


def access_checks(reading: Reading) -> list[Suggestion]:
    """One item. It is a must, unless all the checks stand in new code and the title is silent."""
    edits = access_edits(reading)
    is_said = bool(reading.intent and ABOUT_ACCESS.search(reading.intent.title))
    old = [edit for edit in edits if not edit.is_in_new_code]
    if not (old or (edits and is_said)):
        return _by_title(reading) or _for_what_is_new(reading, edits)
    placed = [(edit, reading.place_at(edit.ref)) for edit in (old or edits)[:MAX_EDITS_PLACED]]
    edit, place = min(
        placed, key=lambda each: (not each[1], not forbidden_deed(each[0].message), not each[0].is_added)
    )
    fitting = [each for each in reading.change_places if stems(each.address) & reading.topic]
    if not place or (is_said and not stems(place.address) & reading.topic and not edit.message):
        place = reading.best(fitting) or place or reading.best(reading.change_places)
    code = " ".join(
        each.what for each, _ in placed if each.ref.file == edit.ref.file and each.is_added == edit.is_added
    )
    if re.search(PLAN, code):
        check = _plan_check(reading, edit, place)
    else:
        code = edit.what if edit.message else code
        control = _guarded_control(reading, edit)
        check = access_check(code, place, not edit.is_added, edit.message, control, reading.has_roles)
        if not control and all(re.search(RIGHT, each.what) and not each.refuses for each, _ in placed):
            check = check._replace(expected=_unsure(reading))
    verb = "adds or changes" if edit.is_added else "removes"
    check = check._replace(why=f"The change {verb} the check {quote(edit.what.lstrip('|'))}, at {edit.ref}.")
    identity = ("access", address_of(place) if place else edit.ref.file)
    return [Suggestion(identity, check, "must", [each.ref for each in old or edits])]


def _unsure(reading: Reading) -> str:
    """A mere condition may hide a part of a page, and so does not say who is turned away."""
    said = "Nobody gets an error page. Each sees only what is meant for them, or is refused."
    return f"{said} {reading.intent.claim}" if reading.intent else said


def _by_title(reading: Reading) -> list[Suggestion]:
    """The author says that permissions change, though no known check stands on a changed line."""
    intent = reading.intent
    if (
        not intent
        or re.match("(?i)allow|let", intent.title)
        or not re.search(ABOUT_PERMISSIONS, intent.title)
    ):
        return []
    lines = (line for file in reading.screens.files for line in (*all_added(file), *all_removed(file)))
    is_borne_out = intent.kind == "fix" or any(SPEAKS_OF_RIGHTS & set(words_of(line.code)) for line in lines)
    if not (is_borne_out and reading.screens.files and (place := reading.best(reading.change_places))):
        return []
    check = access_check("", place, has_roles=reading.has_roles)._replace(
        expected=_unsure(reading),
        why="The change's title speaks of permissions.",
    )
    return [Suggestion(("access", address_of(place)), check, "must", reading.changed_lines())]


def _for_what_is_new(reading: Reading, edits: list[AccessEdit]) -> list[Suggestion]:
    """A new address for one record, unless an added test already tries to get in."""
    for place, ref in new_places(reading):
        if (
            "<" in place.address
            and place.who != "anyone"
            and (edits or place.who)
            and not any(test.is_refusal for test in reading.tests)
        ):
            check = access_check("", place, has_roles=reading.has_roles)._replace(
                why=f"This address or method is new, at {ref}."
            )
            return [Suggestion(("access", address_of(place)), check, "should", [ref])]
    return []


def _guarded_control(reading: Reading, edit: AccessEdit) -> Control | None:
    """The one right below a condition in markup."""
    lines = reading.analysis.scope.by_path[edit.ref.file].new_lines
    if not re.search(r"\{%|&&|v-if|\? \(|\{#if", "".join(lines[edit.ref.line - 1 : edit.ref.line])):
        return None
    below = (each for each in reading.screens.of(edit.ref.file) if 0 <= each.line - edit.ref.line <= 4)
    return next((each for each in below if each.label), None)


def _plan_check(reading: Reading, edit: AccessEdit, place: Place | None) -> ManualCheck:
    texts = (each.control.label for each in reading.screens.new if each.path == edit.ref.file)
    notice = next(
        (text for text in texts if re.search(r"(?i)plan|upgrade|\bpro\b|premium|subscri", text)), ""
    )
    first, *rest = steps_to(place) or ["Use the feature that this change is about."]
    steps = [
        f"On an account whose plan does not include it, {lowered(first)}",
        *rest,
        "Do the same on a plan that includes it.",
        f"Do the same signed out, and as {LOWER_ROLE if reading.has_roles else SOMEONE_ELSE}.",
    ]
    expected = (
        f"Without the plan it cannot be used{f', and the notice says {quoted(notice)}' * bool(notice)}. "
        "With the plan it still works, and the others get no further than before."
    )
    scenario = f"Check which plans may use {name_of(place) if place else 'the changed feature'}"
    return ManualCheck(
        scenario, steps, expected, place=place, who="an account without the plan, then one with it"
    )
