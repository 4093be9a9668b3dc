; See languages/responses.py for the captures.

(return_statement . [(object) (array)] @returned)
((call_expression function: (_) @_function arguments: (arguments . [(object) (array)] @returned @sent))
  (#match? @_function "(?:\\bjson|\\.send|Response|\\bjsonify|\\bjsonb?_build_object)$"))
[(object) (array) (pair)] @data
(pair key: (_) @key)
(shorthand_property_identifier) @key
