"""Definitions that moved unchanged, and imports that still mean what they meant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.index.classes import is_found_by_path
from reviews.engine.languages.bindings import WHOLE
from reviews.engine.languages.module_names import module_path
from reviews.engine.languages.program import Part
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.scope.edits import ProgramEdit, ProgramVersion
from reviews.engine.scope.records import FileScope

Meaning = tuple[str, str]  # a module, and a name in it
KNOWS_ITS_PLACE = re.compile(
    r"__(?:file|name|dirname|filename)\b|import\.meta|\bglobal |(?:require|import)\(\s*.\.|\bfrom \."
)
SCRIPT_ALIAS = r"^(?:[@~#]|\$lib)/"


class PlacedPart(NamedTuple):
    edit: ProgramEdit
    part: Part


class Moves:
    def __init__(self, edits: Sequence[ProgramEdit], programs: Sequence[FileScope]) -> None:
        """`programs` are the changed files that an import may name."""
        self.moved: set[int] = set()  # the ids of Part objects, on both sides
        self._moved_to: dict[Meaning, Meaning] = {}
        self._old_modules = _index([(f.old_path, f.path) for f in programs if f.status != "added"])
        self._new_modules = _index([(f.path, f.path) for f in programs if f.status != "removed"])
        pairs = list(_unchanged_pairs(edits))
        for name, source, target in pairs:
            self._moved_to[module_path(source.edit.new.path), name] = (
                module_path(target.edit.new.path),
                name,
            )
        for name, source, target in pairs:
            if self._is_same_there(name, source, target):
                self.moved.update((id(source.part), id(target.part)))
        for edit in edits:
            self._reordered_methods(edit)

    def old_meaning(self, edit: ProgramEdit, name: str) -> Meaning | None:
        meaning = _meaning(edit, edit.old, name, self._old_modules)
        return meaning and self._moved_to.get(meaning, meaning)

    def new_meaning(self, edit: ProgramEdit, name: str) -> Meaning | None:
        return _meaning(edit, edit.new, name, self._new_modules)

    def _is_same_there(self, name: str, source: PlacedPart, target: PlacedPart) -> bool:
        old, new = source.edit.old, target.edit.new
        if old.program.is_export(source.part) and not new.program.is_export(target.part):
            return False
        if source.edit is target.edit:
            is_exported_anew = source.part.label != target.part.label
            return not (is_exported_anew and is_found_by_path(new.path)) and _is_in_order(
                name, new, target.part
            )
        if is_found_by_path(old.path) or is_found_by_path(new.path) or old.directives != new.directives:
            return False
        if KNOWS_ITS_PLACE.search(source.part.text) or not _is_in_order(name, new, target.part):
            return False
        is_left_behind = self.old_meaning(source.edit, name) != self.new_meaning(source.edit, name)
        if is_left_behind and name in source.edit.new.used_names:
            return False
        return all(
            self.old_meaning(source.edit, used) == self.new_meaning(target.edit, used)
            for used in set(old.program.names_in(source.part))
        )

    def _reordered_methods(self, edit: ProgramEdit) -> None:
        """Each side is keyed by the class that holds it, so a method cannot change class unseen."""
        sides: tuple[dict[object, Part], dict[object, Part]] = ({}, {})
        for difference in edit.differences:
            for side, version, parts in zip(sides, (edit.old, edit.new), difference[:2], strict=True):
                for part in parts:
                    if owner := version.program.class_of_method(part):
                        side[owner, version.program.fingerprint(part)] = part
        for key in sides[0].keys() & sides[1].keys():
            self.moved.update((id(sides[0][key]), id(sides[1][key])))


def _index(paths: list[tuple[str, str]]) -> dict[str, str]:
    """Each ending of a changed module's path that only it has, to the module's key at the head."""
    endings = [
        ("/".join(steps[start:]), module_path(path_at_head), start)
        for path, path_at_head in paths
        for steps in [module_path(path).split("/")]
        for start in range(len(steps))
    ]
    counts = Counter(ending for ending, _, _ in endings)
    return {ending: key for ending, key, start in endings if counts[ending] == 1 or start == 0}


def _meaning(
    edit: ProgramEdit, version: ProgramVersion, name: str, modules: dict[str, str]
) -> Meaning | None:
    if name in version.definitions:
        return module_path(edit.new.path), name
    binding = version.imports.bindings.get(name)
    if not binding:
        return None
    module = re.sub(SCRIPT_ALIAS, "", binding.module)
    is_dotted = language_or_plain(version.path).has_dotted_modules
    if is_dotted and (submodule := modules.get(f"{module}/{binding.name}")):
        return submodule, WHOLE
    is_package = not is_dotted and "/" not in binding.module and _is_bare(binding.statement)
    return (f"package {module}" if is_package else modules.get(module, module)), binding.name


def _is_bare(statement: Part) -> bool:
    return not re.search(r"""["']\.""", statement.text)


def _unchanged_pairs(edits: Sequence[ProgramEdit]) -> Iterator[tuple[str, PlacedPart, PlacedPart]]:
    gone: dict[str, list[PlacedPart]] = defaultdict(list)
    come: dict[str, list[PlacedPart]] = defaultdict(list)
    for edit in edits:
        for difference in edit.differences:
            for places, parts in ((gone, difference.old), (come, difference.new)):
                for part in parts if not difference.parent else ():
                    if name := part.defined_name:
                        places[name].append(PlacedPart(edit, part))
    for name in gone.keys() & come.keys():
        targets = {_shape(place.edit.new, place.part): place for place in come[name]}
        for source in gone[name]:
            shape = _shape(source.edit.old, source.part)
            if shape and len(source.edit.old.definitions[name]) == 1 and shape in targets:
                yield name, source, targets.pop(shape)


def _shape(version: ProgramVersion, part: Part) -> tuple[str, ...]:
    """Empty when merely defining it runs code, since its place then matters."""
    if part.text.startswith("export default") or version.program.runs_on_loading(part):
        return ()
    if version.program.is_export(part):
        part = version.program.parts(part)[-1]
    return version.program.fingerprint(part)


def _is_in_order(name: str, version: ProgramVersion, part: Part) -> bool:
    """It is defined once, after what it needs on loading and before any code that runs on loading."""
    if len(version.definitions[name]) > 1:
        return False
    if version.program.is_hoisted(part):
        return True
    needed = set(version.program.names_in(part, on_loading=True)) - {name}
    if any(other.first > part.first for used in needed for other in version.definitions.get(used, ())):
        return False
    return part.first <= version.first_use_on_loading.get(name, part.first)
