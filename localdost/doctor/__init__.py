"""What `localdost doctor` looks at. Each module here has a `TITLE`, and yields diagnoses from `checks()`."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Literal, NamedTuple

from localdost.base.errors import SetupError
from reviews.engine.errors import InputError

# "off" is something optional that is not set up; "broken" is something in use that cannot work.
State = Literal["ready", "off", "broken"]


class Diagnosis(NamedTuple):
    name: str
    state: State
    detail: str  # what was found, or how to fix it


def examine() -> Iterator[tuple[str, list[Diagnosis]]]:
    for found in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        try:
            yield module.TITLE, list(module.checks())
        except (InputError, SetupError) as error:
            yield module.TITLE, [Diagnosis("settings", "broken", str(error))]
