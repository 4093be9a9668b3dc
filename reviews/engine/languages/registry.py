from importlib import import_module

from reviews.engine.languages.language import Language
from reviews.engine.languages.testing.support import TestSupport

# Each is a class in the package of that name in lower case. Routes are listed in this order.
_NAMES = (
    "JavaScript",
    "Python",
    "Go",
    "Ruby",
    "OpenApi",
)
LANGUAGES: tuple[Language, ...] = tuple(
    getattr(import_module(f"{__package__}.{name.lower()}"), name)() for name in _NAMES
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
