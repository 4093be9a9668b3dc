; The capture names are explained in languages/program.py.

(comment) @comment
[(line_continuation) (pass_statement) (future_import_statement) "(" ")" ";"] @erased
((if_statement condition: (_) @_condition !alternative) @erased
  (#any-of? @_condition "TYPE_CHECKING" "typing.TYPE_CHECKING"))
((decorated_definition . (decorator) @_first) @erased (#match? @_first "[@.]overload$"))
((expression_statement . (string) .) @docstring (#not-match? @docstring "^\\w?[fF]|>>>"))

[(type) "->"] @annotation
(typed_parameter ":" @annotation)
(typed_default_parameter ":" @annotation)
(assignment ":" @annotation)
((module) @reflects
  (#match? @reflects "(?m)^(?:from|import) (?:fastapi|pydantic|ninja|typer|litestar|strawberry|injector|dependency_injector)\\b|__annotations__|get_type_hints"))
(class_definition) @typed ; dataclasses and their like
(function_definition body: (_) @untyped)
[(module (function_definition) @untyped) (block (function_definition) @untyped) (decorated_definition) @untyped]
((decorated_definition (decorator) @_decorator) @typed
  (#not-match? @_decorator "^@(?:\\w+\\.)*(?:(?:static|class|abstract)method|(?:cached_)?property|setter|(?:lru_)?cache|wraps|override|(?:async)?contextmanager|\\w+_required|require_\\w+|csrf_exempt|atomic|action|display|fixture|patch)\\b"))

[(parenthesized_expression) (typed_parameter)] @wrapper
[(subscript) (tuple_pattern) (pattern_list) (expression_statement)] @tuple
[(string_content) (format_specifier) (interpolation "=")] @verbatim

(expression_statement) @statement
[(function_definition) (lambda)] @function
(class_definition body: (block (function_definition) @method))
[(call) (decorator)] @runs

[(function_definition) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(assignment left: (_) @binding)
(for_statement left: (_) @binding)
(for_in_clause left: (_) @binding)
(as_pattern alias: (_) @binding)
[(tuple_pattern) (pattern_list) (list_pattern) (as_pattern_target)] @pattern
[(parameters) (class_definition)] @fixed
(attribute attribute: (_) @fixed)
(keyword_argument name: (_) @fixed)
