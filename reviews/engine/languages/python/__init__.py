from reviews.engine.languages.language import Language


class Python(Language):
    name = "python"
    endings = (".py", ".pyi")
    test_endings = (".py",)
    spec_name = r"(?:^|/)(?:(?:e2e_)?tests?(?:_[^/]*)?|[^/]*_tests?)\.py$"
    # Not run_tests.py, which is as likely a part of the product.
    test_name = r"(?:^|/)(?:(?:e2e_)?test_[^/]*|tests?|conftest|[^/]*_test)\.py$"

    def grammar(self, path: str) -> str:
        return "python"

    def load_grammar(self, grammar: str) -> object:
        import tree_sitter_python

        return tree_sitter_python.language()
