"""Tests that were switched off, or that check less than they did."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from reviews.engine.index.classes import is_fixture
from reviews.engine.limits import MAX_LINE_CHARS
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import Check, Proof
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import CodeRef, Severity, SignalKind
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import (
    Line,
    Lines,
    added,
    all_added,
    all_removed,
    new_side,
    old_side,
    removed,
)
from reviews.engine.signals.suite import ASSERTION, SWITCHES_OFF
from reviews.engine.wording import count, listing

TITLE = re.compile(
    r"""\s*(?:[xf]?(?:it|test|describe|context)(?:\.\w+)*\(\s*(["'`])(.*?)\1"""
    r"|(?:async def|def|func|void) ([tT]est\w*)|class (\w*Test\w*))"
)
FOCUS = re.compile(r"\.only\b|\b(?:fit|fdescribe)\(")
CONDITIONAL = re.compile(r"skip(?:If|if|Unless)|\.(?:skip|fixme)\(\s*(?![\"'`)]|true\b|$)|\bif\b")
EXACT = re.compile(
    r"expect\((.+)\)\.(?:toBe|toEqual|toStrictEqual|toHaveText|toHaveLength|toBeCloseTo)\((?!true\))"
    r"|assertEqual\((.+), (?!True\))|assert (.+) == (?!True\b)"
)
VAGUE = re.compile(
    r"expect\((.+)\)\.(?:toBeTruthy|toBeDefined|not\.toBeNull|not\.toBeUndefined|\w+\(expect\.any\w*"
    r"|toBeGreaterThan(?:OrEqual)?(?=\(0\)))\(|assert(?:True|IsNotNone)\((.+)\)"
    r"|assert(?:In|GreaterEqual|LessEqual)\((.+?), "
    r"|assert (.+?)(?: is not None| > 0| [<>]= .+| in [(\[{].+)?$"
)
# It takes an assertion's place and can never fail.
HOLLOW = re.compile(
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


def weakened_tests(scope: ChangeScope) -> Iterator[Proof]:
    files = [f for f in scope.behavioural_files if f.file_class == "test" and not is_fixture(f.path)]
    context = _Context(scope, files)
    for file in files:
        if _may_be_weakened(file):
            titles = _titles(old_side(file)), _titles(new_side(file))
            yield from _switched_off(file, *titles)
            yield from _never_reached(file, *titles)
            yield from _loosened(file, titles[1])
            yield from _checks_dropped(file, *titles, context)
            yield from _deleted(file, *titles, context)


def _may_be_weakened(file: FileScope) -> bool:
    """A cheap look first: most edits to a test only add to it."""
    return bool(file.new_lines) and any(
        hunk.removed
        or any(
            SWITCHES_OFF.search(line.code) or "return" in line.code or "def " in line.code
            for line in added(file, hunk)
        )
        for hunk in file.behavioural_hunks
    )


class _Context:
    def __init__(self, scope: ChangeScope, tests: list[FileScope]) -> None:
        self._scope, self._tests = scope, tests

    @cached_property
    def added_to_tests(self) -> set[str]:
        return {line.plain.strip() for file in self._tests for line in all_added(file)}

    @cached_property
    def adds_an_assertion(self) -> bool:
        return any(map(ASSERTION.search, self.added_to_tests))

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

    def lost_what(self, test: list[Line]) -> bool:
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


def _titles(lines: Lines) -> list[str]:
    """For each line, the test that it stands in, or that its decorator belongs to."""
    titles: list[str] = []
    current, decorators_from = "", 0
    for number, text in enumerate(lines.plain):
        is_open = text.rstrip().endswith("(")
        heading = text + "".join(lines.plain[number + 1 : number + 2]).strip() if is_open else text
        if found := TITLE.match(heading[:MAX_LINE_CHARS]):
            current = found[2] or found[3] or found[4] or ""
            if decorators_from:
                titles[decorators_from:] = [current] * (number - decorators_from)
            decorators_from = 0
        elif text.lstrip().startswith(("def ", "async def ")):
            current, decorators_from = "", 0
        elif text.lstrip().startswith("@"):
            decorators_from = decorators_from or number
        titles.append(current)
    return titles


def _switched_off(file: FileScope, old_titles: list[str], titles: list[str]) -> Iterator[Proof]:
    markers = [line for line in all_added(file) if SWITCHES_OFF.search(line.code)]
    off_before = {old_titles[line.number] for line in all_removed(file) if SWITCHES_OFF.search(line.code)}
    ran_before = set(old_titles) - off_before
    name = short_path(file.path)
    if focused := [
        line for line in markers if FOCUS.search(line.code) and titles[line.number] not in off_before
    ]:
        why = f"{quote(focused[0].plain)} makes the runner leave out the other tests of {name}."
        yield _proof(file, "only", f"Only the focused test runs in {name}", "high", why, focused)
    skipped = [
        line
        for line in markers
        if not FOCUS.search(line.code)
        and titles[line.number] in ran_before
        and file.old_lines
        and not _is_conditional(file, line)
    ]
    if skipped:
        names = listing([f'"{titles[line.number] or name}"' for line in skipped], 2)
        why = f"{names} ran before this change. With {quote(skipped[0].plain)}, a failure no longer counts."
        title = f"{count(len(skipped), 'test')} switched off in {name}"
        yield _proof(file, "skip", title, "high", why, skipped)


def _never_reached(file: FileScope, old_titles: list[str], titles: list[str]) -> Iterator[Proof]:
    """A test that returns before its checks, or whose new name the runner does not collect."""
    code, ran_before, runs_now = new_side(file).code, set(old_titles) - {""}, set(titles)
    mentions = cache(lambda: Counter(re.findall(r"\w+", file.new_text)))
    stopped: list[tuple[str, Line]] = []
    for line in all_added(file):
        if (found := BARE_RETURN.match(line.code)) and titles[line.number] in ran_before:
            following = next((text for text in code[line.number + 1 : line.number + 9] if text.strip()), "")
            if re.match(rf"{found[1]}\w", following) and not code[line.number - 1].rstrip().endswith(")"):
                stopped.append((titles[line.number], line))
        elif (found := DEFINITION.match(line.code)) and not found[1].startswith("test"):
            title = "".join(found[1].partition("test")[1:])
            if title in ran_before and title not in runs_now and mentions()[found[1]] == 1:
                stopped.append((title, line))
    if stopped:
        names = listing([f'"{title}"' for title, _ in stopped], 2)
        why = f"{names} ran before this change. With {quote(stopped[0][1].plain)}, no check in it runs."
        title = f"{count(len(stopped), 'test')} switched off in {short_path(file.path)}"
        yield _proof(file, "unreached", title, "high", why, [line for _, line in stopped])


def _is_conditional(file: FileScope, line: Line) -> bool:
    if re.search(r"skip(?:If|if)\(\s*[tT]rue\b", line.code):
        return False
    code = new_side(file).code
    before = code[line.number - 1].strip()
    following = "".join(code[line.number + 1 : line.number + 2]).strip()
    text = line.code + following if line.code.endswith("(") else line.code
    is_decorator = text.lstrip().startswith("@")
    if is_decorator or "pytest" in text:
        text = text.partition("(")[0]
    return bool(CONDITIONAL.search(text)) or before.startswith(
        ("if ", "if(", "except", "else", "} else", "} catch")
    )


def _loosened(file: FileScope, titles: list[str]) -> Iterator[Proof]:
    pairs = []
    for hunk in file.behavioural_hunks:
        exact = {_subject(EXACT, line): line for line in removed(file, hunk)}
        now = added(file, hunk)
        for subject in {"", *(_subject(EXACT, line) for line in now)}:
            exact.pop(subject, None)
        pairs += [(exact[subject], line) for line in now if (subject := _subject(VAGUE, line)) in exact]
    if pairs:
        was, weaker = pairs[0]
        why = f"{quote(was.plain)} became {quote(weaker.plain)}, which a wrong value passes too."
        title = f'"{titles[weaker.number] or short_path(file.path)}" no longer checks the exact value'
        yield _proof(file, "loosened", title, "medium", why, [line for _, line in pairs])


def _subject(pattern: re.Pattern[str], line: Line) -> str:
    found = pattern.search(line.plain.strip()) if ASSERTION.search(line.code) else None
    return next(filter(None, found.groups()), "") if found else ""


def _checks_dropped(
    file: FileScope, old_titles: list[str], titles: list[str], context: _Context
) -> Iterator[Proof]:
    """Assertions were commented out, or left a test that stays and gained nothing in their place."""
    grown = {
        titles[line.number] for line in all_added(file) if line.code.strip() and not HOLLOW.match(line.code)
    }
    stays = set(titles) - grown - {""}
    commented = {COMMENT_MARK.sub("", text).strip() for hunk in file.hunks for text in hunk.added}
    gone = [
        line
        for line in all_removed(file)
        if ASSERTION.search(line.code)
        and line.plain.strip() not in context.added_to_tests
        and (
            line.plain.strip() in commented
            or (old_titles[line.number] in stays and not context.explains(_statement(file, line)))
        )
    ]
    if gone:
        title = old_titles[gone[0].number] or short_path(file.path)
        why = f'"{title}" no longer runs {quote(_statement(file, gone[0]))}, and nothing takes its place.'
        heading = f"{count(len(gone), 'assertion')} removed from {short_path(file.path)}"
        yield _proof(file, "dropped", heading, "medium", why, gone)


def _deleted(file: FileScope, old_titles: list[str], titles: list[str], context: _Context) -> Iterator[Proof]:
    """Whole tests went, no test gained a check, and the product lost nothing that they looked at."""
    if context.adds_an_assertion:
        return
    gone_titles = set(old_titles) - set(titles) - {""}
    lines: dict[str, list[Line]] = {}
    for line in all_removed(file):
        if old_titles[line.number] in gone_titles:
            lines.setdefault(old_titles[line.number], []).append(line)
    deleted = {
        title: body[0]
        for title, body in lines.items()
        if any(ASSERTION.search(line.code) for line in body)
        and not any(SWITCHES_OFF.search(line.code) for line in body)
        and not context.lost_what(body)
    }
    if deleted:
        names = listing([f'"{title}"' for title in deleted], 2)
        why = f"{names} ran before this change. No test takes over, and the code that was checked stays."
        heading = f"{count(len(deleted), 'test')} deleted from {short_path(file.path)}"
        yield _proof(file, "deleted", heading, "medium", why, list(deleted.values()))


def _statement(file: FileScope, line: Line) -> str:
    text = ""
    for more in old_side(file).plain[line.number : line.number + 8]:
        text += more[:MAX_LINE_CHARS].strip()
        if text.count("(") <= text.count(")"):
            break
    return text


def _proof(file: FileScope, rule: str, title: str, severity: Severity, why: str, lines: list[Line]) -> Proof:
    check = Check(
        f"Run {short_path(file.path)} with its earlier checks restored",
        [f"Undo the edit at line {lines[0].anchor}.", f"Run {file.path} against this change."],
        "It passes. If it fails, the change broke what it protected, or the test needs a new expected value.",
        type="unit",
    )
    evidence = [CodeRef(file=file.path, line=line.anchor) for line in lines]

    return Proof((rule,), title, "other", severity, "possible", why, HIDES, evidence, EXPLAINS, [check])
