; The capture names are explained in languages/program.py.

(comment) @comment
[
  (interface_declaration) (type_alias_declaration) (ambient_declaration) (function_signature)
  (method_signature) (abstract_method_signature) (index_signature) (implements_clause) (override_modifier)
  (type_arguments) (type_parameters) (asserts_annotation) (type_predicate_annotation) "(" ")" ";"
] @erased
(for_statement ";" @kept)
(export_statement ["type" (interface_declaration) (type_alias_declaration) (ambient_declaration) (function_signature)]) @erased
(public_field_definition [(accessibility_modifier) "?" "!" "readonly"] @erased)
(method_definition (accessibility_modifier) @erased)
(optional_parameter "?" @erased)
(as_expression "as" @erased . _ @erased)
(satisfies_expression "satisfies" @erased . (_) @erased)
(non_null_expression "!" @erased)
(program (empty_statement) @erased)
(statement_block (empty_statement) @erased)

(type_annotation) @annotation
(decorator) @reflects

[
  (parenthesized_expression) (as_expression) (satisfies_expression) (non_null_expression)
  (formal_parameters) (required_parameter) (optional_parameter)
] @wrapper
; In (a?.b).c the parentheses end the optional chain.
([
  (member_expression object: (parenthesized_expression "(" @kept) @_inner ".")
  (subscript_expression object: (parenthesized_expression "(" @kept) @_inner)
  (call_expression function: (parenthesized_expression "(" @kept) @_inner)
] (#match? @_inner "\\?\\."))
(regex) @verbatim

[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function)
  (arrow_function) (method_definition)
] @function @scope
[(lexical_declaration) (expression_statement)] @statement
(method_definition) @method
(function_declaration) @hoisted
(export_statement) @export
[(call_expression) (new_expression) (await_expression) (decorator)] @runs

[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope
(variable_declarator name: (_) @binding)
(required_parameter pattern: (_) @binding)
(optional_parameter pattern: (_) @binding)
(arrow_function parameter: (_) @binding)
(catch_clause parameter: (_) @binding)
(for_in_statement kind: _ left: (_) @binding)
[(array_pattern) (rest_pattern) (object_pattern) (pair_pattern)] @pattern
