"""Finds the modules of one name among the features."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def import_submodules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(getattr(import_module(package), "__path__", []), f"{package}.")
    return [import_module(package), *(import_module(module.name) for module in found)]


def in_features(name: str) -> list[str]:
    features = pkgutil.iter_modules(import_module("reviews.features").__path__, "reviews.features.")
    return [module for feature in features if find_spec(module := f"{feature.name}.{name}")]
