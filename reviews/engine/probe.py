"""Which hunks are worth undoing, a file with one of them undone, and the gap that an unnoticed one proves."""

import io
import re
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change, decode
from reviews.engine.keys import make_key
from reviews.engine.schema import SEVERITIES, CodeRef, QaReview, TestGap, VerifierNote
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.syntax import FUNCTIONS, declaration_of, first_line, last_line, parse
from reviews.engine.wording import clip

IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
TYPES = ("interface_declaration", "type_alias_declaration")
DEFINITIONS = (*FUNCTIONS, "class_definition", "class_declaration")
STYLES = re.compile(r"\.(?:css|scss|sass|less|svg)$")


class Candidate(NamedTuple):
    file: FileScope
    hunk: Hunk

    @property
    def place(self) -> CodeRef:
        first, last = self.hunk.anchors[0], self.hunk.anchors[-1]
        return CodeRef(file=self.file.path, line=first, line_end=last if last > first else None)


def riskiest_hunks(analysis: Analysis, review: QaReview) -> list[Candidate]:
    """By the risks that cite a hunk, then by its signals, then by its size. Whole new files come last."""
    weights: dict[tuple[str, int], int] = {}
    for signal in analysis.signals:
        weights[signal.file, signal.line] = weights.get((signal.file, signal.line), 0) + signal.weight
    for risk in review.risks:
        for ref in risk.evidence:
            weight = 100 * (len(SEVERITIES) - SEVERITIES.index(risk.severity))
            weights[ref.file, ref.line] = weights.get((ref.file, ref.line), 0) + weight

    def rank(candidate: Candidate) -> tuple[bool, int, int]:
        file, hunk = candidate
        weight = sum(weights.get((file.path, line), 0) for line in hunk.anchors)
        return file.status == "added", -weight, -len(hunk.added) - len(hunk.removed)

    candidates = []
    for file in analysis.scope.behavioural_files:
        is_code = file.file_class == "source" and file.kind == "file" and not STYLES.search(file.path)
        if is_code and not file.ignored and file.status != "removed":
            # Bringing back an import, or a function that nothing calls any more, changes nothing.
            old = _lines_of(file.path, file.old_text, (*IMPORTS, *TYPES))
            unused = old | _lines_of(file.path, file.old_text, DEFINITIONS, gone_in=file)
            new = _lines_of(file.path, file.new_text, (*IMPORTS, *TYPES))
            candidates += [
                Candidate(file, hunk)
                for hunk in file.behavioural_hunks
                if any(text.strip() and line not in new for line, text in hunk.added_lines())
                or any(text.strip() and line not in unused for line, text in hunk.removed_lines())
            ]
    return sorted(candidates, key=rank)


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


def versions(change: Change, candidate: Candidate) -> tuple[bytes, bytes | None]:
    """The head's file, and the same with only this hunk undone, byte for byte. None is no file."""
    file, hunk = candidate
    new_id, old_id = change.head.files[file.path], change.base.files.get(file.old_path, "")
    blobs = dict(change.head.repository.blobs(filter(None, (new_id, old_id))))
    if file.status == "added":
        return blobs[new_id], None
    old, new = (io.BytesIO(blobs[blob]).readlines() for blob in (old_id, new_id))
    start = hunk.new_start - bool(hunk.added)
    new[start : start + len(hunk.added)] = old[hunk.old_start - 1 :][: len(hunk.removed)]
    ended = [line if line.endswith(b"\n") else line + b"\n" for line in new[:-1]]
    return blobs[new_id], b"".join([*ended, *new[-1:]])


def breaks_syntax(file: FileScope, undone: bytes | None) -> bool:
    before, after = parse(file.path, file.new_text), parse(file.path, decode(undone or b""))
    return bool(before and after and after.root_node.has_error and not before.root_node.has_error)


def proved_gap(candidate: Candidate, review: QaReview, reason: str) -> TestGap:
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
        risk_ids=[
            risk.id
            for risk in review.risks
            if any(ref.file == file.path and ref.line in hunk.anchors for ref in risk.evidence)
        ],
        proved=True,
        evidence=candidate.place,
    )
