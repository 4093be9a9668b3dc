from reviews.engine.languages.language import Language


class Python(Language):
    name = "python"
    endings = (".py", ".pyi")

    def grammar(self, path: str) -> str:
        return "python"

    def load_grammar(self, grammar: str) -> object:
        import tree_sitter_python

        return tree_sitter_python.language()
