; See languages/branches.py for the captures.

(if_statement) @branch
(elif_clause) @branch @continuation
(assert_statement) @branch @assertion
(block) @block
(return_statement) @return
(raise_statement) @raise
(except_clause) @handler
(boolean_operator operator: "or") @or
