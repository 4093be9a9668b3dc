; Within one function. See languages/go/routes.py.

(call_expression
  function: (selector_expression operand: (_) @mux field: (_) @_method)
  (#any-of? @_method "Handle" "HandleFunc")) @route
(call_expression function: (_) @callee arguments: (argument_list (identifier) @passed))
(return_statement (expression_list . (_) @returned))
(parameter_declaration name: (_) @parameter)

; What each variable is set to, or else its type.
(parameter_declaration name: (_) @variable type: (_) @value)
(var_spec . (identifier) @variable value: (expression_list . (_) @value))
(var_spec name: (_) @variable type: (_) @value !value)
(const_spec . (identifier) @variable value: (expression_list . (_) @value))
(short_var_declaration left: (expression_list . (_) @variable) right: (expression_list . (_) @value))
(assignment_statement left: (expression_list . (identifier) @variable) right: (expression_list . (_) @value))
