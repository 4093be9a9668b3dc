"""Which hunks are worth undoing, the files with them undone, and the gaps that the probe finds."""

import io
import re
from collections.abc import Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change, decode
from reviews.engine.hunk_links import FileHunk, HunkLinks
from reviews.engine.keys import make_key
from reviews.engine.languages.syntax import FUNCTIONS, declaration_of, first_line, last_line, parse
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import SEVERITIES, QaReview, TestGap, VerifierNote
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.wording import clip

IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
TYPES = ("interface_declaration", "type_alias_declaration")
DEFINITIONS = (*FUNCTIONS, "class_definition", "class_declaration")
STYLES = re.compile(r"\.(?:css|scss|sass|less|svg)$")

Files = dict[str, bytes | None]  # None is no file


def riskiest_hunks(analysis: Analysis, review: QaReview) -> list[FileHunk]:
    """By the risks that cite a hunk, then by its signals, then by its size. Whole new files come last."""
    weights: dict[tuple[str, int], int] = {}
    for signal in analysis.signals:
        weights[signal.file, signal.line] = weights.get((signal.file, signal.line), 0) + signal.weight
    for risk in review.risks:
        for ref in risk.evidence:
            weight = 100 * (len(SEVERITIES) - SEVERITIES.index(risk.severity))
            weights[ref.file, ref.line] = weights.get((ref.file, ref.line), 0) + weight

    def rank(candidate: FileHunk) -> tuple[bool, int, int]:
        file, hunk = candidate
        weight = sum(weights.get((file.path, line), 0) for line in hunk.anchors)
        return file.status == "added", -weight, -len(hunk.added) - len(hunk.removed)

    candidates = []
    for file in analysis.scope.behavioural_files:
        if _is_code(file) and not file.ignored and file.status != "removed":
            # Bringing back an import, or a function that nothing calls any more, changes nothing.
            old = _lines_of(file.path, file.old_text, (*IMPORTS, *TYPES))
            unused = old | _lines_of(file.path, file.old_text, DEFINITIONS, gone_in=file)
            new = _lines_of(file.path, file.new_text, (*IMPORTS, *TYPES))
            candidates += [
                FileHunk(file, hunk)
                for hunk in file.behavioural_hunks
                if any(text.strip() and line not in new for line, text in hunk.added_lines())
                or any(text.strip() and line not in unused for line, text in hunk.removed_lines())
            ]
    return sorted(candidates, key=rank)


def links_of(analysis: Analysis) -> HunkLinks:
    """Tests are never undone, so they are no part of it."""
    return HunkLinks([file for file in analysis.scope.files if _is_code(file)])


def _is_code(file: FileScope) -> bool:
    return file.file_class == "source" and file.kind == "file" and not STYLES.search(file.path)


def _lines_of(path: str, text: str, kinds: tuple[str, ...], gone_in: FileScope | None = None) -> set[int]:
    """The lines of top-level statements of these kinds; with `gone_in`, of those that it deletes whole."""
    tree = parse(path, text)
    hunks = gone_in.hunks if gone_in else ()
    deleted = {line for hunk in hunks if hunk.is_deletion for line, _ in hunk.removed_lines()}
    lines: set[int] = set()
    for statement in tree.root_node.named_children if tree else ():
        span = range(first_line(statement), last_line(statement) + 1)
        if declaration_of(statement).type in kinds and (not gone_in or deleted.issuperset(span)):
            lines.update(span)
    return lines


def versions(change: Change, parts: Sequence[FileHunk]) -> tuple[Files, Files]:
    """The files of these hunks at the head, and the same with only these hunks undone, byte for byte."""
    whole: Files = {}
    undone: Files = {}
    for file in dict.fromkeys(part.file for part in parts):
        ids = change.base.files.get(file.old_path, ""), change.head.files.get(file.path, "")
        old, new = map(dict(change.head.repository.blobs(filter(None, ids))).get, ids)
        hunks = [part.hunk for part in parts if part.file is file]
        whole[file.path] = new
        undone[file.path] = old if old is None or new is None else _undo(old, new, hunks)
    return whole, undone


def _undo(base: bytes, head: bytes, hunks: Sequence[Hunk]) -> bytes:
    old, new = io.BytesIO(base).readlines(), io.BytesIO(head).readlines()
    for hunk in sorted(hunks, key=lambda hunk: -hunk.old_start):
        start = hunk.new_start - bool(hunk.added)
        new[start : start + len(hunk.added)] = old[hunk.old_start - 1 :][: len(hunk.removed)]
    ended = [line if line.endswith(b"\n") else line + b"\n" for line in new[:-1]]
    return b"".join([*ended, *new[-1:]])


def breaks_syntax(file: FileScope, undone: bytes | None) -> bool:
    before, after = parse(file.path, file.new_text), parse(file.path, decode(undone or b""))
    return bool(before and after and after.root_node.has_error and not before.root_node.has_error)


def proved_gap(candidate: FileHunk, review: QaReview, reason: str) -> TestGap:
    file, hunk = candidate
    line = clip(next(text.strip() for text in (*hunk.added, *hunk.removed) if text.strip()), 70)
    what = f"{'the removal of' if hunk.is_deletion else 'the change at'} `{line.replace('`', '')}`"
    return TestGap(
        key=make_key("undo", file.path, *hunk.removed, *hunk.added, str(hunk.old_start)),
        basis="ran",
        verifier=VerifierNote(status="confirmed", reason=reason, evidence=candidate.place),
        area_id=review.area_of(file.path),
        missing=f"No test notices when {what} is undone",
        type="unit",
        risk_ids=_risks_on(candidate, review),
        proved=True,
        evidence=candidate.place,
    )


def unreached_gap(candidate: FileHunk, review: QaReview) -> TestGap:
    """One for a file. Where the review has such a gap already, it is that one."""
    path = candidate.file.path
    key = make_key("gap", path)
    return next((gap for gap in review.test_gaps if gap.key == key), None) or TestGap(
        key=key,
        basis="script",
        area_id=review.area_of(path),
        missing=f"No test was found that reaches {short_path(path)}.",
        type="unit",
        risk_ids=_risks_on(candidate, review),
        evidence=candidate.place,
    )


def _risks_on(candidate: FileHunk, review: QaReview) -> list[str]:
    file, hunk = candidate
    return [
        risk.id
        for risk in review.risks
        if any(ref.file == file.path and ref.line in hunk.anchors for ref in risk.evidence)
    ]
