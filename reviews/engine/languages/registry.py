from reviews.engine.languages.javascript import JavaScript
from reviews.engine.languages.language import Language
from reviews.engine.languages.openapi import OpenApi
from reviews.engine.languages.python import Python
from reviews.engine.languages.ruby import Ruby
from reviews.engine.languages.testing.support import TestSupport

# Routes are listed in this order.
LANGUAGES: tuple[Language, ...] = (
    JavaScript(),
    Python(),
    Ruby(),
    OpenApi(),
)
_BY_ENDING = {ending: language for language in LANGUAGES for ending in language.endings}


def language_of(path: str) -> Language | None:
    return _BY_ENDING.get(path[path.rfind(".") :].lower())


def grammar_of(path: str) -> str | None:
    language = language_of(path)
    return language.grammar(path) if language else None


def language_or_plain(path: str) -> Language:
    """For a file of no known language, one that has only the defaults."""
    return language_of(path) or Language()


def support_for(path: str) -> TestSupport:
    return language_or_plain(path).tests
