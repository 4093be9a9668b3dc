"""What every source is read into: jobs, whose steps are simple commands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Script(NamedTuple):
    """Shell text that a command stands for, such as a package script or a Makefile's recipe."""

    text: str
    folder: str
    source: str
    env: Mapping[str, str] = {}
    arguments: Sequence[str] = ()


class Step(NamedTuple):
    words: Sequence[str]  # without launchers; none for a step that only holds others
    folder: str
    env: Mapping[str, str]
    source: str
    inner: Sequence["Step"] = ()  # what it calls
    output: tuple[str, ...] = ()  # the operator and the file, if it is redirected
    is_plain: bool = True  # not in a pipeline or the background, and with no input but a file
    is_from_npm: bool = False  # its program is one that a Node package installs
    input: str = ""  # the file that it reads, if it is redirected
    repeated_for: Sequence[str] = ()  # the words of a `for` loop around it

    def walk(self) -> Iterator["Step"]:
        yield self
        for step in self.inner:
            yield from step.walk()


class Container(NamedTuple):
    name: str
    image: str
    env: Mapping[str, str] = {}
    ports: Sequence[str] = ()
    source: str = ""
    first_run: Sequence[str] = ()  # the SQL files, or folders of them, that its image runs on a new database


@dataclass
class Job:
    source: str
    steps: list[Step] = field(default_factory=list)
    containers: list[Container] = field(default_factory=list)
    runtimes: dict[str, list[str]] = field(default_factory=dict)
    choice: str = ""  # the values taken from its matrix
    is_ci: bool = True
