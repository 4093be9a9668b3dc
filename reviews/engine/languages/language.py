"""What a language's package offers. `affected` imports this, so each part is imported when asked for."""

import re
from typing import TYPE_CHECKING, Any

from reviews.engine.change import Snapshot
from reviews.engine.languages.routing.project import RouteFinder

if TYPE_CHECKING:
    from reviews.engine.languages.bindings import Module
    from reviews.engine.languages.program import Program


class Language:
    name: str
    endings: tuple[str, ...]  # in lower case, with the dot
    type_endings: tuple[str, ...] = ()  # of files that hold only types
    test_endings: tuple[str, ...] = ()  # of the files that the inventory of tests reads
    spec_name = ""  # a regex for the paths that its test runners take by default
    test_name = ""  # a regex for the lower-case paths of test code, where that is not the same as `spec_name`
    exports_imports = False  # other files can import from a file what that file has imported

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
        if self.test_name:
            return re.search(self.test_name, path.lower()) is not None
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
