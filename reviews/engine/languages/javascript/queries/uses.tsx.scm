(jsx_opening_element name: (_) @context (jsx_attribute . (property_identifier) @prop))
(jsx_self_closing_element name: (_) @context (jsx_attribute . (property_identifier) @prop))
(jsx_closing_element) @ignored
