"""What a language's package offers. `affected` imports this, so each part is imported when asked for."""


class Language:
    name: str
    endings: tuple[str, ...]  # in lower case, with the dot

    def grammar(self, path: str) -> str | None:
        """The name of the grammar that parses this file, if there is one."""
        return None

    def load_grammar(self, grammar: str) -> object:
        """What tree_sitter.Language takes."""
        raise NotImplementedError
