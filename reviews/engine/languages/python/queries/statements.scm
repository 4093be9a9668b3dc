; The capture names are explained in languages/statements.py.

(module (_) @statement)
(block (_) @statement)
(block) @block
(elif_clause) @statement
[(except_clause) (case_clause)] @clause

[(pass_statement) (global_statement) (nonlocal_statement) (try_statement) (type_alias_statement)] @idle
(expression_statement . [(string) (ellipsis) (assignment !right)] .) @idle
[(import_statement) (import_from_statement) (class_definition)] @declaration

[(function_definition) (decorated_definition definition: (function_definition))] @function
(assignment right: (lambda) @function)
(pair value: (lambda) @function)
(function_definition body: (_) @body)
(lambda body: (_) @body)

(expression_statement (assignment left: (identifier) @name))
(string_content) @text
