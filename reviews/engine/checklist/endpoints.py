"""A new address, a new method on an endpoint, and an address that is gone."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.actions import DISMISSES, action_of
from reviews.engine.checklist.added_tests import AddedTest
from reviews.engine.checklist.phrases import address_of, name_of, quoted, quoted_list, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screens import Shown
from reviews.engine.checklist.showing import conditions_of
from reviews.engine.checklist.texts import is_readable
from reviews.engine.schema import CodeRef
from reviews.engine.signals.code_lines import all_added

MAX_NEW = 2
# A view's class takes a new method with no new route.
HANDLES = re.compile(
    r"\b(Destroy|Create|Update)ModelMixin\b|^\s+(?:async )?def (destroy|delete|post|put|patch)\(self, request"
)
METHODS = {"destroy": "DELETE", "create": "POST", "update": "PATCH"}
RESULTS = {
    "GET": "the body is what you asked for",
    "DELETE": "it is gone when you ask for it again",
    "POST": "the result shows in the app",
}


def endpoint_checks(reading: Reading, filled: set[str]) -> Iterator[Suggestion]:
    """`filled` holds the addresses whose fields have an item."""
    new = list({address_of(place): (place, ref) for place, ref in new_places(reading)}.values())
    pages = {place.address for place, _ in new if not place.method}
    new = [
        (place, ref) for place, ref in new if not (place.method and place.address in pages)
    ]  # a page's own form
    new = [(place, ref) for place, ref in new if place.address not in filled]
    for place, ref in new[:MAX_NEW]:
        check = request_check(reading, place) if place.method else _page_check(reading, place)
        check = check._replace(why=f"This address or method is new, at {ref}.")
        topic = f"{place.address} {place.name} {check.scenario} {'endpoint' * bool(place.method)}"
        yield Suggestion(("new", address_of(place)), check, "should", [ref], topic)
    changes = reading.analysis.impact.route_changes
    change = next(
        (each for each in changes if each.kind != "renamed" and each.old and not each.redirected), None
    )
    if change and change.old:
        old = reading.places.of_route(change.old)._replace(name="")
        ref = CodeRef(file=change.file, line=change.line)
        moved = change.new and reading.places.of_route(change.new)
        expected = (
            f"It leads to {moved.address}. If it is not found, bookmarks and links to it break."
            if moved
            else 'It says "not found", with no server error, and nothing in the app links to it.'
        )
        why = f"This route was {change.kind}, at {ref}."
        check = ManualCheck(
            f"Try the old address {address_of(old)}", steps_to(old), expected, "", "e2e", old, why=why
        )
        yield Suggestion(("old routes",), check, "should", [ref])


def new_places(reading: Reading) -> Iterator[tuple[Place, CodeRef]]:
    for change in reading.analysis.impact.route_changes:
        if change.new and change.kind == "added":
            yield reading.places.of_route(change.new), CodeRef(file=change.file, line=change.line)
    for file in reading.screens.files:
        for line in all_added(file):
            if (found := HANDLES.search(line.code)) and "import" not in line.code:
                name, ref = (found[1] or found[2]).lower(), CodeRef(file=file.path, line=line.number)
                method = METHODS.get(name, name.upper())
                places = [each for each in reading.places.of(file.path, [line.number]) if each.method]
                places.sort(key=lambda each: ("<" in each.address) == (method == "POST"))
                yield from ((place._replace(method=method), ref) for place in places[:1])


def tests_of(reading: Reading, place: Place) -> list[AddedTest]:
    return [
        test
        for test in reading.tests
        if (tested := reading.tested_places.get(test.target)) and tested.address == place.address
        if not (place.method and test.method) or test.method == place.method
    ]


def request_check(reading: Reading, place: Place) -> ManualCheck:
    status = next((test.status for test in tests_of(reading, place) if test.status.startswith("2")), "")
    result = RESULTS.get(place.method, "it has the new values when you ask for it again")
    filled = ", for one that you own" if "<" in place.address else ""
    body = ", with a valid body" if place.method in ("POST", "PUT", "PATCH") else ""
    send = f"Send {address_of(place)}"
    expected = f"It answers {status or 'with success'}, and {result}."
    data = "" if place.who == "anyone" else "Your own API token or session."
    return ManualCheck(send, [f"{send}{filled}{body}."], expected, data, "e2e", place)


def _page_check(reading: Reading, place: Place) -> ManualCheck:
    controls = [
        each
        for file in reading.screens.files
        if reading.screens.of(file.path)
        and any(each.address == place.address for each in reading.places.of(file.path))
        for each in reading.screens.of(file.path)
        if is_readable(each) and not (each.in_dialog or each.opener or each.in_row)
        if file.status == "added" and not conditions_of(reading, Shown(each, file.path))
    ]
    fields = [each.label for each in controls if each.kind in ("label", "field", "list")]
    buttons = [
        each for each in controls if each.kind in ("button", "link") and not DISMISSES.match(each.label)
    ]
    sending = (each.label for each in buttons if each.submits)
    submit = next((label for label in sending if not (does := action_of(label)) or does.verb == "add"), "")
    if fields and submit:
        steps = [f"Fill in {quoted_list(fields)}.", f"Press {quoted(submit)}."]
        expected = "It is accepted with no error, and the app shows the result."
    elif buttons:
        steps = [f"Try {quoted_list(each.label for each in buttons[:4])}."]
        expected = "Each does what its name says, and no error shows."
    else:
        steps, expected = ["Look at it on a phone too."], "It opens, with no error and nothing cut off."
    return ManualCheck(
        f"Use {name_of(place)}, which is new", [*steps_to(place), *steps], expected, "", "e2e", place
    )
