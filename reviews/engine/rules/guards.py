"""A guard that was removed or loosened, not moved, while the code that it protected stays."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.keys import make_key
from reviews.engine.languages.syntax import (
    FUNCTIONS,
    ancestors,
    field_text,
    first_line,
    last_line,
    nodes_on,
    root_of,
    text_of,
)
from reviews.engine.rules.gates import removed_gates
from reviews.engine.rules.guard_context import Additions, Function
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import Check, Proof
from reviews.engine.rules.subjects import NAMED, Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import LOG_CALL, added, all_removed, words_of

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
GIVES_UP = re.compile(r"""return(?: (?:None|null|undefined|[fF]alse|0|""|''|\[\]))?;?$""")
OPENS_A_GUARD = re.compile(r"\s*(?:(?:el)?if|assert|raise|throw|return|abort)\b")
BRANCHES = ("if_statement", "elif_clause")
HANDLERS = ("catch_clause", "except_clause")
STATEMENTS_WEIGHED = 50  # of those that follow a guard


class Lost(NamedTuple):
    condition: str  # under which the code stopped, and no longer does
    way_out: str
    line: int  # at the base
    last_line: int
    is_access: bool
    is_refusal: bool = True


def removed_guards(scope: ChangeScope, subjects: Subjects) -> Iterator[Proof]:
    files = [file for file in scope.behavioural_files if file.file_class in ("source", "config")]
    additions = Additions(files)
    for file in files:
        if file.file_class == "source" and file.old_lines and file.new_lines:
            guards = _Guards(file, additions)
            lost = [
                each
                for each in guards.lost()
                if each.line in guards.anchors and not (each.is_access and additions.has_a_gate)
            ]
            places = [subjects.at(file.path, guards.anchors[each.line]) for each in lost]
            sharing = Counter(places)
            for each, place in zip(lost, places, strict=True):
                yield _proof(guards, each, place, is_one_of_many=sharing[place] > 1)
            yield from (proof for proof in removed_gates(file, subjects) if not additions.has_a_gate)


class _Guards:
    def __init__(self, file: FileScope, additions: Additions) -> None:
        self.file, self.additions = file, additions
        removed = list(all_removed(file))
        self.anchors = {line.number: line.anchor for line in removed}
        self.starts = [line.number for line in removed if OPENS_A_GUARD.match(line.code)]
        self.gone = {number for hunk in file.hunks for number, _ in hunk.removed_lines()}
        self.function = cache(lambda node: Function(file, node, self.gone, additions))

    def lost(self) -> Iterator[Lost]:
        root = self._root if self.starts else None
        for node in nodes_on(root, self.starts) if root else ():
            if way_out := node if node.type == "assert_statement" else _way_out(node):
                yield from self._ended(node, way_out)
            elif node.type == "if_statement":
                yield from self._unwrapped(node)

    def identity(self, lost: Lost) -> tuple[str, ...]:
        """A check that its file makes more than once is told by its function and its punctuation too."""
        if self._first_ends.get(make_key(lost.condition), lost.line) >= lost.line:
            return (lost.condition,)
        around = nodes_on(self._root, [lost.line]) if self._root else ()
        names = (field_text(node, "name") for node in around if node.type in (*FUNCTIONS, *NAMED))
        return lost.condition, " ".join(names), "".join(lost.condition.split()).encode().hex()

    @cached_property
    def _first_ends(self) -> dict[str, int]:
        """For each condition, the last line of the base's first branch on it."""
        starts = [number for number, text in enumerate(self.file.old_lines, 1) if OPENS_A_GUARD.match(text)]
        ends: dict[str, int] = {}
        for node in nodes_on(self._root, starts) if self._root else ():
            if node.type in BRANCHES:
                ends.setdefault(make_key(text_of(_condition(node))), last_line(node))
        return ends

    @cached_property
    def _root(self) -> "Node | None":
        return root_of(self.file.old_path, self.file.old_text)

    def _function_around(self, node: "Node") -> Function | None:
        return next((self.function(each) for each in ancestors(node) if each.type in FUNCTIONS), None)

    def _ended(self, guard: "Node", way_out: "Node") -> Iterator[Lost]:
        function = self._function_around(guard)
        if not function or not _protected_code_stays(guard, self.gone):
            return
        is_assert = guard.type == "assert_statement"
        is_refusal = way_out.type != "return_statement" or bool(REFUSAL.search(text_of(way_out)))
        is_access = is_refusal and _is_about_access(text_of(guard))
        condition = f"not ({text_of(guard.named_children[0])})" if is_assert else text_of(_condition(guard))
        lost = Lost(condition, text_of(way_out), first_line(guard), last_line(way_out), is_access, is_refusal)
        # An assert states a belief, and a branch in a handler words an error: neither turns input away.
        is_aside = is_assert or any(each.type in HANDLERS for each in ancestors(guard))
        if not (is_access if is_aside else is_refusal or GIVES_UP.match(lost.way_out)):
            return
        if not self.gone.issuperset(range(first_line(guard), last_line(way_out) + 1)):
            yield from self._loosened(guard, way_out, lost) if is_access and not is_assert else ()
        elif not function.replaces(condition, lost.line) and (
            is_access or function.can_still_meet(condition)
        ):
            yield lost

    def _unwrapped(self, guard: "Node") -> Iterator[Lost]:
        """`if user.is_staff: delete()` became a bare `delete()`."""
        condition, first = text_of(_condition(guard)), first_line(guard)
        if guard.child_by_field_name("alternative") or first not in self.gone or not GRANTS.search(condition):
            return
        function, body = self._function_around(guard), field_text(guard, "consequence")
        if not function or function.replaces(condition, first):
            return
        near = self.file.hunks_from(first - 1, last_line(guard))
        written_again = {text.strip() for hunk in near for text in hunk.added}
        lines = [line.strip() for line in body.strip("{}").strip().split("\n")]
        if "(" in body and written_again.issuperset(filter(None, lines)):
            yield Lost(f"not ({condition})", "", first, first, is_access=True)

    @cached_property
    def _lines_gained_above(self) -> dict[int, int]:
        """By the start of each hunk."""
        gained = accumulate((len(hunk.added) - len(hunk.removed) for hunk in self.file.hunks), initial=0)
        return dict(zip((hunk.old_start for hunk in self.file.hunks), gained, strict=False))

    def _loosened(self, guard: "Node", way_out: "Node", lost: Lost) -> Iterator[Lost]:
        """An access check that still stands, with a clause less or without its refusal."""
        hunks = self.file.hunks_from(first_line(guard) - 1, last_line(way_out) + 1)
        if len(hunks) != 1 or not (root := root_of(self.file.path, self.file.new_text)):
            return
        hunk = hunks[0]
        line = first_line(guard) + self._lines_gained_above[hunk.old_start]
        now = next((n for n in nodes_on(root, [line]) if n.type in BRANCHES and first_line(n) == line), None)
        if not now or now.child_by_field_name("alternative"):
            return
        if hunk.new_start + len(hunk.added) > last_line(now) + 2:
            return
        was, kept = _clauses(_condition(guard)), set(_clauses(_condition(now))) - {"False", "false"}
        if kept == set(was):
            codes = (each.code for each in added(self.file, hunk))
            if all(LOG_CALL.match(code) or code.strip() in ("", "pass") for code in codes) and not _way_out(
                now
            ):
                yield lost._replace(line=first_line(way_out))
        elif kept < set(was):
            for clause in was:
                if clause not in kept and _is_about_access(clause) and not self.additions.tests_anew(clause):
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
    if guard.type not in BRANCHES or not body or guard.child_by_field_name("alternative"):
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
    following: list[int] = []
    node = (guard.parent if guard.parent and guard.type == "elif_clause" else guard).next_named_sibling
    for _ in range(STATEMENTS_WEIGHED):
        if not node:
            break
        following += [first_line(node)] if node.type != "comment" and not _way_out(node) else []
        node = node.next_named_sibling
    return 2 * sum(line not in gone for line in following) >= len(following) > 0


def _proof(guards: _Guards, lost: Lost, subject: str, is_one_of_many: bool) -> Proof:
    text, way_out, line, end, is_access, is_refusal = lost
    which = f" {quote(text)}" if is_one_of_many else ""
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
        guards.identity(lost),
        f"{'Access check' if is_access else 'Guard'}{which} removed from {subject}",
        "auth" if is_access else "guard_removed",
        "critical" if is_access else "high" if is_refusal else "medium",
        "likely" if is_access else "possible",
        f"When {quote(text)} held, {before} runs, and the change adds that check nowhere else.",
        "People who were refused can now get through."
        if is_access
        else "What was turned away is now processed.",
        [CodeRef(file=guards.file.path, line=guards.anchors[line])],
        ("guard_removed", "auth", "validation_changed"),
        [check],
        removed=CodeRef(file=guards.file.old_path, line=line, line_end=end),
    )
