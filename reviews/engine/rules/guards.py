"""A guard that was removed or loosened, not moved, while the code that it protected stays."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.checklist.access import access_check
from reviews.engine.checklist.messages import message_in, provocation
from reviews.engine.checklist.phrases import quoted, steps_doing
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.records import ManualCheck
from reviews.engine.keys import make_key
from reviews.engine.languages.branches import Branches, Exit, IfBranch
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.rules.gates import removed_gates
from reviews.engine.rules.guard_context import Additions, GuardedFunction
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import LOG_CALL, added, all_removed, words_of

ACCESS_WORDS = {
    *("admin", "auth", "authenticated", "authorized", "unauthorized", "forbidden", "perm", "permission"),
    *("permissions", "role", "owner", "staff", "superuser", "session", "csrf", "login", "signature"),
}
REFUSAL = re.compile(
    r"\b[45]\d\d\b|(?i:error|forbidden|unauthori[sz]ed|denied|bad_?request|not_?found|redirect|fail)"
)
# A right that is held, so not after `not` or `!`.
GRANTS = re.compile(
    r"^(?!not\b|!)[\w.?]*(?i:is_?(?:staff|admin|superuser|owner|authenticated)|has_?(?:perm"
    r"|role)|\bcan_?[a-z]+\()"
)
GIVES_UP = re.compile(r"""return(?: (?:None|null|undefined|[fF]alse|0|""|''|\[\]))?;?$""")
OPENS_A_GUARD = re.compile(r"\s*(?:(?:el)?if|assert|raise|throw|return|abort)\b")


class LostGuard(NamedTuple):
    condition: str  # under which the code stopped, and no longer does
    exit: str
    line: int  # at the base
    last_line: int
    is_access: bool
    is_refusal: bool = True


def removed_guards(scope: ChangeScope, subjects: Subjects) -> Iterator[RuleFinding]:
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
            names = [subjects.at(file.path, guards.anchors[each.line]) for each in lost]
            sharing = Counter(names)
            for each, name in zip(lost, names, strict=True):
                place = subjects.place(file.path, guards.anchors[each.line])
                yield _finding(guards, each, name, place, is_one_of_many=sharing[name] > 1)
            yield from (finding for finding in removed_gates(file, subjects) if not additions.has_a_gate)


class _Guards:
    def __init__(self, file: FileScope, additions: Additions) -> None:
        self.file, self._additions = file, additions
        self.anchors = {line.number: line.anchor for line in all_removed(file)}
        self._gone = {number for hunk in file.hunks for number, _ in hunk.removed_lines()}
        self._function = cache(lambda function: GuardedFunction(file, function, self._gone, additions))
        self._old = cache(lambda: Branches(file.old_path, file.old_text))
        self._new = cache(lambda: Branches(file.path, file.new_text))

    def lost(self) -> Iterator[LostGuard]:
        starts = [line.number for line in all_removed(self.file) if OPENS_A_GUARD.match(line.code)]
        for guard in self._old().on(starts) if starts else ():
            if guard.function and not guard.has_else:
                yield from self._removed(guard, guard.exit) if guard.exit else self._unwrapped(guard)

    def identity(self, lost: LostGuard) -> tuple[str, ...]:
        """A check that its file makes more than once is told by its function and its punctuation too."""
        if self._first_ends.get(make_key(lost.condition), lost.line) >= lost.line:
            return (lost.condition,)
        around = read_definitions(self.file.old_path, self.file.old_text).around(lost.line)
        names = (each.name for each in around if each.kind in ("function", "closure", "class", "variable"))
        return lost.condition, " ".join(names), "".join(lost.condition.split()).encode().hex()

    @cached_property
    def _first_ends(self) -> dict[str, int]:
        """For each condition, the last line of the base's first branch on it."""
        starts = [number for number, text in enumerate(self.file.old_lines, 1) if OPENS_A_GUARD.match(text)]
        branches = [branch for branch in self._old().on(starts) if not branch.is_assertion]
        return {make_key(branch.condition): branch.last for branch in reversed(branches)}

    def _removed(self, guard: IfBranch, exit: Exit) -> Iterator[LostGuard]:
        # Unless most of what followed it is untouched, this is a rewrite or a removed feature.
        if not 2 * sum(line not in self._gone for line in guard.following) >= len(guard.following) > 0:
            return
        is_refusal = not exit.is_return or bool(REFUSAL.search(exit.text))
        is_access = is_refusal and _is_about_access(guard.text)
        condition = f"not ({guard.condition})" if guard.is_assertion else guard.condition
        lost = LostGuard(condition, exit.text, guard.first, exit.last, is_access, is_refusal)
        # An assert states a belief, and a branch in a handler words an error: neither turns input away.
        is_aside = guard.is_assertion or guard.is_in_handler
        if not (is_access if is_aside else is_refusal or GIVES_UP.match(exit.text)):
            return
        function = self._function(guard.function)
        if not self._gone.issuperset(range(guard.first, exit.last + 1)):
            yield from self._loosened(guard, exit, lost) if is_access and not guard.is_assertion else ()
        elif not function.has_replacement(condition, guard.first) and (
            is_access or function.still_uses(condition)
        ):
            yield lost

    def _unwrapped(self, guard: IfBranch) -> Iterator[LostGuard]:
        """`if user.is_staff: delete()` became a bare `delete()`."""
        if guard.first not in self._gone or not GRANTS.search(guard.condition):
            return
        if self._function(guard.function).has_replacement(guard.condition, guard.first):
            return
        near = self.file.hunks_from(guard.first - 1, guard.last)
        written_again = {text.strip() for hunk in near for text in hunk.added}
        lines = [line.strip() for line in guard.body.strip("{}").strip().split("\n")]
        if "(" in guard.body and written_again.issuperset(filter(None, lines)):
            yield LostGuard(f"not ({guard.condition})", "", guard.first, guard.first, is_access=True)

    def _loosened(self, guard: IfBranch, exit: Exit, lost: LostGuard) -> Iterator[LostGuard]:
        """An access check that still stands, with a clause less or without its refusal."""
        hunks, line = self.file.hunks_from(guard.first - 1, exit.last + 1), self.file.new_line(guard.first)
        now = next((each for each in self._new().on([line]) if each.first == line), None)
        if len(hunks) != 1 or not now or now.has_else or now.is_assertion:
            return
        hunk = hunks[0]
        if hunk.new_start + len(hunk.added) > now.last + 2:
            return
        kept = set(now.clauses) - {"False", "false"}
        if kept == set(guard.clauses):
            codes = (each.code for each in added(self.file, hunk))
            if not now.exit and all(LOG_CALL.match(code) or code.strip() in ("", "pass") for code in codes):
                yield lost._replace(line=exit.first)
        elif kept < set(guard.clauses):
            for clause in guard.clauses:
                if (
                    clause not in kept
                    and _is_about_access(clause)
                    and not self._additions.tests_again(clause)
                ):
                    yield lost._replace(condition=clause, line=max(lost.line, hunk.old_start))


def _is_about_access(text: str) -> bool:
    return not ACCESS_WORDS.isdisjoint(words_of(text)) or bool(re.search(r"\b40[13]\b", text))


def _refusal_check(lost: LostGuard, place: Place | None) -> ManualCheck:
    message = message_in(lost.exit)
    how = provocation(message, lost.condition) or "Try what used to be turned away"
    refused = f"It is refused with {quoted(message)}" if message else "It is refused"
    return ManualCheck(
        how,
        [*steps_doing(place, how), "Look at what was saved."],
        f"{refused}, and nothing changes. If it now goes through, ask the author whether that is meant.",
        place=place,
    )


def _finding(
    guards: _Guards, lost: LostGuard, subject: str, place: Place | None, is_one_of_many: bool
) -> RuleFinding:
    text, way_out, line, end, is_access, is_refusal = lost
    which = f" {quote(text)}" if is_one_of_many else ""
    before = (
        f"it stopped with {quote(way_out)}. Now the code after it" if way_out else "this was left out. Now it"
    )
    check = (
        access_check(text, place, is_removed=True, message=message_in(way_out))
        if is_access
        else _refusal_check(lost, place)
    )
    return RuleFinding(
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
