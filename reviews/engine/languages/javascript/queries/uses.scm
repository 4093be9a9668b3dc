; See languages/uses.py for the captures.

(member_expression object: (_) @context property: (_) @attribute) @access
(nested_identifier object: (_) @context property: (_) @attribute) @access
(nested_type_identifier module: (_) @context name: (_) @attribute) @access
(assignment_expression left: (member_expression object: (_) @context property: (_) @assigned))

(pair key: (property_identifier) @key)
(shorthand_property_identifier) @key

(this) @receiver
[(class_declaration) (abstract_class_declaration) (class) (object)] @holder

[(import_statement) (export_specifier)] @ignored
(type_parameter name: (_) @ignored)
