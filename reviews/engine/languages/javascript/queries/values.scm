[(import_statement) (literal_type) (subscript_expression)] @skip
(expression_statement . (string)) @skip
[(string) (template_string)] @string
[(arrow_function) (function_expression)] @function

(call_expression
  function: (member_expression object: (_) @_logger property: (_) @_level)
  (#match? @_level "(?i)^(log|trace|debug|info|warn|warning|error|exception)$")
  (#match? @_logger "(?i)(\\b_?log|logger|logging|console)$")) @log

(pair key: (_) @name) @field
(shorthand_property_identifier) @name @field
(assignment_expression left: (subscript_expression index: (string) @name)) @field
(assignment_expression left: (member_expression property: (_) @name)) @member
(property_signature name: (_) @name) @member
(public_field_definition name: (_) @name) @member
