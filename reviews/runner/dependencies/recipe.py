from dataclasses import dataclass
from typing import Literal, NamedTuple

TOOLS = '"$LOCALDOST_TOOLS"'  # the folder that a recipe installs into, outside the checkout
FILES = '"$LOCALDOST_FILES"'  # where its `files` are written


@dataclass(frozen=True)
class Recipe:
    """How to install one set of dependencies. Equal recipes give equal results, which makes them keys."""

    kind: Literal["python", "node", "go", "tool", "setup"]
    folder: str
    steps: tuple[str, ...]  # shell commands
    inputs: tuple[tuple[str, str], ...] = ()  # the path and blob id of each file that decides the result
    note: str = ""
    files: tuple[tuple[str, str], ...] = ()  # the name and text of each file that the steps read
    indexes: tuple[str, ...] = ()  # the project's own, which go before the machine's
    manager: str = ""


class Workaround(NamedTuple):
    """One way in which an install differs from what the project asks for."""

    subject: str  # what failed, such as "mysqlclient==2.2.8"
    note: str
    left_out: str = ""  # a package
    cause: str = ""
