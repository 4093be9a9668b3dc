; See languages/uses.py for the captures.

(attribute object: (_) @context attribute: (_) @attribute) @access
(assignment left: (attribute object: (_) @context attribute: (_) @assigned))
(call function: (_) @context arguments: (argument_list (keyword_argument name: (_) @keyword)))
(class_definition superclasses: (argument_list (keyword_argument name: (_) @keyword)))

(attribute object: (identifier) @receiver (#any-of? @receiver "self" "cls"))
(class_definition) @holder

(call
  function: (_) @_function
  arguments: (argument_list (string (string_content) @patched))
  (#match? @_function "patch$")
  (#match? @patched "\\."))
(call
  function: (_) @_function
  arguments: (argument_list (string (string_content) @patched))
  (#match? @_function "patch\\.object$"))

(import_statement name: [(dotted_name) @path (aliased_import name: (_) @path)] (#match? @path "\\."))
(call
  function: (_) @_function
  arguments: (argument_list . (string (string_content) @path)) @_arguments
  (#match? @_function "\\b(patch|setattr)$")
  (#match? @path "^\\w+(\\.\\w+)+$")
  (#not-match? @_arguments "create=True|raising=False"))

[(import_statement) (import_from_statement)] @ignored

(try_statement
  (except_clause) @_handler
  (#match? @_handler "^(except\\s*:|.*(ImportError|ModuleNotFoundError|AttributeError|Exception\\b))")) @guarded
