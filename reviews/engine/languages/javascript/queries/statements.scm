; The capture names are explained in languages/statements.py.

(program (_) @statement)
(statement_block (_) @statement)
(class_body (_) @statement)
(statement_block) @block
(if_statement consequence: (_) @statement)
(else_clause (_) @statement)
(switch_case body: (_) @statement)
(switch_default body: (_) @statement)
(for_statement body: (_) @statement)
(for_in_statement body: (_) @statement)
(while_statement body: (_) @statement)
[(catch_clause) (switch_case)] @clause

; A block that stands for a statement, as after `else`, only holds others.
[(hash_bang_line) (empty_statement) (try_statement) (public_field_definition !value)] @idle
[(program (statement_block) @idle) (statement_block (statement_block) @idle) (else_clause (statement_block) @idle)]
[(if_statement (statement_block) @idle) (switch_case (statement_block) @idle) (switch_default (statement_block) @idle)]
[(for_statement (statement_block) @idle) (for_in_statement (statement_block) @idle) (while_statement (statement_block) @idle)]
(expression_statement . (string) .) @idle
[
  (lexical_declaration . (variable_declarator !value) .)
  (variable_declaration . (variable_declarator !value) .)
] @idle
(import_statement "type") @idle

[(import_statement) (class_declaration) (abstract_class_declaration)] @declaration
(export_statement [(export_clause) (class_declaration) (abstract_class_declaration) "*" (namespace_export)]) @declaration
([
  (lexical_declaration (variable_declarator value: (call_expression function: (identifier) @_loader)))
  (variable_declaration (variable_declarator value: (call_expression function: (identifier) @_loader)))
] @declaration (#eq? @_loader "require"))

[(function_declaration) (generator_function_declaration) (method_definition)] @function
(variable_declarator value: [(arrow_function) (function_expression) (generator_function)] @function)
(assignment_expression right: [(arrow_function) (function_expression) (generator_function)] @function)
(pair value: [(arrow_function) (function_expression) (generator_function)] @function)
(public_field_definition value: [(arrow_function) (function_expression)] @function)
(export_statement value: [(arrow_function) (function_expression) (generator_function)] @function)
[(arrow_function body: (statement_block)) (function_expression) (generator_function)] @callback
[
  (function_declaration body: (_) @body) (generator_function_declaration body: (_) @body)
  (method_definition body: (_) @body) (arrow_function body: (_) @body)
  (function_expression body: (_) @body) (generator_function body: (_) @body)
]

(variable_declarator name: (identifier) @name)
