"""A guard that was removed, not moved, while the code that it protected stays."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import Check, Proof
from reviews.engine.rules.subjects import Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk
from reviews.engine.signals.code_lines import Line, added, all_added, all_removed, new_side, removed, words_of
from reviews.engine.syntax import FUNCTIONS, ancestors, first_line, last_line, nodes_on, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Decorators, mixins, middleware and calls whose whole job is to refuse a caller.
GATE = re.compile(
    r"\b(?:(?:login|permission|staff_member|admin|auth|jwt|roles?|superuser|sudo)_required|user_passes_test"
    r"|(?:Login|Permission)RequiredMixin|UserPassesTestMixin|Is(?:Authenticated|AdminUser)"
    r"|\w*(?:Auth|Roles)Guard"
    r"|(?:protected|private|admin|authenticated)Procedure|with(?:Auth|Admin)|auth(?:enticate"
    r"|orize)(?=[,)!])|authorize(?=\()"
    r"|_?(?:require|ensure|assert|verify|check)_?(?:[iI]s_?)?"
    r"(?i:auth|admin|log(?:in|ged)|permission|role|owner|access|sudo|staff|csrf|signature)\w*)\b"
)
ACCESS_WORDS = {
    *(
        "admin",
        "auth",
        "authenticated",
        "authorized",
        "unauthorized",
        "forbidden",
        "permission",
        "permissions",
    ),
    *("role", "owner", "staff", "superuser", "session", "csrf", "login", "signature"),
}
REFUSAL = re.compile(
    r"\b[45]\d\d\b|(?i:error|forbidden|unauthori[sz]ed|denied|bad_?request|not_?found|redirect|fail)"
)
STOPS = re.compile(r"(?:await )?(?:abort|notFound|redirect|forbidden|unauthorized)\(")
VALIDATES = re.compile(r"(?:is_valid|full_clean|[vV]alidate|safeParse|[sS]chema\.parse)\(")
GIVES_UP = re.compile(r"return(?: (?:None|null|undefined|[fF]alse))?;?$")
NAME = re.compile(r"[A-Za-z_$][\w$]*+")
CALL = re.compile(r"(?<![\w$])([\w$]++)\s*\(|@([\w.]+)")
COMMON = {
    "not",
    "and",
    "or",
    "is",
    "in",
    "None",
    "null",
    "undefined",
    "self",
    "this",
    "await",
    "typeof",
    "len",
}


def removed_guards(scope: ChangeScope, subjects: Subjects) -> Iterator[Proof]:
    files = [file for file in scope.behavioural_files if file.file_class in ("source", "config")]
    change = _Change(files)
    for file in files:
        if file.file_class == "source" and file.old_lines and file.new_lines:
            yield from _conditions(file, change, subjects)
            yield from _gates(file, change, subjects)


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
    def adds_a_gate(self) -> bool:
        return any(GATE.search(line.code) for line in self._added if "import" not in line.code)


def _conditions(file: FileScope, change: _Change, subjects: Subjects) -> Iterator[Proof]:
    hunks = {number: hunk for hunk in file.behavioural_hunks for number, _ in hunk.removed_lines()}
    starts = [line.number for line in all_removed(file) if re.match(r"\s*if\b", line.code)]
    tree = parse(file.old_path, file.old_text) if starts else None
    if not tree:
        return
    gone = {number for hunk in file.hunks for number, _ in hunk.removed_lines()}
    for node in nodes_on(tree.root_node, starts):
        hunk = hunks.get(first_line(node))
        if node.type != "if_statement" or not hunk or not (way_out := _way_out(node)):
            continue
        condition = text_of(node.child_by_field_name("condition"))
        function = next((each for each in ancestors(node) if each.type in FUNCTIONS), None)
        if not function or not gone.issuperset(range(first_line(node), last_line(way_out) + 1)):
            continue
        is_refusal = way_out.type != "return_statement" or bool(REFUSAL.search(text_of(way_out)))
        is_access = is_refusal and _is_about_access(text_of(node))
        if not (is_refusal or GIVES_UP.match(text_of(way_out))) or not _protected_code_stays(node, gone):
            continue
        if _is_replaced(file, function, condition, change) or (is_access and change.adds_a_gate):
            continue
        if is_access or _can_still_happen(condition, function, gone):
            yield _condition_proof(file, hunk, node, text_of(way_out), is_access, is_refusal, subjects)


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
    node = guard.next_named_sibling
    while node:
        following += [first_line(node)] if node.type != "comment" and not _way_out(node) else []
        node = node.next_named_sibling
    return 2 * sum(line not in gone for line in following) >= len(following) > 0


def _is_replaced(file: FileScope, function: "Node", condition: str, change: _Change) -> bool:
    """Its function gained a branch, a call or a decorator, or its condition is tested somewhere new."""
    calls_before = set(CALL.findall(text_of(function)))
    for hunk in file.behavioural_hunks:
        if first_line(function) - 2 <= hunk.old_start <= last_line(function):
            code = "\n".join(line.code for line in added(file, hunk))
            if (
                re.search(r"\b(?:if|try|assert)\b|\?|\bor\b|\|\||&&", code)
                or set(CALL.findall(code)) - calls_before
            ):
                return True
    # In `user.isAdmin` the last name is the one that is tested.
    tested = {
        chain.rpartition(".")[2] for chain in re.findall(r"[A-Za-z_$][\w$.?]*", _without_text(condition))
    }
    return bool(tested - COMMON) and tested - COMMON <= change.tested_names


def _can_still_happen(condition: str, function: "Node", gone: set[int]) -> bool:
    """The function still works with a value that the condition looked at, and hands it to no validator."""
    kept = (
        text
        for number, text in enumerate(text_of(function).split("\n"), first_line(function))
        if number not in gone
    )
    code = _without_text("\n".join(kept))
    if VALIDATES.search(code):
        return False
    names = set(NAME.findall(code))
    roots = re.findall(r"(?<![\w$.])(?:self\.|this\.)?([a-z_$][\w$]*+)(?!\()", _without_text(condition))
    return any(root in names for root in roots if root not in COMMON)


def _without_text(code: str) -> str:
    return re.sub(r"\"[^\"\n]*\"|'[^'\n]*'", "", code)


def _condition_proof(
    file: FileScope,
    hunk: Hunk,
    guard: "Node",
    way_out: str,
    is_access: bool,
    is_refusal: bool,
    subjects: Subjects,
) -> Proof:
    condition = guard.child_by_field_name("condition")
    text = (
        text_of(condition)[1:-1]
        if condition and condition.type == "parenthesized_expression"
        else text_of(condition)
    )
    anchor = next(line.anchor for line in removed(file, hunk) if line.number == first_line(guard))
    subject = subjects.at(file.path, anchor)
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
        f"When {quote(text)} held, it stopped with {quote(way_out)}. Now the code after it runs, "
        "and the change adds that check nowhere else.",
        "People who were refused can now get through."
        if is_access
        else "What was turned away is now processed.",
        [CodeRef(file=file.path, line=anchor)],
        ("guard_removed", "auth", "validation_changed"),
        [check],
    )


def _gates(file: FileScope, change: _Change, subjects: Subjects) -> Iterator[Proof]:
    for hunk in file.behavioural_hunks:
        before = list(removed(file, hunk))
        gated = [(line, found[0]) for line in before if (found := GATE.search(line.code))]
        if not gated or change.adds_a_gate or re.search(r"\b(?:import|def|function)\b", gated[0][0].code):
            continue
        line, gate = gated[0]
        if not _only_the_gate_left(file, hunk, before, line):
            continue
        subject = subjects.at(file.path, line.anchor)
        check = Check(
            f"Try {subject} without the right to",
            ["Request it signed out.", "Request it as a user with no special role."],
            "Both are refused, unless the change means to make it public.",
            "An ordinary account, and a private window.",
        )
        yield Proof(
            (gate, subject),
            f"{quote(gate)} no longer protects {subject}",
            "auth",
            "critical",
            "likely",
            f"{quote(line.plain)} lost its check while the code behind it stays. The change adds no other.",
            "People who were refused can now get through.",
            [CodeRef(file=file.path, line=line.anchor)],
            ("guard_removed", "auth"),
            [check],
        )


def _only_the_gate_left(file: FileScope, hunk: Hunk, before: list[Line], gated: Line) -> bool:
    now = [line.code for line in added(file, hunk) if line.code.strip()]
    if not now:
        is_alone = all(GATE.search(line.code) or line.code.lstrip()[:1] in ("", "@") for line in before)
        is_statement = re.match(r"\s*(?:@|permission_classes\b)", gated.code) or GATE.search(
            gated.code.partition("(")[0] + "("
        )
        return is_alone and bool(is_statement) and any(map(str.strip, new_side(file).code[gated.anchor :]))
    was = Counter(NAME.findall(" ".join(line.code for line in before)))
    gained = Counter(NAME.findall(" ".join(now))) - was
    is_same_code = len(before) <= len(now) + 1 and len(now) <= len(before)
    return is_same_code and all(re.search(r"(?i)public|allowany", name) for name in gained)
