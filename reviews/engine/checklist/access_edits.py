"""The edits that change who may do what. Code that only stands near a check, or moves one, is none."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.checklist.messages import DENIES, message_in
from reviews.engine.checklist.reading import Reading
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import IMPORT, LOG_CALL, ChangedLine, all_added, all_removed
from reviews.engine.signals.gate_names import gate_in

# Beside those of signals/gate_names.py, whose loss is a risk: these too say who gets in.
WRAPPER = re.compile(
    r"\b(?:admin_view|(?<=@)requires?_(?:admin|login|auth|role|perm)\w*|login_not_required"
    r"|AllowAny|IsAuthenticatedOrReadOnly"
    r"|Is[A-Z]\w+(?=[\],)])|public(?=Procedure)"
    r"|(?:permission|authentication)_(?:classes|required)|\w*Permissions?(?:Required)?Mixin"
    r"|@(?:Roles|Public|UseGuards)"
    r"|(?:auth|admin)\w*(?:ActionClient|Procedure)|(?:auth|authorize)(?=\([\"']))\b"
)
RIGHT = (
    r"(?i:is_?(?:staff|(?:super_?|team_?|org_?)?(?:admin|user)|owner|authenticated|anonymous"
    r"|member|manager|moderator"
    r"|guest|logged_?in|signed_?in|read_?only_?user)|has_?(?:\w*perm\w*|role|\w*access))\b|perms\.[\w.]+"
    r"|can_?(?i:view|read|edit|update|delete|create|manage|access|configure|execute|invite|write)\w*"
    r"|\w*[rR]ole(?= ?[!=]=| (?:not )?in\b)|(?:owner\w*|user(?:_id|Id"
    r"|\.id)?)(?= ?[!=]==? ?[\w.?]*(?i:user|owner))"
)
PLAN = (
    r"(?i:is_?(?:pro|premium|subscribed|free_?(?:plan|tier))"
    r"|has_?(?:active_?)?(?:subscription|licen[sc]e|plan)"
    r"|(?:is_)?billing_?enabled)\b|(?i:plan|tier)(?= ?[!=]=| (?:not )?in\b)"
)
TERM = (
    rf"""(not |!)?[\w.?]{{0,80}}?(?<![A-Za-z])({RIGHT}|{PLAN})( ?[!=]==? ?[\w."']+| in [^:]+"""
    rf"""|\(["'][^()]*\))?"""
)
MAY_HOLD_A_TERM = re.compile(
    r"(?i)(?<![a-z])(?:is|has|can)(?-i:[_A-Z])|perms|role|owner|user|billing|plan|tier"
)
DECIDES = re.compile(r"\b(?:if|elif|unless|return|and|or)\b|&&|\|\||\s\?(?:\s|$)")
DECIDER = r"(?i:has_\w*permission|test_func)|can(?:_[a-z]|[A-Z])\w+"
ADDRESS = r"""["'`]\^?/?[\w<:-]*/[^"'`\s]*["'`]|["'`]/["'`]"""
QUERY = re.compile(r"(?:get_object_or_404|\.filter|\.objects\.\w+)\(")
TOOLING = r"(?:^|/)(?:management/commands|scripts?|seeds?)/"
MAX_EDITS = 200


class AccessEdit(NamedTuple):
    what: str  # the check, without its layout
    ref: CodeRef
    symbol: str
    is_added: bool
    is_in_new_code: bool  # or, for a removed one, in code that went with it
    message: str = ""  # of its refusal
    refuses: bool = False  # it is known to turn a caller away


def access_edits(reading: Reading) -> list[AccessEdit]:
    found = (
        edit
        for file in reading.screens.files
        if not re.search(TOOLING, file.path)
        for is_added in (True, False)
        for edit in (*_on_lines(file, is_added), *_refusals(reading, file, is_added))
    )
    edits = [edit for edit, _ in zip(found, range(MAX_EDITS), strict=False)]

    def only_moved(edit: AccessEdit) -> bool:
        return any(
            (other.what, other.is_added) == (edit.what, not edit.is_added)
            and (other.symbol == edit.symbol or other.is_in_new_code or edit.is_in_new_code)
            for other in edits
        )

    return [edit for edit in edits if not only_moved(edit) and (edit.is_added or not edit.is_in_new_code)]


def _on_lines(file: FileScope, is_added: bool) -> Iterator[AccessEdit]:
    decides_access = re.search(r"(?i)auth|permission|polic(?:y|ies)|access|guard", file.path)
    for line in all_added(file) if is_added else all_removed(file):
        if IMPORT.match(line.code) or LOG_CALL.match(line.code) or _is_imported(file, line, is_added):
            continue
        checks = list(_checks_in(line))
        if not checks and decides_access and re.match(r"\s*(?:(?:el)?if|return)\b", line.code):
            name = _symbol(file, line.number, is_added).rpartition(".")[2]
            checks = [_compact(line.plain)] if gate_in(f"{name}(") or re.fullmatch(DECIDER, name) else []
        edits = (_edit(file, check, line.number, line.anchor, is_added) for check in checks)
        yield from (edit for edit in edits if not _is_idle_filter(file, edit, line))


def _is_idle_filter(file: FileScope, edit: AccessEdit, line: ChangedLine) -> bool:
    """A filter by owner changes nobody's rights if it was there already, or comes and goes with its query."""
    if not re.fullmatch(r"\w+[=:] ?[\w.]+", edit.what):
        return False
    own, other = (all_added, all_removed) if edit.is_added else (all_removed, all_added)
    code = "\n".join(each.plain for each in other(file))
    has_left = _compact(code).count(_compact(edit.what)) >= sum(edit.what in each.plain for each in own(file))
    near = (each.plain for each in own(file) if 0 <= line.number - each.number <= 2)
    is_whole_query = any(".objects." in text for text in near)
    return has_left or (is_whole_query and not QUERY.search(code))


def _is_imported(file: FileScope, line: ChangedLine, is_added: bool) -> bool:
    if not re.fullmatch(r"\s*\w+,?", line.code):
        return False
    above = reversed((file.new_lines if is_added else file.old_lines)[max(line.number - 40, 0) : line.number])
    return bool(IMPORT.match(next((text for text in above if text[:1].strip()), "")))


def _checks_in(line: ChangedLine) -> Iterator[str]:
    if not re.match(r"\s*(?:export )?(?:async )?(?:def|function) ", line.code):
        rights = "".join(re.findall(r"""\((["'][\w.:, "'-]+)\)""", line.plain))
        names = {gate_in(line.code), *WRAPPER.findall(line.code)} - {""}
        yield from (name + _compact(rights) * ("=" not in name) for name in sorted(names))
    if (
        MAY_HOLD_A_TERM.search(line.plain)
        and DECIDES.search(line.plain)
        and not re.search("assistant", line.plain)
    ):
        either = "|" * bool(re.search(r"\bor\b|\|\|", line.plain))
        yield from (
            either + _compact("".join(found.groups(""))) for found in re.finditer(TERM, line.plain[:300])
        )


def _refusals(reading: Reading, file: FileScope, is_added: bool) -> Iterator[AccessEdit]:
    """The conditions under which a caller is denied, which the other side lacks."""
    text, other = (file.new_text, file.old_text) if is_added else (file.old_text, file.new_text)
    for branch in reading.branches(file, not is_added) if DENIES.search(text) else ():
        is_a_switch = re.fullmatch(r"(?:not |!)?(?:settings|process\.env)\.\w+", branch.condition.strip())
        if (
            not is_a_switch
            and DENIES.search(branch.exit)
            and _compact(branch.condition) not in _compact(other)
        ):
            hunks = file.hunks_from(0, branch.last)
            anchor = branch.first if is_added else hunks[-1].anchors[0]
            edit = _edit(file, _compact(branch.condition), branch.first, anchor, is_added)
            yield edit._replace(message=message_in(branch.exit), refuses=True)


def _edit(file: FileScope, what: str, number: int, anchor: int, is_added: bool) -> AccessEdit:
    lines, other = (file.new_lines, file.old_text) if is_added else (file.old_lines, file.new_text)
    symbol = _symbol(file, number, is_added)
    address = re.search(ADDRESS, lines[number - 1][:300])
    has_name = not symbol or re.search(rf"\b{re.escape(symbol.partition('.')[0])}\b", other)
    is_new = not other or not has_name or bool(address and address[0] not in other)
    return AccessEdit(
        what,
        CodeRef(file=file.path, line=anchor),
        symbol or "".join(address.group() if address else ""),
        is_added,
        is_new,
    )


def _symbol(file: FileScope, number: int, is_added: bool) -> str:
    """A decorator belongs to what follows it."""
    path, text, lines = (
        (file.path, file.new_text, file.new_lines)
        if is_added
        else (file.old_path, file.old_text, file.old_lines)
    )
    if lines[number - 1].lstrip().startswith("@"):
        below = enumerate(lines[number : number + 20], number + 1)
        number = next(
            (at for at, line in below if re.match(r"\s*(?:async |def |class |export |\w+\()", line)), number
        )
    return read_definitions(path, text).symbol_at(number)


def _compact(code: str) -> str:
    return "".join(code.split()).replace("'", '"')
