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
