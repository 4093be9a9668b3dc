; The captures are described in languages/testing/reader.py.
(function_definition name: (identifier) @name (#match? @name "^test")) @test
(class_definition name: (identifier) @name) @group
(decorated_definition definition: (_ name: (identifier) @name)) @decorated
(function_definition name: (identifier) @name) @function
(lambda) @function
(return_statement) @return

(assert_statement . (tuple)) @tautology
(assert_statement) @assertion
(call
  function: [(identifier) @assertion (attribute attribute: (identifier) @assertion)]
  (#match? @assertion "^(assert|expect)([^a-z]|$)"))
(call
  function: (attribute) @assertion
  (#any-of? @assertion "pytest.raises" "pytest.warns" "pytest.fail" "self.fail"))

(decorator
  [(identifier) @skip (call function: (identifier) @skip)]
  (#any-of? @skip "skip" "skipIf" "skipUnless"))
(raise_statement [(identifier) @skip (call function: (identifier) @skip)] (#eq? @skip "SkipTest"))
((attribute) @skip
  (#match? @skip "(^|\\.)((pytest|mark|unittest)\\.(importor)?skip(if|If|Unless)?|[sS]kipTest)$"))
(call
  function: [(identifier) (attribute)] @conditional
  arguments: (argument_list . (_) @_when)
  (#match? @conditional "(skip(if|If|Unless)|importorskip)$")
  (#not-eq? @_when "True"))
(decorator (identifier) @xfail (#eq? @xfail "expectedFailure"))
(attribute attribute: (identifier) @xfail (#any-of? @xfail "xfail" "expectedFailure"))

[(if_statement) (conditional_expression) (boolean_operator) (match_statement) (except_clause) (else_clause)] @branch
[(try_statement) (for_statement) (while_statement)] @guard
((with_statement (with_clause) @_manager) @guard (#match? @_manager "suppress|[rR]aises"))
