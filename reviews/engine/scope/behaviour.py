"""Which hunks can change what the software does. In doubt, a hunk can."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reviews.engine.index.classes import classify, is_found_by_path
from reviews.engine.languages.plain_text import means_the_same
from reviews.engine.languages.program import Part, is_parsable
from reviews.engine.languages.registry import grammar_of, language_of
from reviews.engine.limits import MAX_HELD_NODES
from reviews.engine.paths import extension
from reviews.engine.scope.edits import ProgramEdit, read_edit
from reviews.engine.scope.imports import Binding
from reviews.engine.scope.moves import Moves
from reviews.engine.scope.records import ChangeScope, FileScope

Parts = tuple[list[Part], list[Part]]  # at the base, and at the head
# Code that moved between files is found with their trees in memory. Past this, a move counts as behaviour.
PLACEHOLDERS = ("__init__.py", ".gitkeep", ".keep")
LOCATES_BY_PATH = (
    r"""__file__|__dirname|import\.meta|(?:require|import)\(\s*.\.|^export .*["']\.|^[ \t]+from \."""
)


def mark_behaviour(scope: ChangeScope) -> ChangeScope:
    marked: dict[str, FileScope] = {}
    held: list[ProgramEdit] = []
    nodes = 0
    for file in scope.files:
        edit = read_edit(file) if _is_program(file) else None
        if edit and edit.may_involve_others and nodes < MAX_HELD_NODES:
            held.append(edit)
            nodes += edit.old.program.size + edit.new.program.size
        else:
            marked[file.path] = _mark(file, edit, Moves([edit] if edit else [], [file]))
    moves = Moves(held, list(filter(_is_program, scope.files)))
    marked |= {edit.file.path: _mark(edit.file, edit, moves) for edit in held}
    return ChangeScope(tuple(marked[file.path] for file in scope.files))


def _is_ignored_or_docs(file: FileScope) -> bool:
    return file.ignored or classify(file.path) == classify(file.old_path) == "docs"


def _is_readable(file: FileScope) -> bool:
    is_written_by_hand = file.file_class not in ("binary", "generated", "lockfile")
    return file.kind == "file" and is_written_by_hand and not file.unread


def _is_program(file: FileScope) -> bool:
    return _is_readable(file) and not _is_ignored_or_docs(file) and grammar_of(file.path) is not None


def _mark(file: FileScope, edit: ProgramEdit | None, moves: Moves) -> FileScope:
    if _is_ignored_or_docs(file):
        return _marked(file, set(), False)
    if not _is_readable(file):
        return file
    matters_as_a_whole = file.mode_changed or _path_matters(file, edit)
    if _line_endings_matter(file) or _hides_a_difference(file):
        return file
    edited = {index for index, hunk in enumerate(file.hunks) if hunk.removed != hunk.added}
    if edit:
        changed = _behavioural_hunks(edit, moves)
        if changed is None:
            return file
        matters_as_a_whole = matters_as_a_whole or (not changed and any(_changed_imports(edit, moves)))
        return _marked(file, changed & edited or changed, matters_as_a_whole)
    texts = file.old_text, file.new_text
    if _is_program(file):
        file = replace(file, unparsed=not all(is_parsable(file.path, text) for text in texts))
    # Migration tools keep a checksum of each file.
    may_be_same = file.status == "modified" and file.file_class != "migration"
    is_same = may_be_same and means_the_same(file.path, texts, [(h.removed, h.added) for h in file.hunks])
    return _marked(file, set() if is_same else edited, matters_as_a_whole or file.file_class == "migration")


def _marked(file: FileScope, changed: set[int], behavioural: bool) -> FileScope:
    hunks = tuple(replace(hunk, behavioural=index in changed) for index, hunk in enumerate(file.hunks))
    return replace(file, hunks=hunks, behavioural=behavioural or bool(changed))


def _path_matters(file: FileScope, edit: ProgramEdit | None) -> bool:
    if file.status == "modified":
        return False
    if not (file.old_lines or file.new_lines):
        return posixpath.basename(file.path) not in PLACEHOLDERS or file.status != "added"
    if not edit or is_found_by_path(file.path) or is_found_by_path(file.old_path):
        language = language_of(file.path)
        return not (language and file.path.endswith(language.type_endings))
    has_left_folder = posixpath.dirname(file.path) != posixpath.dirname(file.old_path)
    return has_left_folder and bool(re.search(LOCATES_BY_PATH, file.new_text, re.MULTILINE))


def _line_endings_matter(file: FileScope) -> bool:
    """A shell cannot run a script with carriage returns."""
    is_script = extension(file.path) in ("sh", "bash") or "".join(file.new_lines[:1]).startswith("#!")
    return is_script and (file.endings_changed or any(hunk.removed == hunk.added for hunk in file.hunks))


def _hides_a_difference(file: FileScope) -> bool:
    """Bytes that are not UTF-8 all decode alike, so equal text proves nothing."""
    return any(
        all("\N{REPLACEMENT CHARACTER}" in "".join(side) for side in (hunk.removed, hunk.added))
        for hunk in file.hunks
    )


def _behavioural_hunks(edit: ProgramEdit, moves: Moves) -> set[int] | None:
    """None when only one side compiles."""
    changes = [
        ([p for p in d.old if id(p) not in moves.moved], [p for p in d.new if id(p) not in moves.moved])
        for d in edit.differences
    ]
    changes = [change for change in changes if any(change)]
    # Beside a real change, every import that came or went belongs to it.
    changes += _changed_imports(edit, moves, every=bool(changes))
    if not changes and edit.new.program.compiles() != edit.old.program.compiles():
        return None
    return set(_hunks_of(edit.file, changes))


def _hunks_of(file: FileScope, changes: Iterable[Parts]) -> Iterator[int]:
    sides = (
        [(hunk.old_start, len(hunk.removed)) for hunk in file.hunks],
        [(hunk.new_start, len(hunk.added)) for hunk in file.hunks],
    )
    # A hunk with no lines on a side stands between two of its lines.
    starts = [[start if size else start + 0.5 for start, size in side] for side in sides]
    ends = [[start + size - 1 if size else start + 0.5 for start, size in side] for side in sides]
    for change in changes:
        spans = [
            (bisect_left(ends[side], part.first), bisect_right(starts[side], part.last))
            for side, parts in enumerate(change)
            for part in parts
        ]
        touched = [index for first, end in spans for index in range(first, end)]
        # Untouched lines change their meaning when, say, a comment opens above them.
        yield from touched or (
            i for first, _ in spans for i in (first - 1, first) if 0 <= i < len(file.hunks)
        )


def _changed_imports(edit: ProgramEdit, moves: Moves, every: bool = False) -> Iterator[Parts]:
    old, new = edit.old.imports, edit.new.imports
    for name in old.bindings.keys() | new.bindings.keys():
        was, now = old.bindings.get(name), new.bindings.get(name)
        if was and now and was[:2] == now[:2]:
            continue
        if moves.old_meaning(edit, name) == moves.new_meaning(edit, name):
            continue
        if every or _binding_matters(edit, name, was, now):
            yield [was.statement] if was else [], [now.statement] if now else []
    shared = {module for module, _ in old.order} & {module for module, _ in new.order}
    was_after, now_after = _loaded_before(old.order, shared), _loaded_before(new.order, shared)
    for module in old.for_effect.keys() | new.for_effect.keys():
        before, after = old.for_effect.get(module), new.for_effect.get(module)
        if not (before and after and was_after[module] == now_after[module]):
            yield [before] if before else [], [after] if after else []


def _loaded_before(order: list[tuple[str, Part]], shared: set[str]) -> dict[str, int]:
    modules = dict.fromkeys(module for module, _ in order if module in shared)
    return {module: place for place, module in enumerate(modules)}


def _binding_matters(edit: ProgramEdit, name: str, was: Binding | None, now: Binding | None) -> bool:
    root = name.partition(".")[0]
    used_before, used_now = root in edit.old.used_names, root in edit.new.used_names
    if used_before and used_now:
        return True
    binding = now or was
    if used_before or used_now or not binding:
        return False  # the code that uses it came or went, and is judged by itself
    program = (edit.new if now else edit.old).program
    is_suspect = bool(now) or classify(program.path) in ("config", "test")
    return program.needs_import(name, binding.module, binding.statement, is_suspect)
