"""`.localdost/review.yml`, read from the base branch."""

from pydantic import Field

from reviews.engine.change import Change
from reviews.engine.config.app import App, ProbeBudget
from reviews.engine.config.location import config_path
from reviews.engine.config.settings import Settings, Strings, parse_settings
from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.engine.options import SourceText


class Area(Settings):
    name: str
    paths: Strings
    flows: Strings = []
    specs: Strings = []


class ReviewConfig(Settings):
    areas: list[Area] = []
    ignore: Strings = []
    suites: list[Suite] = []
    app: App | None = None
    probe: ProbeBudget = Field(default_factory=ProbeBudget)


def load_config(change: Change, override: SourceText | None = None) -> ReviewConfig:
    if override:
        return parse_settings(ReviewConfig, override.text, override.name)
    path = config_path(change.base_tip.files)
    if not path:
        return ReviewConfig()
    text = change.base_tip.text(path)
    if text is None:
        raise InputError(f"{path} could not be read from the base. Fetch the base again.")
    return parse_settings(ReviewConfig, text, path)
