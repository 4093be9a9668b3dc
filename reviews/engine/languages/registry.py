from reviews.engine.languages.javascript import JavaScript
from reviews.engine.languages.language import Language
from reviews.engine.languages.python import Python

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
)
_BY_ENDING = {ending: language for language in LANGUAGES for ending in language.endings}


def language_of(path: str) -> Language | None:
    return _BY_ENDING.get(path[path.rfind(".") :].lower())


def grammar_of(path: str) -> str | None:
    language = language_of(path)
    return language.grammar(path) if language else None
