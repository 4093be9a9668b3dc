; The captures are described in languages/testing/reader.py.
(call_expression
  function: (_) @_callee
  arguments: [
    (arguments . [(string) (template_string)] @name)
    (arguments . (_) . [(arrow_function) (function_expression)])
  ]
  (#match? @_callee
    "^[xf]?(it|test|specify)(\\s*\\.(only|skip|fixme|todo|concurrent|serial|sequential|fails?|failing))*($|\\s*\\.(each|for|skipIf|runIf)\\b)")) @test
(call_expression
  function: (_) @_callee
  arguments: (arguments . [(string) (template_string)] @name)
  (#match? @_callee "^([xf]?(describe|context|suite)|test\\.describe)\\b")) @group
[(function_declaration name: (_) @name) (method_definition name: (_) @name)] @function
[(arrow_function) (function_expression) (generator_function) (generator_function_declaration)] @function
(return_statement) @return

(call_expression function: (identifier) @assertion (#match? @assertion "^(assert|expect)([^a-z]|$)"))
(member_expression object: (identifier) @assertion (#any-of? @assertion "assert" "expect"))
(member_expression property: (_) @assertion (#match? @assertion "^((assert|expect)([^a-z]|$)|should$)"))

(call_expression function: (identifier) @skip (#any-of? @skip "xit" "xtest" "xdescribe"))
(call_expression
  function: (identifier) @focus
  arguments: (arguments . [(string) (template_string)])
  (#any-of? @focus "fit" "fdescribe"))
((member_expression) @skip
  (#match? @skip "^(this|(it|test|describe|context|suite)(\\s*\\.\\w+)*)\\s*\\.(skip|fixme|todo|skipIf|runIf)$"))
((member_expression) @focus (#match? @focus "^(it|test|describe|context|suite)(\\s*\\.\\w+)*\\s*\\.only$"))
((member_expression) @xfail (#match? @xfail "^(it|test|describe)(\\s*\\.\\w+)*\\s*\\.(fails?|failing)$"))
(call_expression
  function: (member_expression) @conditional
  arguments: (arguments . (_) @_when)
  (#match? @conditional "^[\\w.\\s]+\\.(skip|fixme|fail|skipIf|runIf)$")
  (#not-match? @_when "^([\"'`]|true$)"))
(call_expression
  function: (identifier) @_runner
  arguments: (arguments . (_) . (object (pair key: (_) @skip value: [(true) (string)])))
  (#any-of? @_runner "it" "test" "describe")
  (#any-of? @skip "skip" "todo"))

[(if_statement) (ternary_expression) (binary_expression) (switch_statement) (catch_clause)] @branch
[(try_statement) (for_statement) (for_in_statement) (while_statement)] @guard
