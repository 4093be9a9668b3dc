"""Who gets in."""

from collections.abc import Collection
from urllib.parse import unquote

from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Capture
from reviews.engine.differences.edits import Edit, Weight
from reviews.engine.differences.places import address_of, place_of
from reviews.engine.differences.varying import GAP, masked, shown
from reviews.engine.pages.judge import SIGN_IN_PATH

VISITORS = {"signed_out": "signed-out visitors", "other_user": "another user"}


def answer_of(capture: Capture) -> str:
    target = f" to {shown(masked(capture.location), 200)}" if capture.location else ""
    error = f" ({shown(masked(capture.error), 300)})" if capture.error else ""
    return f"{capture.status or 'No answer'}{target}{error}"


def goes_to_sign_in(capture: Capture) -> bool:
    """By the page's name, or by its being told where to come back to."""
    path, _, query = capture.location.partition("?")
    own = unquote(capture.url.partition("?")[0])
    comes_back = capture.method == "GET" and len(own) > 1 and f"={own}" in unquote(query) and own not in path
    return 300 <= capture.status < 400 and (comes_back or bool(SIGN_IN_PATH.search(path)))


def is_turned_away(capture: Capture) -> bool:
    return capture.status in (401, 403) or goes_to_sign_in(capture)


def access_edit(
    old: Capture, new: Capture, own: tuple[Capture, Capture] | None, is_new: bool, bodies: Bodies
) -> Edit | None:
    """For a hook's request. `own` is the test's request that it repeats, on both sides."""

    def is_refused(capture: Capture) -> bool:
        return is_turned_away(capture) or capture.status == 404 or bodies.is_sign_in_form(capture)

    def is_served(capture: Capture, side: int) -> bool:
        """A redirect lets in if it is the one that the test got, as after a form is saved."""
        like_own = own and (own[side].status, _target(own[side])) == (capture.status, _target(capture))
        return not is_refused(capture) and (
            200 <= capture.status < 300 or (300 <= capture.status < 400 and bool(like_own))
        )

    def edit(weight: Weight, sentence: str) -> Edit:
        return Edit("access", sentence, answer_of(old), answer_of(new), weight, identity=(sentence,))

    if (old.status, old.body, old.location) == (new.status, new.body, new.location):
        return None
    # A route's parameters were filled in from a test's request, so one side may have asked for no row.
    if new.is_unvisited and old.url != new.url and 404 in (old.status, new.status) and not is_new:
        return None
    who = VISITORS[new.visitor]
    # Where the test's own request found nothing on the base, there was nothing to refuse.
    was_absent = is_new or (own is not None and own[0].status in (404, 405) and old.status in (404, 405))
    if was_absent and not is_new and own and own[0].route:
        return None  # the route is as open as it was, and the test's own request tells of the row
    if was_absent:
        # A page that names no row is meant for every user.
        is_telling = new.visitor == "signed_out" or GAP in place_of(new)
        return edit("must", f"is new, and open to {who}") if is_telling and is_served(new, 1) else None
    if is_refused(old) and is_served(new, 1):
        if new.method == "GET" and new.status >= 300:  # that page may turn them away in its turn
            return edit("must", f"now sends {who} on to {shown(masked(_target(new)), 200)}")
        return edit("critical", f"now lets in {who}, whom it turned away before")
    if is_served(old, 0) and is_refused(new):
        is_gone = new.status == 404 and own is not None and own[1].status == 404
        return None if is_gone else edit("must", f"now turns away {who}")
    if is_refused(old) and not is_refused(new) and not 300 <= new.status < 400:
        return edit("must", f"no longer turns away {who}, and answers {new.status or 500}")
    if 300 <= old.status < 400 and not is_served(old, 0) and is_served(new, 1):
        return edit("must", f"now lets in {who}, whom it sent elsewhere before")
    if is_served(old, 0) and 300 <= new.status < 400 and not is_served(new, 1):
        return edit("must", f"now sends {who} elsewhere")
    return None


def unless_a_row_came(edit: Edit, old: Capture, served: Collection[str]) -> Edit:
    """For a request that ran no changed line. Its 404 is a refusal only if a test was served that row."""
    if edit.weight != "critical" or not (old.is_unvisited and old.status == 404):
        return edit
    tail = old.route[max(old.route.rfind(">"), old.route.rfind("}")) + 1 :]
    row = (old.url.removesuffix(tail) or old.url).rstrip("/") + "/"
    if any(f"{url.partition('?')[0]}/".startswith(row) for url in served):
        return edit
    sentence = f"now answers {VISITORS[old.visitor]}, who found nothing there before"
    return edit._replace(sentence=sentence, weight="must", identity=(sentence,))


def _target(capture: Capture) -> str:
    return address_of(capture.location)
