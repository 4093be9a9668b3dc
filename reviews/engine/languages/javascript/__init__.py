"""JavaScript and TypeScript, also inside Vue and Svelte files."""

import posixpath
import re
from typing import TYPE_CHECKING, Any

from reviews.engine.change import Snapshot
from reviews.engine.languages.javascript.suite_files import SUITE_FILES
from reviews.engine.languages.javascript.testing import JavaScriptTests
from reviews.engine.languages.language import Language
from reviews.engine.languages.routing.project import RouteFinder

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviews.engine.languages.bindings import Module
    from reviews.engine.languages.outline import Outliner
    from reviews.engine.languages.program import Program
    from reviews.engine.languages.resolver import Resolver


class JavaScript(Language):
    name = "javascript"
    tests = JavaScriptTests()
    test_endings = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
    endings = (*test_endings, ".vue", ".svelte")
    type_endings = (".d.ts",)
    spec_name = r"[._-](?:test|spec|cy|e2e)\.[cm]?[jt]sx?$"
    test_code_name = rf"{spec_name}|(?:^|/)setuptests\.[jt]sx?$"
    index_name = "index"
    has_default_export = True
    type_checked_endings = (".ts", ".tsx")
    name_nodes = ("identifier", "type_identifier", "shorthand_property_identifier")
    runs_in_browser = True
    project_files = ("package.json",)
    suite_files = SUITE_FILES

    def resolver(self) -> "type[Resolver]":
        from reviews.engine.languages.javascript.resolve import ScriptResolver

        return ScriptResolver

    def grammar(self, path: str) -> str | None:
        """The TSX grammar reads JavaScript too, JSX included."""
        if path.lower().endswith((".vue", ".svelte")):
            return None
        return "typescript" if path.lower().endswith((".ts", ".mts", ".cts")) else "tsx"

    def program_class(self) -> "type[Program]":
        from reviews.engine.languages.javascript.program import ScriptProgram

        return ScriptProgram

    def read_settings(self, path: str, text: str, keys: tuple[str, ...]) -> dict[str, Any]:
        from reviews.engine.languages.javascript.settings import read_settings

        return read_settings(path, text, keys)

    def route_finders(self) -> list[RouteFinder]:
        from reviews.engine.languages.javascript.routes import FINDERS

        return FINDERS

    def auto_imported_folders(self, snapshot: Snapshot) -> list[str]:
        from reviews.engine.languages.javascript.nuxt_folders import auto_imported

        return auto_imported(snapshot)

    def load_grammar(self, grammar: str) -> object:
        import tree_sitter_typescript as typescript

        return typescript.language_tsx() if grammar == "tsx" else typescript.language_typescript()

    def complete_module(self, path: str, text: str, module: "Module") -> "Module":
        from reviews.engine.languages.javascript.module import complete_module

        return complete_module(path, text, module)

    def stated_type(self, key: "Node") -> str:
        from reviews.engine.languages.javascript.stated_type import stated_type

        return stated_type(key)

    def path_of_module(self, importer: str, specifier: str) -> str:
        if specifier.startswith("."):
            specifier = posixpath.normpath(posixpath.join(importer, "..", specifier))
        return re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$", "", specifier.removeprefix("node:"), count=1)

    def outliner(self, path: str) -> "Outliner | None":
        from reviews.engine.languages.javascript.outline import outline_script

        return outline_script if path.endswith((".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts")) else None
