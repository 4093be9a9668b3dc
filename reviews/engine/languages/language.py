"""What a language's package offers. `affected` imports this, so each part is imported when asked for."""

import re
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.languages.routing.project import RouteFinder
from reviews.engine.languages.testing.support import TestSupport

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviews.engine.languages.bindings import Module
    from reviews.engine.languages.outline import Outliner
    from reviews.engine.languages.program import Program
    from reviews.engine.languages.resolver import Resolver


class SuiteFile(NamedTuple):
    """A file that no test imports, though the tests in its folder run under it."""

    name: str  # a regex for the last segments of its path, with no capturing group
    tests: Literal["all", "unit", "browser"] = "all"  # the last are those of any language
    is_loaded: bool = False  # a runner loads it, so a change to what it imports counts too
    is_for_project: bool = False  # its tests are those of the project around it


class Language:
    name: str
    endings: tuple[str, ...]  # in lower case, with the dot
    type_endings: tuple[str, ...] = ()  # of files that hold only types
    tests = TestSupport()
    test_endings: tuple[str, ...] = ()  # of the files that the inventory of tests reads
    spec_name = ""  # a regex for the paths that its test runners take by default
    test_code_name = ""  # a regex for the lower-case paths that are test code in any folder, helpers too
    index_name = ""  # of the file that an import of its folder means, without the ending
    shares_folder = False  # the files of a folder are one module, and see each other's names
    builtins: frozenset[str] = frozenset()  # a file that shares a folder has these, whatever the others lose
    has_dotted_modules = False  # a name in a package may be a module, as in `from shop import cart`
    has_default_export = False
    has_keyword_arguments = False
    method_keyword = ""  # the word right before the name of every method, if there is one
    type_checked_endings: tuple[str, ...] = ()  # of the files whose types a compiler checks
    name_nodes: tuple[str, ...] = ("identifier", "type_identifier")  # the types of node that use a name
    loads_by_name = False  # its frameworks find settings, modules and templates by names that they compute
    exports_imports = False  # other files can import from a file what that file has imported
    route_table = ""  # how the name ends of a file that only lists routes and their views
    runs_in_browser = False
    project_files: tuple[str, ...] = ()  # each makes its folder a project
    suite_files: tuple[
        SuiteFile, ...
    ] = ()  # the first that matches counts, and those that are loaded come last

    def resolver(self) -> "type[Resolver] | None":
        """Scans and resolves its imports. Without one, tests are selected by name, and a note says so."""
        return None

    def grammar(self, path: str) -> str | None:
        """The name of the grammar that parses this file, if there is one."""
        return None

    def program_class(self) -> "type[Program] | None":
        """Compares two versions as syntax trees. Without it, only comments and layout can be harmless."""
        return None

    def read_settings(self, path: str, text: str, keys: tuple[str, ...]) -> dict[str, Any]:
        """What a configuration file in this language first gives for each key; None if it is no constant."""
        return {}

    def has_test_name(self, path: str) -> bool:
        if self.test_code_name:
            return re.search(self.test_code_name, path.lower()) is not None
        return bool(self.spec_name and re.search(self.spec_name, path))

    def route_finders(self) -> list[RouteFinder]:
        """One for each web framework."""
        return []

    def auto_imported_folders(self, snapshot: Snapshot) -> list[str]:
        """Any page or endpoint may use a file in these, and no import says so."""
        return []

    def load_grammar(self, grammar: str) -> object:
        """What tree_sitter.Language takes."""
        raise NotImplementedError

    def complete_module(self, path: str, text: str, module: "Module") -> "Module":
        """Adds the imports and exports that `bindings.scm` cannot describe."""
        return module

    def stated_type(self, key: "Node") -> str:
        """The name of the type that the code gives to the literal which holds this key."""
        return ""

    def path_of_module(self, importer: str, specifier: str) -> str:
        """What a specifier says by itself, as a path with no ending. It need not exist."""
        return specifier

    def outliner(self, path: str) -> "Outliner | None":
        """Lets `affected` follow single definitions. Without one, it follows whole files."""
        return None
