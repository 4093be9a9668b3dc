"""Compares two runs, capture by capture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reviews.engine.differences import answers
from reviews.engine.differences.access import access_edit, answer_of, goes_to_sign_in
from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Capture, Captured, TestName
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.pairing import ROUTE_LIST, by_test, partners
from reviews.engine.differences.places import address_of, place_of
from reviews.engine.differences.varying import masked, tokens, without_numbers

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass(eq=False)
class Pair:
    """Only a mail or a route that one side lacks has no partner; `base` and `head` are then the same."""

    test: TestName
    base: Capture
    head: Capture
    earlier: Sequence[Capture] = ()  # all of the test's captures on the head
    position: int = 0  # among those
    edits: list[Edit] = field(default_factory=list)
    has_diverged: bool = False  # an earlier request fared otherwise, so the two sides hold other data

    @cached_property
    def place(self) -> str:
        # An error's page does not tell what the address serves.
        failed = self.head.status >= 400 and self.base.status < 400
        return place_of(self.base if failed else self.head)

    @property
    def has_partner(self) -> bool:
        return self.base is not self.head


class Runs:
    def __init__(self, base: Captured, head: Captured, bodies: Bodies) -> None:
        self._bodies = bodies
        self.base, self.head = by_test(base), by_test(head)
        self._routes = {capture.route for capture in base.captures if capture.route}
        self._lists_routes = any(capture.kind == "route" for capture in base.captures)
        self._subjects = {_subject(capture) for capture in base.captures if capture.kind == "mail"}
        self.unpaired: set[TestName] = self.base.keys() - self.head.keys()
        self.pairs = [pair for test in self.head for pair in self._of_test(test)]
        self._find_growth()
        self._fold_into_open_doors()
        self._fold_into_new_routes()

    def _of_test(self, test: TestName) -> Iterator[Pair]:
        old, new = self.base.get(test, []), self.head[test]
        found = {right: old[left] for left, right in partners(old, new).items()}
        paired = set(map(id, found.values()))
        lone = [c for c in old if id(c) not in paired] + [c for at, c in enumerate(new) if at not in found]
        took_same_path = all(c.kind == "mail" or c.visitor != "test" for c in lone)
        errors = [line for capture in old for line in capture.console]
        own_requests = _own_requests(new, found)
        has_diverged = False
        for at, head in enumerate(new):
            pair = Pair(test, found.get(at, head), head, new, at, has_diverged=has_diverged)
            if pair.has_partner:
                pair.edits = list(self._edits(pair, own_requests.get(at), errors))
                has_diverged |= test != ROUTE_LIST and _diverges(pair.base, head)
            elif head.is_unvisited:
                pair.edits = list(self._new_route(head))
            elif head.kind == "mail" and (took_same_path if old else self._is_new_mail(head)):
                pair.edits = [self._lone_mail(head, is_sent=True)]
            elif head.visitor == "test":
                self.unpaired.add(test)
            if pair.has_partner or pair.edits:
                yield pair
        for base in (capture for capture in old if id(capture) not in paired):
            if base.kind == "mail" and took_same_path:
                yield Pair(test, base, base, new, len(new), [self._lone_mail(base, is_sent=False)])
            elif base.visitor == "test":
                self.unpaired.add(test)

    def _is_new_mail(self, mail: Capture) -> bool:
        return bool(self.base) and _subject(mail) not in self._subjects

    def _lone_mail(self, mail: Capture, is_sent: bool) -> Edit:
        sentence = "is now sent" if is_sent else "is no longer sent"
        text = self._bodies.opening(mail)
        words = frozenset(tokens(f"{mail.subject} {text}"))
        edit = Edit("mail", sentence, identity=(sentence, _subject(mail)))
        return edit._replace(after=text, came=words) if is_sent else edit._replace(before=text, gone=words)

    def _new_route(self, head: Capture) -> Iterator[Edit]:
        if not self._lists_routes or head.route in self._routes:
            self.unpaired.add(ROUTE_LIST)
        elif answers.has_failed(head):
            yield answers.error_edit(None, head)
        elif head.visitor != "test":
            absent = head.model_copy(update={"status": 404, "body": "", "location": ""})
            yield from filter(None, [access_edit(absent, head, None, True, self._bodies)])

    def _edits(self, pair: Pair, own: tuple[Capture, Capture] | None, errors: list[str]) -> Iterator[Edit]:
        old, new = pair.base, pair.head
        is_new = self._is_new_route(*(own or (old, new)))
        if new.is_unvisited and answers.has_failed(new):
            if not answers.has_failed(old) and (old.url == new.url or old.status != 404):
                yield answers.error_edit(old, new)
        elif new.visitor != "test":
            # What the base failed to make is not there to be refused.
            if not (pair.has_diverged and old.status == 404 and not is_new):
                yield from filter(None, [access_edit(old, new, own, is_new, self._bodies)])
        elif new.kind == "response" and (edit := answers.status_edit(old, new, is_new)):
            if edit.kind == "new":
                yield edit._replace(after=self._bodies.opening(new) or answer_of(new))
            elif not pair.has_diverged or edit.kind == "error":
                yield _as_opened(pair, edit)
        elif not answers.has_failed(new):
            yield from answers.console_edits(errors, new) if new.console else ()
            yield from self._same_status(pair)

    def _same_status(self, pair: Pair) -> Iterator[Edit]:
        old, new = pair.base, pair.head
        moved, retyped = answers.target_edit(old, new), answers.type_edit(old, new)
        if not pair.has_diverged:
            yield from filter(None, (moved, retyped, answers.queries_edit(old, new)))
        is_elsewhere = new.kind == "page" and address_of(old.url) != address_of(new.url)
        if not (retyped or is_elsewhere or 300 <= new.status < 400):
            yield from self._bodies.edits(old, new)

    def _is_new_route(self, old: Capture, new: Capture) -> bool:
        if old.status == 405:
            return new.status != 405
        # A framework that names no routes cannot tell a missing route from a missing row.
        return old.status == 404 != new.status and not old.route and new.route not in self._routes

    def _fold_into_open_doors(self) -> None:
        """Where a signed-out visitor gets in, it is no more news that a user does."""
        opened = {
            pair.place: edit
            for pair in self.pairs
            for edit in pair.edits
            if pair.head.visitor == "signed_out" and pair.head.status < 400
            if edit.weight == "critical" or edit.sentence.startswith("is new")
        }
        for pair in self.pairs:
            if (door := opened.get(pair.place)) and pair.head.status < 400:
                pair.edits = [
                    door._replace(before=e.before, after=e.after) if e.kind in ("access", "new") else e
                    for e in pair.edits
                ]

    def _fold_into_new_routes(self) -> None:
        """A new route's own 404 differs from the answer to an unknown address, which says nothing more."""
        new = {pair.place for pair in self.pairs for edit in pair.edits if edit.kind == "new"}
        for pair in self.pairs:
            if pair.place in new and pair.base.status == pair.head.status == 404:
                pair.edits = []

    def _find_growth(self) -> None:
        routes: dict[tuple[str, str], list[Pair]] = defaultdict(list)
        for pair in self.pairs:
            is_alike = pair.base.status == pair.head.status < 400 and not pair.has_diverged
            if is_alike and pair.head.queries is not None and pair.head.visitor == "test":
                routes[pair.place, str(pair.head.status)].append(pair)
        for pairs in routes.values():
            seen = [(p.base, p.head, len(self._bodies.by_name.get(p.head.body, b""))) for p in pairs]
            for pair in pairs if answers.grows_with_rows(seen) else ():
                pair.edits = [
                    answers.growth_edit(edit, pair.base, pair.head) if edit.kind == "queries" else edit
                    for edit in pair.edits
                ]


def _as_opened(pair: Pair, edit: Edit) -> Edit:
    """No hook repeats a request that the test itself sent signed out. The sign-in page shows that it was."""
    old, new = pair.base, pair.head
    is_opened = edit.kind == "access" and goes_to_sign_in(old) and 200 <= new.status < 300
    if not is_opened or new.is_signed_in or new.method != "GET":
        return edit
    sentence = "now lets in signed-out visitors, whom it turned away before"
    return edit._replace(sentence=sentence, weight="critical", identity=(sentence,))


def _diverges(old: Capture, new: Capture) -> bool:
    if new.visitor != "test" or new.kind != "response" or new.method in SAFE_METHODS:
        return False
    return old.status // 100 != new.status // 100 or goes_to_sign_in(old) != goes_to_sign_in(new)


def _own_requests(new: Sequence[Capture], found: dict[int, Capture]) -> dict[int, tuple[Capture, Capture]]:
    """For each repeat by a hook, the test's request that follows it."""
    own, following = {}, {}
    for at in reversed(range(len(new))):
        request = new[at].method, new[at].url
        if new[at].visitor == "test" and at in found:
            following[request] = found[at], new[at]
        elif new[at].visitor != "test" and request in following:
            own[at] = following[request]
    return own


def _subject(mail: Capture) -> str:
    return without_numbers(masked(mail.subject))
