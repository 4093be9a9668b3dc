"""`.localdost/review.yml`, read from the base branch."""

from pydantic import Field

from reviews.engine.change import Change
from reviews.engine.config.app import App, ProbeBudget
from reviews.engine.config.location import config_path
from reviews.engine.config.settings import Globs, Settings, Strings, parse_settings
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
    if override:
        return parse_settings(ReviewConfig, override.text, override.name)
    path = config_path(change.base_tip.files)
    if not path:
        return ReviewConfig.model_construct()  # spares building a validator
    text = change.base_tip.text(path)
    if text is None:
        raise InputError(
            f"{path} is too large, or absent from this copy. Shorten it, or fetch the base again."
        )
    return parse_settings(ReviewConfig, text, path)
