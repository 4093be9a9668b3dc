; See languages/definitions.py for the captures.

(decorated_definition) @wrapper

(function_definition name: (_) @name) @definition.function
(lambda) @definition.closure

(class_definition name: (_) @name) @definition.class
(class_definition superclasses: (argument_list (_) @base))
(class_definition body: (_) @open (#match? @open "__getattr|setattr\\(|__dict__"))

([(parameters) (lambda_parameters)] @open (#match? @open "\\*\\*"))
(parameters (identifier) @name @definition.parameter)
(lambda_parameters (identifier) @name @definition.parameter)
(typed_parameter . (identifier) @name) @definition.parameter
(default_parameter name: (identifier) @name) @definition.parameter
(typed_default_parameter name: (identifier) @name) @definition.parameter
(dictionary_splat_pattern (identifier) @name) @definition.parameter
(parameters (list_splat_pattern) @definition.parameter)
(lambda_parameters (list_splat_pattern) @definition.parameter)
(typed_parameter . (list_splat_pattern)) @definition.parameter

(assignment left: (identifier) @name) @definition.assignment
(assignment left: (identifier) type: (_) @type)
(assignment left: (identifier) right: (_) @value)
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)]) @definition.assignment
(named_expression name: (_) @name) @definition.assignment
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.assignment
(for_statement left: [(identifier) @name (pattern_list) (tuple_pattern) (list_pattern)] @definition.assignment)
(as_pattern_target [(identifier) @name (tuple (identifier) @binding)]) @definition.assignment
(for_in_clause left: [(identifier) @name (pattern_list) (tuple_pattern) (list_pattern)] @definition.local)

(pattern_list (identifier) @binding)
(tuple_pattern (identifier) @binding)
(list_pattern (identifier) @binding)
(list_splat_pattern (identifier) @binding)
