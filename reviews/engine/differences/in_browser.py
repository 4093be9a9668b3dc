"""What Chromium showed of a page, as edits."""

from reviews.engine.differences.answers import error_shape
from reviews.engine.differences.causes import Cause, Causes
from reviews.engine.differences.drawn import Drawn
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.sentences import MAX_EXCERPT, quoted
from reviews.engine.differences.varying import masked, shown
from reviews.engine.pages.claims import on_screens
from reviews.engine.pages.judge import VARYING, Observation


def was_drawn(drawn: Drawn) -> bool:
    return any(not judgement.obstacle for judgement in drawn.screens.values())


def fault_edit(found: Observation) -> Edit:
    details = tuple(shown(masked(line), 300) for line in found.details[:12])
    what = found.sentence.removeprefix("now ").partition(" by ")[0]
    edit = Edit(found.kind, found.sentence, weight=found.weight, details=details, identity=(what,))
    if [line.partition(" ")[0] for line in details] == ["Before:", "After:"]:
        before, after = (line.partition(" ")[2] for line in details)
        more = {"error": ("",), "status": (VARYING.sub("", after.partition(" (")[0]),)}.get(found.kind, ())
        return edit._replace(before=before, after=after, identity=(what, *more))
    if found.kind == "error" and details:
        return edit._replace(after=details[0], identity=("console", error_shape(details[0])))
    return edit._replace(after="\n".join(details)[:MAX_EXCERPT])


def looks_edit(drawn: Drawn, cause: Cause | None, causes: Causes) -> Edit:
    screens = [screen for screen, judgement in drawn.screens.items() if judgement.looks]
    before, after = (
        shown("\n".join(dict.fromkeys(lines)), MAX_EXCERPT)
        for lines in (
            [line for screen in screens for line in drawn.screens[screen].looks.removed],
            [line for screen in screens for line in drawn.screens[screen].looks.added],
        )
    )
    sentence = on_screens("looks different", screens, drawn.screens)
    if before or after:
        text = quoted((after or before).partition("\n")[0])
        sentence = on_screens(f"{'now' if after else 'no longer'} shows {text}", screens, drawn.screens)
    # Pixels are no steady ground for a key, so it stands on the lines that made them.
    lines = causes.text_of(cause.line.file) if cause else ""
    # Words that came or went must not hide behind another page's new colour.
    effect = "shows " if after else "hides " if before else ""
    return Edit("looks", sentence, before, after, identity=(effect + lines,))
