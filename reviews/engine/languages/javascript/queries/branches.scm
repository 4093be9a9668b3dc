; See languages/branches.py for the captures.

(if_statement) @branch
(statement_block) @block
(return_statement) @return
(throw_statement) @raise
(catch_clause) @handler
(binary_expression operator: "||") @or
