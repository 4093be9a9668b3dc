; See languages/bindings.py for the captures.

(module) @exported

[(import_statement) (future_import_statement)] @statement
(import_statement name: (dotted_name) @source)
(import_statement name: (aliased_import name: (_) @source alias: (_) @local))

(import_from_statement module_name: (_) @source) @statement
(import_from_statement name: (dotted_name) @name)
(import_from_statement name: (aliased_import name: (_) @name alias: (_) @local))
(wildcard_import) @star

(global_statement (identifier) @export)
