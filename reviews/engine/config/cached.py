"""The part of review.yml that test selection needs, without importing YAML or pydantic for a known file."""

from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.config.location import config_path
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.ports import FactStore


class AreaSpecs(NamedTuple):
    name: str
    paths: list[str]
    specs: list[str]


def selection_settings(change: Change, store: FactStore) -> tuple[list[AreaSpecs], list[str]]:
    """The areas and the ignored paths. A broken file raises, so nothing is cached for it."""
    path = config_path(change.base_tip.files)
    if not path:
        return [], []

    def read(_text: str = "") -> tuple[list[tuple[str, list[str], list[str]]], list[str]]:
        from reviews.engine.config.file import load_config

        config = load_config(change)
        return [(area.name, area.paths, area.specs) for area in config.areas], config.ignore

    areas, ignore = (
        facts_per_blob(change.base_tip, store, "selection settings", [path], read).get(path) or read()
    )
    return [AreaSpecs(*area) for area in areas], ignore
