"""The `suites` section of review.yml."""

from reviews.engine.config.settings import Settings


class Suite(Settings):
    name: str
