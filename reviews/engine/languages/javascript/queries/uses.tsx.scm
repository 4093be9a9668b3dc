(jsx_closing_element) @ignored
