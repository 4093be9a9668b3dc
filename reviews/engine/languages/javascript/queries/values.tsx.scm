(jsx_element open_tag: (_) @tag) @element
(jsx_self_closing_element) @tag @element
(jsx_attribute . (_) @name) @attribute
[(jsx_text) (html_character_reference)] @text
(jsx_expression) @hole
