from typing import TYPE_CHECKING

from reviews.engine.languages.language import Language, SuiteFile
from reviews.engine.languages.routing.project import RouteFinder
from reviews.engine.languages.testing.support import TestSupport

if TYPE_CHECKING:
    from reviews.engine.languages.bindings import Module
    from reviews.engine.languages.resolver import Resolver


class GoTests(TestSupport):
    title_pattern = (
        r'\n(?:func (?:\([^()\n]*\) )?(?=(?:Test|Fuzz|Example)(?![a-z]|Main\())|[ \t]*[ts]\.Run\(")'
        r'(?P<name>(?<=")[^"\n]*|\w+)'
    )
    unit_mark = "_test."


class Go(Language):
    name = "go"
    endings = test_endings = (".go",)
    tests = GoTests()
    spec_name = r"_test\.go$"
    shares_folder = True
    # Those that projects define for themselves, and drop once their version of Go has them.
    builtins = frozenset(("any", "clear", "comparable", "max", "min"))
    name_nodes = ("identifier", "type_identifier", "package_identifier")
    project_files = ("go.mod",)
    suite_files = (SuiteFile(r"go\.(?:mod|sum|work|work\.sum)"),)

    def resolver(self) -> "type[Resolver]":
        from reviews.engine.languages.go.resolve import GoResolver

        return GoResolver

    def grammar(self, path: str) -> str:
        return "go"

    def load_grammar(self, grammar: str) -> object:
        import tree_sitter_go

        return tree_sitter_go.language()

    def route_finders(self) -> list[RouteFinder]:
        from reviews.engine.languages.go.routes import find

        return [find]

    def complete_module(self, path: str, text: str, module: "Module") -> "Module":
        from reviews.engine.languages.go.module import complete_module

        return complete_module(path, text, module)
