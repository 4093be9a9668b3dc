; See languages/definitions.py for the captures.

(export_statement) @wrapper

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(function_signature name: (_) @name) @definition.function
(class_body (method_definition) @definition.function)
(object (method_definition) @definition.closure)
(method_definition name: (_) @name)
[(arrow_function) (function_expression) (generator_function)] @definition.closure
(function_expression name: (_) @name)
(generator_function name: (_) @name)

(class_declaration name: (_) @name) @definition.class
(abstract_class_declaration name: (_) @name) @definition.class
(class) @definition.class
(extends_clause) @base
((class_body) @open (#match? @open "Object\\.assign\\(this"))
(public_field_definition name: (_) @name) @definition.variable

(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (_) @name @definition.field)
(enum_assignment name: (_) @name value: (_) @value) @definition.field

(interface_declaration name: (_) @name) @definition.type
(type_alias_declaration name: (_) @name) @definition.type
(type_alias_declaration value: [(intersection_type) (union_type)] @open)
(type_alias_declaration value: (_) @open (#not-match? @open "^\\{"))
[(extends_type_clause) (index_signature)] @open
(property_signature name: (_) @name) @definition.field
(method_signature name: (_) @name) @definition.field
(abstract_method_signature name: (_) @name) @definition.field

(internal_module name: (_) @name) @definition.namespace
(ambient_declaration (statement_block) @definition.namespace)
(module name: (_) @name) @definition.namespace

(variable_declarator) @definition.variable
(variable_declarator name: (identifier) @name)
(variable_declarator value: (_) @value)
(import_alias . (identifier) @name) @definition.variable

(export_statement "default" @default value: (_) @value) @definition.assignment
(program
  (expression_statement
    (assignment_expression left: (member_expression) @default) @definition.assignment)
  (#eq? @default "module.exports"))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (_) @_exports property: (_) @name)) @definition.assignment)
  (#any-of? @_exports "exports" "module.exports"))

[(required_parameter) (optional_parameter)] @definition.parameter
(required_parameter pattern: (identifier) @name)
(optional_parameter pattern: (identifier) @name)
(arrow_function parameter: (_) @name @definition.parameter)
(catch_clause parameter: [(identifier) @name (object_pattern) (array_pattern)] @definition.local)
(for_in_statement left: [(identifier) @name (object_pattern) (array_pattern)] @definition.local)
(assignment_expression left: [(object_pattern) (array_pattern)] @definition.local)

(shorthand_property_identifier_pattern) @binding
(pair_pattern value: (identifier) @binding)
(assignment_pattern left: (identifier) @binding)
(array_pattern (identifier) @binding)
(rest_pattern (identifier) @binding)
