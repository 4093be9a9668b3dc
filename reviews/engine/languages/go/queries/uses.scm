; See languages/uses.py for the captures.

(selector_expression operand: (_) @context field: (_) @attribute) @access
(qualified_type package: (_) @context name: (_) @attribute) @access
(assignment_statement left: (expression_list (selector_expression operand: (_) @context field: (_) @assigned)))

; A bare key is taken for a field unless the literal is plainly a map.
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type) (struct_type)] @context
  body: (literal_value (keyed_element key: (literal_element (identifier) @keyword))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @keyword))))

[(package_clause) (import_declaration)] @ignored
