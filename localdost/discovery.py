"""Lets a package grow by a file at a time, with no list to keep."""

import pkgutil
from importlib import import_module
from types import ModuleType


def import_submodules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [import_module(module.name) for module in found]
