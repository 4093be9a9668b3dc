[(import_statement) (import_from_statement) (type) (subscript) (comparison_operator) (interpolation)] @skip
(expression_statement . (string)) @skip
(concatenated_string (string) @skip)
[(string) (concatenated_string)] @string

(call
  function: (attribute object: (_) @_logger attribute: (_) @_level)
  (#match? @_level "(?i)^(log|trace|debug|info|warn|warning|error|exception)$")
  (#match? @_logger "(?i)(\\b_?log|logger|logging|console)$")) @log

(pair key: (_) @name) @field
(assignment left: (subscript subscript: (string) @name)) @field
(keyword_argument name: (_) @name) @member
(assignment left: (attribute attribute: (_) @name)) @member

; An attribute of a class is a field if it has a type, or if the class is a schema.
(class_definition body: (block (expression_statement (assignment left: (_) @name) @member)))
(class_definition body: (block (expression_statement (assignment left: (_) @name type: (_)) @field)))
(class_definition
  superclasses: (_) @_bases
  body: (block (expression_statement (assignment left: (_) @name) @field))
  (#match? @_bases "Serializer|Schema|BaseModel|SQLModel|TypedDict"))
