; The captures are described in languages/testing/reader.py.
([(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @test
  (#match? @name "^(Test|Fuzz|Example)([^a-z]|$)")
  (#not-eq? @name "TestMain"))
(call_expression
  function: (selector_expression field: (_) @_run)
  arguments: (argument_list . (interpreted_string_literal) @name . (func_literal) .)
  (#eq? @_run "Run")) @test
; A subtest with a computed name is a part of the test around it.
[(function_declaration) (method_declaration) (func_literal)] @function
(return_statement) @return

(call_expression
  function: (selector_expression) @_callee
  (#match? @_callee "^((t|tt|tb|b|f|\\w+\\.[tT](\\(\\))?)\\.(Error|Fatal|Fail)(f|Now)?|(assert|require)\\.[A-Z]\\w*)$")
  (#not-match? @_callee "\\.New$")) @assertion
; Methods of a testify suite, and the project's own helpers.
(call_expression
  function: (_) @_callee
  (#match? @_callee "^((s|suite)\\.((Require|Assert)\\(\\)\\.\\w+|(Not|No)?(Equal\\w*|Nil|Error\\w*|Empty|Contains|True|False|Len))|(assert|require|expect)[A-Z]\\w*)$")) @assertion
(call_expression
  function: (selector_expression) @_callee
  (#match? @_callee "^(t|tt|tb|b|f|\\w+\\.[tT](\\(\\))?)\\.Skip(f|Now)?$")) @skip

[(if_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @branch
(for_statement) @guard
