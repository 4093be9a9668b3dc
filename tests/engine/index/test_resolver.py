"""A made-up language whose imports name folders, below the prefix that its config states."""

import pytest

from reviews.engine.index import linker
from reviews.engine.index.graph import build_graph
from reviews.engine.languages import registry
from reviews.engine.languages.language import Language
from reviews.engine.languages.references import IMPORT, WHOLE
from reviews.engine.languages.resolver import Resolution, Resolver
from reviews.engine.paths import folder_of


def scan_toy(text):
    return [(IMPORT, name, WHOLE) for name in (".", *text.split())], []


def read_toy_config(text):
    return {"prefix": text}


class ToyResolver(Resolver):
    scanner = staticmethod(lambda path: scan_toy if path.endswith(".toy") else None)
    config_reader = staticmethod(lambda path: read_toy_config if path == "toy.mod" else None)

    def resolve(self, kind, folder, specifier):
        if specifier != ".":
            folder = specifier.removeprefix(self.configs["toy.mod"]["prefix"]) + "/"
        return Resolution([path for path in self.tree.under(folder, ".toy") if folder_of(path) == folder])


FILES = {"toy.mod": "shop/", "app/main.toy": "shop/cart", "cart/add.toy": "", "cart/sum.toy": ""}


@pytest.mark.parametrize(
    ("edit", "imported"),
    [
        ({"cart/tax.toy": ""}, ["cart/add.toy", "cart/sum.toy", "cart/tax.toy"]),
        ({"cart/sum.toy": None}, ["cart/add.toy"]),
        ({"app/flags.toy": ""}, ["app/flags.toy", "cart/add.toy", "cart/sum.toy"]),
        ({"toy.mod": "store/"}, []),
    ],
)
def test_cached_links_to_a_folder_follow_its_files_and_the_config(repo, facts, monkeypatch, edit, imported):
    toy = Language()
    monkeypatch.setitem(registry._BY_ENDING, ".toy", toy)
    monkeypatch.setitem(linker.RESOLVERS, toy, ToyResolver)
    change = repo.change(FILES, edit)
    assert build_graph(change.base, facts).imports("app/main.toy") == ["cart/add.toy", "cart/sum.toy"]
    assert build_graph(change.head, facts).imports("app/main.toy") == imported
