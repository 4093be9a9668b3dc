"""A decorator, mixin, middleware or owner filter that left code which stays."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from reviews.engine.checklist.access import access_check
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import Subjects, definition_at
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.signals.code_lines import IMPORT, NAME, ChangedLine, added, new_side, removed
from reviews.engine.signals.gate_names import GATE, gate_in


def adds_a_gate(files: Iterable[FileScope]) -> bool:
    """One that may take over from a removed check. The gate of a new handler protects nothing else."""
    for file in files:
        for hunk in file.behavioural_hunks:
            lines = added(file, hunk)
            if any(
                gate_in(line.plain if file.file_class == "config" else line.code)
                and not _is_on_new_handler(file, lines[place : place + 10])
                for place, line in enumerate(lines)
            ):
                return True
    return False


def _is_on_new_handler(file: FileScope, lines: list[ChangedLine]) -> bool:
    if lines[0].code.lstrip().startswith("@"):
        name = re.search(r"\bdef \w+\(", "\n".join(line.code for line in lines))
    else:
        name = re.search(r"""\.(?:get|post|put|patch|delete)\(["'`]/[\w/:-]+["'`]""", lines[0].plain)
    return bool(name and name[0] not in file.old_text)


def removed_gates(file: FileScope, subjects: Subjects) -> Iterator[RuleFinding]:
    for hunk in file.behavioural_hunks:
        before = _statements(removed(file, hunk))
        line = next((line for line in before if gate_in(line.code)), None)
        if not line or not _only_the_gate_left(file, hunk, before, line):
            continue
        gate = gate_in(line.code)
        subject = subjects.at(file.path, line.anchor)
        check = access_check(gate, subjects.place(file.path, line.anchor), is_removed=True)
        yield RuleFinding(
            (gate, definition_at(file, line.anchor) or subject),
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


def _statements(lines: Iterable[ChangedLine]) -> list[ChangedLine]:
    """Without blank lines and imports, and with a wrapped decorator on one line."""
    kept: list[ChangedLine] = []
    for line in lines:
        last = kept[-1].code if kept else ""
        if last.lstrip().startswith("@") and last.count("(") > last.count(")"):
            kept[-1] = kept[-1]._replace(code=last + line.code, plain=kept[-1].plain + line.plain.strip())
        elif line.code.strip() and not IMPORT.match(line.code):
            kept.append(line)
    return kept


def _only_the_gate_left(file: FileScope, hunk: Hunk, before: list[ChangedLine], gated: ChangedLine) -> bool:
    gate = gate_in(gated.code)
    if re.search(rf"\b(?:def|function|class|const) {re.escape(gate)}\b", gated.code):
        return False
    now = [line.code for line in _statements(added(file, hunk))]
    if not now:
        is_alone = all(gate_in(line.code) or line.code.lstrip().startswith("@") for line in before)
        is_statement = re.match(r"\s*(?:@|permission_classes\b)", gated.code) or GATE.search(
            gated.code.partition("(")[0] + "("
        )
        mounts_only_it = re.search(rf"""\.use\((?:["'] *["'], )?{re.escape(gate)}(?:\(.*\))?\)""", gated.code)
        code = new_side(file).code
        has_more = any(code[number].strip() for number in range(gated.anchor, len(code)))
        return is_alone and bool(is_statement or mounts_only_it) and has_more
    was = Counter(NAME.findall(" ".join(line.code for line in before)))
    gained = Counter(NAME.findall(" ".join(now))) - was
    is_same_code = len(before) <= len(now) + 1 and len(now) <= len(before)
    is_open_now = not any(map(gate_in, now))
    return is_same_code and is_open_now and all(re.search(r"(?i)public|allowany", name) for name in gained)
