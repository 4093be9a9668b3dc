"""What a change put in the place of a value that it took away."""

import re

from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.stale_tests.losses import Loss
from reviews.engine.stale_tests.sources import Sources

NEARBY_LINES = 20


def successor_of(wanted: Matcher, loss: Loss, sources: Sources) -> SourceValue | None:
    """What stands where the lost value stood, when that is plain to see."""
    old, hunk = loss.item, loss.place(wanted)[0]
    if loss.is_translation:
        return next(iter(sources.translations.named(old.key)), None)
    if len(hunk.added) != len(hunk.removed):
        return None
    index = old.line - hunk.old_start
    before = "\n".join(hunk.removed[max(index - NEARBY_LINES, 0) : index + NEARBY_LINES])
    there = [
        new
        for new in sources.values(loss.file.path)
        if (new.line, new.kind, new.attribute, bool(new.key))
        == (hunk.new_start + index, old.kind, old.attribute, bool(old.key))
        and not re.search(
            rf"""["'>]{re.escape(new.key or new.value)}["'<]|\b{re.escape(new.value)}:""", before
        )
    ]
    return there[0] if len(there) == 1 else None


def in_other_element(loss: Loss, sources: Sources) -> SourceValue | None:
    old, file = loss.item, loss.file
    items = sources.values(file.path) if not loss.is_translation else []
    same = (new for new in items if (new.value, new.attribute) == (old.value, old.attribute))
    return next((new for new in same if new.tag not in ("", old.tag) and new.line in file.citable), None)
