"""One source file on both sides of a change."""

import re
from functools import cached_property

from reviews.engine.languages.comparison import Comparison
from reviews.engine.languages.program import Part, Program, read_programs
from reviews.engine.scope.imports import read_imports
from reviews.engine.scope.records import FileScope


class ProgramVersion:
    def __init__(self, program: Program) -> None:
        self.program, self.path = program, program.path
        self.imports = read_imports(program)

    @cached_property
    def definitions(self) -> dict[str, list[Part]]:
        found: dict[str, list[Part]] = {}
        for part in self.imports.rest:
            if name := part.defined_name:
                found.setdefault(name, []).append(part)
        return found

    @cached_property
    def directives(self) -> set[str]:
        return set(re.findall(r"""^["']use (\w+)["']""", self.program.text, re.MULTILINE))

    @cached_property
    def used_names(self) -> set[str]:
        """The names that its code mentions at run time."""
        return {name for part in self.imports.rest for name in self.program.names_in(part)}

    @cached_property
    def first_use_on_loading(self) -> dict[str, int]:
        """The line at which loading the module first needs each name, through the functions it calls too."""
        lines: dict[str, int] = {}
        for part in self.imports.rest:
            pending = list(set(self.program.names_in(part, on_loading=True)) - {part.defined_name})
            while pending:
                name = pending.pop()
                if name not in lines:
                    lines[name] = part.first
                    for definition in self.definitions.get(name, ()):
                        pending.extend(self.program.names_in(definition))
        return lines


class ProgramEdit:
    def __init__(self, file: FileScope, old: ProgramVersion, new: ProgramVersion) -> None:
        self.file, self.old, self.new = file, old, new
        comparison = Comparison(old.program, new.program, file.new_line)
        self.differences = list(comparison.differences(old.imports.rest, new.imports.rest))

    @property
    def may_involve_others(self) -> bool:
        """A top-level statement or an import came or went, as when code moves to another file."""
        was, now = (
            {name: bound[:2] for name, bound in side.imports.bindings.items()}
            for side in (self.old, self.new)
        )
        return was != now or any(not difference.parent for difference in self.differences)


def read_edit(file: FileScope) -> ProgramEdit | None:
    """None when the two sides cannot be compared as programs."""
    programs = read_programs(file.old_path, file.old_text, file.path, file.new_text)
    return ProgramEdit(file, *map(ProgramVersion, programs)) if programs else None
