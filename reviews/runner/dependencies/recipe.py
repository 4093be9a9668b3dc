from dataclasses import dataclass
from typing import Literal

TOOLS = '"$LOCALDOST_TOOLS"'  # the folder that a recipe installs into, outside the checkout


@dataclass(frozen=True)
class Recipe:
    """How to install one set of dependencies. Equal recipes give equal results, which makes them keys."""

    kind: Literal["python", "node", "tool", "setup"]
    folder: str
    steps: tuple[str, ...]  # shell commands
    inputs: tuple[tuple[str, str], ...] = ()  # the path and blob id of each file that decides the result
    note: str = ""
