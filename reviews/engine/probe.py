"""Which hunks are worth undoing, the files with them undone, and the gaps that the probe finds."""

import io
import re
from collections.abc import Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change, decode
from reviews.engine.hunk_links import FileHunk, HunkLinks
from reviews.engine.keys import make_key
from reviews.engine.languages.bindings import import_statements
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import SEVERITIES, QaReview, TestGap, VerifierNote
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.wording import clip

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
            unused = _import_and_type_lines(file.path, file.old_text) | _deleted_definitions(file)
            new = _import_and_type_lines(file.path, file.new_text)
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


def _import_and_type_lines(path: str, text: str) -> set[int]:
    defined = read_definitions(path, text)
    imports = (each.lines for each in import_statements(path, text) if each.is_plain)
    spans = [lines for lines in imports if not defined.function_at(lines.start)]
    return set().union(*spans, *(each.lines for each in defined.top_level if each.kind == "type"))


def _deleted_definitions(file: FileScope) -> set[int]:
    """The lines of the top-level functions and classes that the change deletes whole."""
    deleted = {line for hunk in file.hunks if hunk.is_deletion for line, _ in hunk.removed_lines()}
    top = read_definitions(file.path, file.old_text).top_level
    spans = (each.lines for each in top if each.kind in ("function", "class"))
    return set().union(*filter(deleted.issuperset, spans))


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
    before, after = (read_definitions(file.path, text) for text in (file.new_text, decode(undone or b"")))
    return before.has_error is False and after.has_error is True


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
