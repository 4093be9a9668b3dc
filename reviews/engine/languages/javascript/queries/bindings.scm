; See languages/bindings.py for the captures.

(program) @_file

(import_statement source: (_) @source) @statement
(import_statement . source: (_) @effect)
(import_clause (identifier) @local @default)
(namespace_import (identifier) @local)
(import_specifier name: _ @name !alias)
(import_specifier name: _ @name alias: (_) @local)
(import_statement (import_require_clause source: (_) @source)) @statement
(import_require_clause (identifier) @local)

(export_statement source: (_) @source) @statement @reexport
(export_statement "*" @star)
(namespace_export _ @export .)
(export_specifier name: _ @value @export !alias)
(export_specifier name: _ @value alias: _ @export)

(program (export_statement declaration: (_) @exported))
(program (export_statement "default" @export declaration: (_ name: (_) @value) @renamed))
(program (export_statement "default" @export value: (_) @value))

(program (export_statement ["=" "namespace"] @open))
(program (ambient_declaration) @open (#not-match? @open "^declare (const|let|var|function|global)\\b"))
