"""The names that a file's import statements bind."""

from typing import NamedTuple

from reviews.engine.languages.bindings import WHOLE, import_statements
from reviews.engine.languages.program import Part, Program
from reviews.engine.languages.registry import language_or_plain


class Binding(NamedTuple):
    module: str  # as a path without its extension: "shop/cart"
    name: str  # what the module calls it
    statement: Part


class Imports(NamedTuple):
    bindings: dict[str, Binding]
    order: list[tuple[str, Part]]  # each statement with its module
    for_effect: dict[str, Part]  # `import "./polyfill"`, by module
    rest: list[Part]  # the statements whose order matters


def read_imports(program: Program) -> Imports:
    """Where imports run as they stand, only the opening run of them may be reordered."""
    imports, language = Imports({}, [], {}, []), language_or_plain(program.path)
    plain = {
        each.start: each.imports for each in import_statements(program.path, program.text) if each.is_plain
    }
    is_opening = True
    for part in program.parts(program.root):
        bound = [
            (local, Binding(language.path_of_module(program.path, specifier), name, part))
            for local, specifier, name, _ in (plain.get(part.start, ()) if is_opening else ())
            if local != WHOLE
        ]
        rebinds = any(
            name in imports.bindings and imports.bindings[name][:2] != binding[:2] for name, binding in bound
        )
        if not bound or rebinds:
            imports.rest.append(part)
            is_opening = not program.runs_imports or (is_opening and part.label.startswith("comment"))
            continue
        imports.order.append((bound[0][1].module, part))
        for name, binding in bound:
            if name:
                imports.bindings[name] = binding
            else:
                imports.for_effect[binding.module] = part
    return imports
