"""Tests that were switched off, or that check less than they did."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from reviews.engine.checklist.records import AUTHOR, ManualCheck
from reviews.engine.index.classes import is_fixture
from reviews.engine.languages.testing.records import MARKS
from reviews.engine.languages.testing.scan import ASSERTION
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import CodeRef, Severity, SignalKind
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import ChangedLine, added, all_added, all_removed, new_side, removed
from reviews.engine.signals.edited_tests import TestVersion, read_edit
from reviews.engine.weakening import find_weakenings
from reviews.engine.wording import count, listing

# It takes an assertion's place and can never fail.
PLACEHOLDER = re.compile(
    r"\s*(?:pass|assert True|self\.assertTrue\(True\)|expect\((true|1)\)\.to(?:Be|Equal)\(\1\));?\s*$"
)
BARE_RETURN = re.compile(r"(\s+)return;?\s*$")
DEFINITION = re.compile(r"\s*(?:async )?def (\w+)")
LITERAL = re.compile(r"""(["'`])(.*?)\1""")
COMMENT_MARK = re.compile(r"^\s*(?://|#|/?\*+)\s*")
KEYWORDS = {"def", "const", "let", "var", "async", "function", "return", "for", "with"}
FILLERS = {"self", "true", "false", "await", "none", "null", "not"}
EXPLAINS: tuple[SignalKind, ...] = ("test_disabled", "assertion_removed")
HIDES = "A fault that this test would have caught can be merged with a green build."


def weakened_tests(scope: ChangeScope) -> Iterator[RuleFinding]:
    files = [f for f in scope.behavioural_files if f.file_class == "test" and not is_fixture(f.path)]
    change = _WholeChange(scope, files)
    for file in files:
        if file.new_lines and (edit := read_edit(file)):
            yield from _switched_off(file, *edit)
            yield from _never_reached(file, *edit)
            yield from _loosened(file, *edit)
            yield from _checks_dropped(file, *edit, change)
            yield from _deleted(file, *edit, change)


class _WholeChange:
    def __init__(self, scope: ChangeScope, tests: list[FileScope]) -> None:
        self._scope, self._tests = scope, tests

    @cached_property
    def added_to_tests(self) -> set[str]:
        return {line.plain.strip() for file in self._tests for line in all_added(file)}

    @cached_property
    def adds_an_assertion(self) -> bool:
        parsed = (
            TestVersion(f.path, f.new_text, new_side(f)).on(all_added(f), "assertion") for f in self._tests
        )
        return any(map(ASSERTION.search, self.added_to_tests)) or any(parsed)

    @cached_property
    def _left_the_product(self) -> set[str]:
        words: Counter[str] = Counter()
        for file in self._scope.behavioural_files:
            if file.file_class != "test":
                words.update(_terms(" ".join(line.plain for line in all_removed(file))))
                words.subtract(_terms(" ".join(line.plain for line in all_added(file))))
        return set(+words)

    @cached_property
    def _texts_in_tests(self) -> set[str]:
        return {text for line in self.added_to_tests for _, text in LITERAL.findall(line)}

    def product_lost_part_of(self, test: list[ChangedLine]) -> bool:
        """The product lost something that this test names."""
        return not self._left_the_product.isdisjoint(_terms(" ".join(line.plain for line in test)) - KEYWORDS)

    def explains(self, assertion: str) -> bool:
        """It moved, or what it checked has left the product."""
        texts = {text for _, text in LITERAL.findall(assertion)}
        if texts and texts <= self._texts_in_tests:
            return True
        return assertion.strip() in self.added_to_tests or not self._left_the_product.isdisjoint(
            _terms(assertion)
        )


def _terms(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower())) - FILLERS


def _switched_off(file: FileScope, old: TestVersion, new: TestVersion) -> Iterator[RuleFinding]:
    off_before = {old.owners[line.number] for line in old.on(all_removed(file), *MARKS)}
    ran_before = set(old.owners) - off_before if file.old_lines else set()
    name = short_path(file.path)
    focused = [line for line in new.on(all_added(file), "focus") if new.owners[line.number] not in off_before]
    if focused:
        why = f"{quote(focused[0].plain)} makes the runner leave out the other tests of {name}."
        yield _proof(file, "only", f"Only the focused test runs in {name}", "high", why, focused)
    skipped = [
        line
        for line, mark in new.on(all_added(file), "skip", "xfail").items()
        if new.owners[line.number] in ran_before and not mark.is_conditional
    ]
    if skipped:
        names = listing([f'"{new.owners[line.number] or name}"' for line in skipped], 2)
        why = f"{names} ran before this change. With {quote(skipped[0].plain)}, a failure no longer counts."
        title = f"{count(len(skipped), 'test')} switched off in {name}"
        yield _proof(file, "skip", title, "high", why, skipped)


def _never_reached(file: FileScope, old: TestVersion, new: TestVersion) -> Iterator[RuleFinding]:
    """A test that returns before its checks, or whose new name the runner does not collect."""
    code, ran_before, runs_now = new_side(file).code, set(old.owners) - {""}, set(new.owners)
    returns = new.on(all_added(file), "return")
    mentions = cache(lambda: Counter(re.findall(r"\w+", file.new_text)))
    stopped: list[tuple[str, ChangedLine]] = []
    for line in all_added(file):
        if line in returns and not returns[line].is_conditional and (found := BARE_RETURN.match(line.code)):
            following = next((text for text in code[line.number + 1 : line.number + 9] if text.strip()), "")
            if new.owners[line.number] in ran_before and re.match(rf"{found[1]}\w", following):
                stopped.append((new.owners[line.number], line))
        elif (found := DEFINITION.match(line.code)) and not found[1].startswith("test"):
            title = "".join(found[1].partition("test")[1:])
            if title in ran_before and title not in runs_now and mentions()[found[1]] == 1:
                stopped.append((title, line))
    if stopped:
        names = listing([f'"{title}"' for title, _ in stopped], 2)
        why = f"{names} ran before this change. With {quote(stopped[0][1].plain)}, no check in it runs."
        title = f"{count(len(stopped), 'test')} switched off in {short_path(file.path)}"
        yield _proof(file, "unreached", title, "high", why, [line for _, line in stopped])


def _loosened(file: FileScope, old: TestVersion, new: TestVersion) -> Iterator[RuleFinding]:
    pairs = []
    for hunk in file.behavioural_hunks:
        before, after = (
            {assertion: line for line, assertion in side.on(lines, "assertion").items()}
            for side, lines in ((old, removed(file, hunk)), (new, added(file, hunk)))
        )
        pairs += [(before[was], after[now]) for was, now in find_weakenings([*before], [*after]).loosened]
    if pairs:
        exact, vague = pairs[0]
        why = f"{quote(exact.plain)} became {quote(vague.plain)}, which a wrong value passes too."
        title = f'"{new.owners[vague.number] or short_path(file.path)}" no longer checks the exact value'
        yield _proof(file, "loosened", title, "medium", why, [line for _, line in pairs])


def _checks_dropped(
    file: FileScope, old: TestVersion, new: TestVersion, change: _WholeChange
) -> Iterator[RuleFinding]:
    """Assertions were commented out, or left a test that stays and gained nothing in their place."""
    grown = {
        new.owners[line.number]
        for line in all_added(file)
        if line.code.strip() and not PLACEHOLDER.match(line.code)
    }
    stays = set(new.owners) - grown - {""}
    commented = {COMMENT_MARK.sub("", text).strip() for hunk in file.hunks for text in hunk.added}
    gone = {
        line: assertion.text
        for line, assertion in old.on(all_removed(file), "assertion").items()
        if line.plain.strip() not in change.added_to_tests
        and (
            line.plain.strip() in commented
            or (old.owners[line.number] in stays and not change.explains(assertion.text))
        )
    }
    if gone:
        first = next(iter(gone))
        title = old.owners[first.number] or short_path(file.path)
        why = f'"{title}" no longer runs {quote(gone[first])}, and nothing takes its place.'
        heading = f"{count(len(gone), 'assertion')} removed from {short_path(file.path)}"
        yield _proof(file, "dropped", heading, "medium", why, list(gone))


def _deleted(
    file: FileScope, old: TestVersion, new: TestVersion, change: _WholeChange
) -> Iterator[RuleFinding]:
    """Whole tests went, no test gained a check, and the product lost nothing that they looked at."""
    if change.adds_an_assertion:
        return
    gone_titles = set(old.owners) - set(new.owners) - {""}
    lines: dict[str, list[ChangedLine]] = {}
    for line in all_removed(file):
        if old.owners[line.number] in gone_titles:
            lines.setdefault(old.owners[line.number], []).append(line)
    deleted = {
        title: body[0]
        for title, body in lines.items()
        if old.on(body, "assertion") and not old.on(body, *MARKS) and not change.product_lost_part_of(body)
    }
    if deleted:
        names = listing([f'"{title}"' for title in deleted], 2)
        why = f"{names} ran before this change. No test takes over, and the code that was checked stays."
        heading = f"{count(len(deleted), 'test')} deleted from {short_path(file.path)}"
        yield _proof(file, "deleted", heading, "medium", why, list(deleted.values()))


def _proof(
    file: FileScope, rule: str, title: str, severity: Severity, why: str, lines: list[ChangedLine]
) -> RuleFinding:
    check = ManualCheck(
        "Have the weakened test run as it was before",
        ["Undo the change's edit to the test.", "Run that test against this change."],
        "It passes. If it fails, the change broke what it protected, or the test needs a new expected value.",
        type="unit",
        who=AUTHOR,
    )
    evidence = [CodeRef(file=file.path, line=line.anchor) for line in lines]

    return RuleFinding((rule,), title, "other", severity, "possible", why, HIDES, evidence, EXPLAINS, [check])
