"""The `suites` section of review.yml."""

import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reviews.engine.config.settings import ANY_CASE, ONE_OR_MORE, Globs, Settings, Strings

FrameworkName = Literal[
    "playwright", "vitest", "jest", "mocha", "node", "pytest", "django", "unittest", "go", "command"
]
RuntimeName = Literal["python", "node", "go"]
BUILT_IN_SERVICES = ("postgres", "mysql", "mongodb", "redis", "mail")
SERVICE_SPELLINGS = {"postgresql": "postgres", "mariadb": "mysql", "mongo": "mongodb", "smtp": "mail"}


def _inside_repository(path: str) -> str:
    path = posixpath.normpath(path.replace("\\", "/"))
    if path.startswith("/") or path.split("/")[0] == "..":
        raise ValueError("give a path inside the repository")
    return "" if path == "." else path


def _as_variables(values: Any) -> Any:
    """YAML reads `NAME:` as null, but a variable is text."""
    if not isinstance(values, dict):
        return values
    for name in values:
        if not re.fullmatch(r"[A-Za-z_]\w*", str(name)):
            raise ValueError(f"{name!r} cannot name a variable. Use letters, digits and _")
    return {name: "" if value is None else value for name, value in values.items()}


def _image_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w./:@-]*", name):
        raise ValueError("give an image name, such as node:22")
    return name


RelativePath = Annotated[str, AfterValidator(_inside_repository)]
Variables = Annotated[dict[str, str], BeforeValidator(_as_variables)]
Runtimes = dict[Annotated[RuntimeName, ANY_CASE], str]  # versions, such as "3.12" or "^22"


class Service(Settings):
    """One of BUILT_IN_SERVICES, or any other program with its `command`."""

    name: str
    version: str = ""  # of a built-in one, such as "4.2"; the nearest that can be had is used
    command: str = ""
    port: int | None = Field(None, gt=0, lt=65536)
    ready: str = ""  # a command that succeeds once the service is up; without one, the port is tried
    timeout: float = Field(60, gt=0)
    database: str = "test"
    user: str = "postgres"

    @model_validator(mode="before")
    @classmethod
    def _a_name_is_enough(cls, data: Any) -> Any:
        data = {"name": data} if isinstance(data, str) else data
        if isinstance(data, dict) and isinstance(name := data.get("name"), str):
            return data | {"name": SERVICE_SPELLINGS.get(name.lower(), name.lower())}
        return data

    @model_validator(mode="after")
    def _can_start(self) -> Self:
        if not self.command and self.name not in BUILT_IN_SERVICES:
            raise ValueError(
                f"{self.name!r} is not one of {', '.join(BUILT_IN_SERVICES)}. Give its `command`"
            )
        if self.command and not (self.port or self.ready):
            raise ValueError(f"give {self.name!r} a `port` or a `ready` command, so that tests wait for it")
        return self


class Suite(Settings):
    name: str = Field(min_length=1)
    folder: RelativePath = ""
    framework: Annotated[FrameworkName, ANY_CASE] | None = None  # detected in the folder when left out
    tests: Globs = []  # patterns, from the repository's root, for the files that belong to it
    command: str = ""
    junit: RelativePath = (
        ""  # from the folder; may hold *. Without one, a "command" suite has only its status
    )
    config: RelativePath = ""  # the tool's own config file, from the folder
    runtimes: Runtimes = {}
    requirements: Strings = []  # for Python, in place of the usual files: each as pip or uv takes it
    setup: Strings = []
    build: Strings = []
    prepare: Strings = []
    env: Variables = {}
    services: Annotated[list[Service], ONE_OR_MORE] = []
    image: Annotated[str, AfterValidator(_image_name)] | None = None
    timeout: float | None = Field(None, gt=0)  # seconds

    @model_validator(mode="after")
    def _results_can_be_read(self) -> Self:
        if self.command and not (self.junit or self.framework):
            raise ValueError(
                "with a `command`, name its `framework` or the `junit` file that it writes. "
                "With `framework: command` alone, its exit status decides"
            )
        if self.junit and not self.command:
            raise ValueError("give both the `command` and the `junit` file that it writes")
        if "{files}" in self.command and self.framework == "command" and not self.junit:
            raise ValueError("a `command` with {files} needs the `junit` file that it writes")
        if self.framework == "command" and not self.command:
            raise ValueError("give the `command` that runs the tests")
        return self
