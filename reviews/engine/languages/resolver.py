"""What the graph asks of a language. Each default is right for a language that has no such thing."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, Protocol

from reviews.engine.change import ChangedPath
from reviews.engine.languages.references import IMPORT, Scan
from reviews.engine.languages.tree import FileLookup

Config = dict[str, Any]  # only what bears on resolution: when a config differs, every file is linked again
UNREADABLE = "unreadable"  # a key of a config that could not be read, or only in part
# Both are named functions of a module, since their results are cached by blob under that name.
Scanner = Callable[[str], Scan]
ConfigReader = Callable[[str], Config]


class Resolution(NamedTuple):
    files: list[str]
    is_module: bool = False  # the imported name is itself that file, as in `from package import module`


class Links(Protocol):
    """What a resolver may ask of the finished graph."""

    @property
    def unresolved(self) -> dict[str, list[str]]: ...
    def importers(self, path: str) -> list[str]: ...
    def users_of(self, package: str) -> list[str]: ...


class Resolver:
    """Files are looked up through `tree`, which records what each answer depends on.

    Files that see each other with no import get a reference from their scanner, such as one to ".".
    """

    candidates: tuple[str, ...] = ()  # every ending that is given to `FileLookup.find`
    relative_kinds: tuple[str, ...] = ()  # the kinds of reference that are relative without a leading "."

    def __init__(
        self, tree: FileLookup, configs: dict[str, Config], read_config: Callable[[str, ConfigReader], Config]
    ) -> None:
        """`configs` has those that `config_reader` names. `read_config` reads one that these lead to."""
        self.tree, self.configs, self.read_config = tree, configs, read_config

    @staticmethod
    def scanner(path: str) -> Scanner | None:
        """It is also asked about files of no language, such as a list of requirements."""
        return None

    @staticmethod
    def config_reader(path: str) -> ConfigReader | None:
        return None

    @staticmethod
    def stale_marks(moved: list[str], before: dict[str, str], after: dict[str, str]) -> list[str] | None:
        """Its own marks whose holders are linked again once these files came or went. None for all files."""
        return []

    def scope(self, folder: str) -> Hashable:
        """Folders with the same scope share their answers to specifiers that are not relative."""
        return folder

    def resolve(self, kind: str, folder: str, specifier: str) -> Resolution:
        """With no file, it adds a PACKAGE or UNRESOLVED mark to `tree.marks`."""
        return Resolution([])

    def module_files(self, folder: str, specifier: str) -> list[str]:
        """The files that define the names of exactly this module."""
        return self.resolve(IMPORT, folder, specifier).files

    def implied_users(self, changed: ChangedPath, graph: Links) -> Iterable[str]:
        """The files that a framework or a tool ties to this one, though no import shows it."""
        return ()
