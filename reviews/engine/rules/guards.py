"""A guard that was removed or loosened, not moved, while the code that it protected stays."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.rules.gates import adds_a_gate, removed_gates
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import Check, Proof
from reviews.engine.rules.subjects import Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import NAME, Line, added, all_added, all_removed, words_of
from reviews.engine.signals.keywords import LOG_CALL
from reviews.engine.syntax import (
    FUNCTIONS,
    ancestors,
    field_text,
    first_line,
    last_line,
    nodes_on,
    parse,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

ACCESS_WORDS = {
    *("admin", "auth", "authenticated", "authorized", "unauthorized", "forbidden", "perm", "permission"),
    *("permissions", "role", "owner", "staff", "superuser", "session", "csrf", "login", "signature"),
}
REFUSAL = re.compile(
    r"\b[45]\d\d\b|(?i:error|forbidden|unauthori[sz]ed|denied|bad_?request|not_?found|redirect|fail)"
)
# A right that is held, so not after `not` or `!`.
GRANTS = re.compile(
    r"^(?!not\b|!)[\w.?]*(?i:is_?(?:staff|admin|superuser|owner|authenticated)|has_?(?:perm|role)|\bcan_?[a-z]+\()"
)
STOPS = re.compile(r"(?:await )?(?:abort|notFound|redirect|forbidden|unauthorized)\(")
VALIDATES = re.compile(r"(?:is_valid|full_clean|[vV]alidate|safeParse|[sS]chema\.parse)\(")
SCHEMA_FIELD = re.compile(r"\s*(\w+)\s*[:=].*(?:\b(?:z|yup|Joi)\.|Field\(|Schema\b|Validator\b)")
GIVES_UP = re.compile(r"""return(?: (?:None|null|undefined|[fF]alse|0|""|''|\[\]))?;?$""")
CALL = re.compile(r"(?<![\w$])([\w$]++)\s*\(|@([\w.]+)")
BRANCHES = ("if_statement", "elif_clause")
HANDLERS = ("catch_clause", "except_clause")
COMMON = {
    *("not", "and", "or", "is", "in", "None", "null", "undefined"),
    *("self", "this", "await", "typeof", "len"),
}


class Lost(NamedTuple):
    condition: str  # under which the code stopped, and no longer does
    way_out: str
    line: int  # at the base
    is_access: bool
    is_refusal: bool = True


def removed_guards(scope: ChangeScope, subjects: Subjects) -> Iterator[Proof]:
    files = [file for file in scope.behavioural_files if file.file_class in ("source", "config")]
    change = _Change(files)
    for file in files:
        if file.file_class == "source" and file.old_lines and file.new_lines:
            anchors = {line.number: line.anchor for line in all_removed(file)}
            for lost in _lost_guards(file, change):
                if lost.line in anchors and not (lost.is_access and change.adds_a_gate):
                    yield _proof(file, lost, anchors[lost.line], subjects)
            yield from (proof for proof in removed_gates(file, subjects) if not change.adds_a_gate)


class _Change:
    def __init__(self, files: list[FileScope]) -> None:
        self._files = files

    @cached_property
    def _added(self) -> list[Line]:
        return [line for file in self._files for line in all_added(file)]

    @cached_property
    def tested_names(self) -> set[str]:
        """Names in added conditions, filters and schemas: where a guard may have gone."""
        tests = (
            line.code for line in self._added if re.search(r"\bif\b|&&|\|\||\?|[=!]=|filter|where", line.code)
        )
        return {name for code in tests for name in NAME.findall(code)}

    @cached_property
    def schema_fields(self) -> set[str]:
        return {found[1] for line in self._added if (found := SCHEMA_FIELD.match(line.code))}

    @cached_property
    def adds_a_gate(self) -> bool:
        return adds_a_gate(self._files)


def _lost_guards(file: FileScope, change: _Change) -> Iterator[Lost]:
    telling = r"\s*(?:(?:el)?if|assert|raise|throw|return|abort)\b"
    starts = [line.number for line in all_removed(file) if re.match(telling, line.code)]
    tree = parse(file.old_path, file.old_text) if starts else None
    gone = {number for hunk in file.hunks for number, _ in hunk.removed_lines()}
    for node in nodes_on(tree.root_node, starts) if tree else ():
        is_assert = node.type == "assert_statement"
        way_out = node if is_assert else _way_out(node) if node.type in BRANCHES else None
        if not way_out and node.type == "if_statement":
            yield from _unwrapped(file, node, gone, change)
        function = way_out and next((each for each in ancestors(node) if each.type in FUNCTIONS), None)
        if not way_out or not function or not _protected_code_stays(node, gone):
            continue
        is_refusal = way_out.type != "return_statement" or bool(REFUSAL.search(text_of(way_out)))
        is_access = is_refusal and _is_about_access(text_of(node))
        condition = f"not ({text_of(node.named_children[0])})" if is_assert else text_of(_condition(node))
        lost = Lost(condition, text_of(way_out), first_line(node), is_access, is_refusal)
        # An assert states a belief, and a branch in a handler words an error: neither turns input away.
        is_aside = is_assert or any(each.type in HANDLERS for each in ancestors(node))
        if not (is_access if is_aside else is_refusal or GIVES_UP.match(lost.way_out)):
            continue
        if not gone.issuperset(range(first_line(node), last_line(way_out) + 1)):
            yield from _loosened(file, node, way_out, lost, change) if is_access else ()
        elif not _is_replaced(file, function, condition, change) and (
            is_access or _can_still_happen(file, condition, function, gone, change)
        ):
            yield lost


def _unwrapped(file: FileScope, guard: "Node", gone: set[int], change: _Change) -> Iterator[Lost]:
    """`if user.is_staff: delete()` became a bare `delete()`."""
    condition, body = text_of(_condition(guard)), guard.child_by_field_name("consequence")
    function = next((each for each in ancestors(guard) if each.type in FUNCTIONS), None)
    if not body or not function or guard.child_by_field_name("alternative") or first_line(guard) not in gone:
        return
    if not GRANTS.search(condition) or _is_replaced(file, function, condition, change):
        return
    near = (h for h in file.hunks if first_line(guard) - 1 <= h.old_start <= last_line(guard))
    written_again = {text.strip() for hunk in near for text in hunk.added}
    lines = [line.strip() for line in text_of(body).strip("{}").strip().split("\n")]
    if "(" in text_of(body) and written_again.issuperset(filter(None, lines)):
        yield Lost(f"not ({condition})", "", first_line(guard), is_access=True)


def _loosened(file: FileScope, guard: "Node", way_out: "Node", lost: Lost, change: _Change) -> Iterator[Lost]:
    """An access check that still stands, with a clause less or without its refusal."""
    hunks = [h for h in file.hunks if first_line(guard) - 1 <= h.old_start <= last_line(way_out) + 1]
    tree = parse(file.path, file.new_text)
    if len(hunks) != 1 or not tree or guard.type not in BRANCHES:
        return
    hunk = hunks[0]
    line = first_line(guard) + sum(
        len(each.added) - len(each.removed) for each in file.hunks if each.old_start < hunk.old_start
    )
    now = next(
        (n for n in nodes_on(tree.root_node, [line]) if n.type in BRANCHES and first_line(n) == line), None
    )
    if (
        not now
        or now.child_by_field_name("alternative")
        or hunk.new_start + len(hunk.added) > last_line(now) + 2
    ):
        return
    was, kept = _clauses(_condition(guard)), set(_clauses(_condition(now))) - {"False", "false"}
    if kept == set(was):
        if all(
            LOG_CALL.match(each.code) or each.code.strip() in ("", "pass") for each in added(file, hunk)
        ) and (not _way_out(now)):
            yield lost._replace(line=first_line(way_out))
    elif kept < set(was):
        for clause in was:
            if clause not in kept and _is_about_access(clause) and not _is_tested_anew(clause, change):
                yield lost._replace(condition=clause, line=max(lost.line, hunk.old_start))


def _condition(guard: "Node") -> "Node | None":
    node = guard.child_by_field_name("condition")
    return (
        node.named_children[0]
        if node and node.type == "parenthesized_expression" and node.named_children
        else node
    )


def _clauses(condition: "Node | None") -> list[str]:
    """The parts of `a or b or c`."""
    clauses = []
    while condition and field_text(condition, "operator") in ("or", "||"):
        clauses.append(field_text(condition, "right"))
        condition = condition.child_by_field_name("left")
    return [text_of(condition), *reversed(clauses)]


def _way_out(guard: "Node") -> "Node | None":
    """The statement with which an `if` that has no `else` leaves its function."""
    body = guard.child_by_field_name("consequence")
    if not body or guard.child_by_field_name("alternative"):
        return None
    statements = body.named_children if body.type in ("block", "statement_block") else [body]
    last = next((each for each in reversed(statements) if each.type != "comment"), None)
    leaves = last and (
        last.type in ("return_statement", "throw_statement", "raise_statement") or STOPS.match(text_of(last))
    )
    return last if leaves else None


def _is_about_access(text: str) -> bool:
    return not ACCESS_WORDS.isdisjoint(words_of(text)) or bool(re.search(r"\b40[13]\b", text))


def _protected_code_stays(guard: "Node", gone: set[int]) -> bool:
    """Most of what followed it is untouched, so this is no rewrite and no removed feature."""
    following = []
    node = (guard.parent if guard.parent and guard.type == "elif_clause" else guard).next_named_sibling
    while node:
        following += [first_line(node)] if node.type != "comment" and not _way_out(node) else []
        node = node.next_named_sibling
    return 2 * sum(line not in gone for line in following) >= len(following) > 0


def _is_replaced(file: FileScope, function: "Node", condition: str, change: _Change) -> bool:
    """Its function gained a branch, a call or a decorator, or its condition is tested somewhere new."""
    calls_before = set(CALL.findall(text_of(function)))
    for hunk in file.behavioural_hunks:
        if first_line(function) - 2 <= hunk.old_start <= last_line(function):
            code = "\n".join(line.code for line in added(file, hunk) if not LOG_CALL.match(line.code))
            if (
                re.search(r"\b(?:if|try|assert)\b|\?|\bor\b|\|\||&&", code)
                or set(CALL.findall(code)) - calls_before
            ):
                return True
    return _is_tested_anew(condition, change)


def _is_tested_anew(condition: str, change: _Change) -> bool:
    # In `user.isAdmin` the last name is the one that is tested.
    tested = {
        chain.rpartition(".")[2] for chain in re.findall(r"[A-Za-z_$][\w$.?]*", _without_text(condition))
    }
    return bool(tested - COMMON) and tested - COMMON <= change.tested_names


def _can_still_happen(
    file: FileScope, condition: str, function: "Node", gone: set[int], change: _Change
) -> bool:
    """The function still works with a value that the condition looked at, and hands it to no validator."""
    kept = (
        text
        for number, text in enumerate(text_of(function).split("\n"), first_line(function))
        if number not in gone
    )
    code = _without_text("\n".join(kept))
    inside = (h for h in file.hunks if first_line(function) <= h.old_start <= last_line(function))
    rewritten = "\n".join(line.code for hunk in inside for line in added(file, hunk))
    if VALIDATES.search(code + rewritten) or change.schema_fields.intersection(NAME.findall(condition)):
        return False
    names = set(NAME.findall(code))
    roots = re.findall(r"(?<![\w$.])(?:self\.|this\.)?([a-z_$][\w$]*+)(?!\()", _without_text(condition))
    return any(root in names for root in roots if root not in COMMON)


def _without_text(code: str) -> str:
    return re.sub(r"\"[^\"\n]*\"|'[^'\n]*'", "", code)


def _proof(file: FileScope, lost: Lost, anchor: int, subjects: Subjects) -> Proof:
    text, way_out, _, is_access, is_refusal = lost
    subject = subjects.at(file.path, anchor)
    before = (
        f"it stopped with {quote(way_out)}. Now the code after it" if way_out else "this was left out. Now it"
    )
    check = Check(
        f"Try {subject} when {quote(text)}",
        [
            f"Set things up so that {quote(text)} holds.",
            f"Use {subject}.",
            "Look at what was returned and saved.",
        ],
        "It is refused and nothing changes, unless the change means to allow it.",
        "An account that lacks this right." if is_access else "Input that the old check turned away.",
    )
    return Proof(
        (text,),
        f"{'Access check' if is_access else 'Guard'} removed from {subject}",
        "auth" if is_access else "guard_removed",
        "critical" if is_access else "high" if is_refusal else "medium",
        "likely" if is_access else "possible",
        f"When {quote(text)} held, {before} runs, and the change adds that check nowhere else.",
        "People who were refused can now get through."
        if is_access
        else "What was turned away is now processed.",
        [CodeRef(file=file.path, line=anchor)],
        ("guard_removed", "auth", "validation_changed"),
        [check],
    )
