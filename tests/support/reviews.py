"""Whole reviews for tests."""

from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse, conclude
from reviews.repos.facts_cache import open_facts


def analysis_of(change, **options):
    with open_facts() as facts:
        return analyse(change, facts, ReviewOptions(**options))


def review_of(change, **options):
    return conclude(analysis_of(change, **options), ReviewOptions(**options))
