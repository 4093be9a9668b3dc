"""What importers call a file."""

from reviews.engine.languages.registry import language_of
from reviews.engine.paths import name_of


def is_index(path: str) -> bool:
    """Whether an import of its folder means this file."""
    language = language_of(path)
    return language is not None and name_of(path).partition(".")[0] == language.index_name


def module_path(path: str) -> str:
    """ "shop/cart" for shop/cart.py and for shop/cart/index.ts."""
    language = language_of(path)
    if not language or not language.grammar(path):
        return path
    if language.shares_folder and "/" in path:
        return path.rpartition("/")[0]
    return path.rpartition(".")[0].removesuffix(f"/{language.index_name}")


def module_name(path: str) -> str:
    """The word that a file which imports it will hold."""
    return name_of(module_path(path))
