; See languages/responses.py for the captures.

(return_statement . [(dictionary) (list)] @returned)
((call function: (_) @_function arguments: (argument_list . [(dictionary) (list)] @returned @sent))
  (#match? @_function "(?:\\bjson|\\.send|Response|\\bjsonify|\\bjsonb?_build_object)$"))
[(dictionary) (list) (pair)] @data
(pair key: (_) @key)
