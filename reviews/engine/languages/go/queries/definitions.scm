; See languages/definitions.py for the captures.

(function_declaration name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.function
(func_literal) @definition.closure
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @receiver
        (generic_type type: (_) @receiver)
        (pointer_type [(type_identifier) @receiver (generic_type type: (_) @receiver)])
      ])))
(parameter_declaration name: (_) @name @definition.parameter)
(variadic_parameter_declaration name: (_) @name @definition.parameter)
(type_parameter_declaration name: (_) @name @definition.local)

(type_spec name: (_) @name type: (struct_type)) @definition.class
((type_spec name: (_) @name type: (_) @_type) @definition.type (#not-match? @_type "^struct\\b"))
(type_alias name: (_) @name) @definition.type
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name @definition.field))))
(type_spec type: (interface_type (method_elem name: (_) @name) @definition.field))
; What is embedded brings members of its own.
(field_declaration !name) @open
(interface_type (type_elem) @open)

(const_spec . (identifier) @name) @definition.variable
(var_spec . (identifier) @name) @definition.variable
(const_spec "," . (identifier) @binding)
(var_spec "," . (identifier) @binding)
(const_spec value: (expression_list . (_) @value))
(var_spec value: (expression_list . (_) @value))

(short_var_declaration left: (expression_list (identifier) @name @definition.assignment))
(range_clause left: (expression_list (identifier) @name @definition.local))
(receive_statement left: (expression_list (identifier) @name @definition.local))
(type_switch_statement alias: (expression_list (identifier) @name @definition.local))
