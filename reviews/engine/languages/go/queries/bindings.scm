; See languages/bindings.py for the captures. Names in lower case count too, since the folder sees them.

(source_file) @exported

(import_declaration) @statement
(import_spec !name path: (_) @source)
(import_spec name: (package_identifier) @local path: (_) @source)
(import_spec name: (dot) @star path: (_) @source)
(import_spec name: (blank_identifier) @effect path: (_) @source)
