"""Routes and impact of small real repositories."""

from reviews.engine.config.file import load_config
from reviews.engine.impact import find_impact
from reviews.engine.index.commit import index_of
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope


def routes_of(repo, facts, files):
    """The routes of one commit, by label."""
    commit = repo.commit(files)
    head = repo.between(commit, commit).head
    return {route.label: route for route in index_of(head, facts).routes}


def impact_of(repo, facts, before, after):
    change = repo.change(before, after)
    config = load_config(change)
    return find_impact(change, mark_behaviour(build_scope(change, config.ignore)), facts, config)
