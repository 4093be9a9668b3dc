"""What is known of the names that a change touches."""

from typing import NamedTuple


class Use(NamedTuple):
    file: str
    line: int  # at the head
    symbol: str = ""  # the definition that the line stands in; empty at the top of a file
    hops: int = 1


class ChangedSymbol(NamedTuple):
    name: str  # "total", or "Cart.total" for a method
    file: str
    line: int  # its first changed line
    callers: tuple[Use, ...] = ()  # the nearest first


class RemovedName(NamedTuple):
    name: str
    file: str  # the changed file that no longer gives it
    line: int  # citable; 0 when the file is gone
    uses: tuple[Use, ...]  # what still imports or reads it, tests included
    renamed_to: str = ""


WHOLE = "*"  # an import of the module itself
Import = tuple[str, str, str, int]  # local name, specifier, imported name, line


class Module(NamedTuple):
    """The names that one file takes and gives."""

    imports: list[Import]
    exports: dict[str, str]  # the name given, and the local name behind it
    stars: list[str]  # specifiers all of whose names it gives too
    constants: dict[str, str]
    is_open: bool  # it may give names that cannot be read from its text
