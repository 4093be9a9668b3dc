"""`.localdost/review.yml`, read from the base branch."""

from pydantic import Field

from reviews.engine.change import Change
from reviews.engine.config.app import App, ProbeBudget
from reviews.engine.config.location import config_path
from reviews.engine.config.settings import Globs, Settings, Strings
from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.engine.options import SourceText


class Area(Settings):
    name: str
    paths: Globs
    flows: Strings = []
    specs: Globs = []


class ReviewConfig(Settings):
    areas: list[Area] = []
    ignore: Globs = []
    suites: list[Suite] = []
    app: App | None = None
    probe: ProbeBudget = Field(default_factory=ProbeBudget.model_construct)


def load_config(change: Change, override: SourceText | None = None) -> ReviewConfig:
    source = override or _on_the_base(change)
    if not source:
        return ReviewConfig.model_construct()  # spares loading YAML and building a validator
    from reviews.engine.config.reading import parse_settings

    return parse_settings(ReviewConfig, source.text, source.name)


def _on_the_base(change: Change) -> SourceText | None:
    if not (path := config_path(change.base_tip.files)):
        return None
    if (text := change.base_tip.text(path)) is None:
        raise InputError(
            f"{path} is too large, or absent from this copy. Shorten it, or fetch the base again."
        )
    return SourceText(path, text)
