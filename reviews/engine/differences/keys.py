"""A difference's key: the same after a push or another run, for as long as the difference is."""

from collections.abc import Iterator

from reviews.engine.differences.causes import Causes
from reviews.engine.differences.edits import RISKS, Edit
from reviews.engine.differences.grouping import Group, Sighting
from reviews.engine.differences.varying import tokens, undated
from reviews.engine.keys import make_key


def key_of(group: Group, causes: Causes) -> str:
    """From what the change wrote where it can be, so that no test's data is part of it."""
    edits = [seen.edit for seen in group.telling]
    parts = {word for seen in group.telling for word in seen.literal if seen.edit.spot}
    if parts:
        parts |= {h for s in group.telling if s.cause and s.edit.action == "came" for h in s.cause.hints}
        # A number from another changed line shows in every response.
        common = frozenset.intersection(*(edit.came for edit in edits))
        parts |= {
            f"+{word}" for word in common if word.isdigit() and len(word) > 1 and causes.is_in_change(word)
        }
        parts |= {_what(seen.edit) for seen in group.telling if seen.pair and not seen.literal}
    else:
        parts = {part for seen in group.telling for part in _key_parts(seen)}
    # The key's own rule would overlook case and punctuation.
    return make_key(edits[0].family, "\0".join(sorted(parts)).encode(errors="replace").hex())


def _what(edit: Edit) -> str:
    """Without the tags about it, which differ from page to page."""
    return f"{edit.spot.rpartition(' ')[2].partition('.')[0] or edit.spot} {edit.action}"


def _key_parts(seen: Sighting) -> Iterator[str]:
    edit = seen.edit
    if edit.spot:
        yield _what(edit)
        if edit.action in ("new field", "no field"):
            yield edit.spot
        elif edit.name:
            yield f"{sorted(edit.gone)} {sorted(edit.came)}"
        elif edit.action not in ("came", "went", "reordered", "file"):
            before, after = (tokens(undated(text)) for text in (edit.before, edit.after))
            yield f"{sorted(set(before) - set(after))} {sorted(set(after) - set(before))}"
        else:
            yield edit.spot
        return
    yield "\0".join(edit.identity)
    if edit.kind == "queries" and seen.pair and edit.weight not in RISKS:
        yield f"+{(seen.pair.head.queries or 0) - (seen.pair.base.queries or 0)}"
        yield seen.cause.line.file if seen.cause else seen.place
    elif edit.kind not in ("looks", "mail") and not edit.names_its_error:
        # Accepting one open door or one failing page must not accept the next.
        yield seen.place
