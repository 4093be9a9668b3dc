"""A stateful stand-in for GitHub on loopback. It is laid out as an Enterprise Server, and serves real git.

    shop = github.add_repository("acme/shop", {"cart.py": "..."})
    pull = shop.open_pull({"cart.py": "..."})

To add endpoints, write functions under `server.route` in a module of your own, and import it.
"""

import pytest

from tests.support.github import git_data, routes  # noqa: F401
from tests.support.github.server import StandIn


@pytest.fixture
def github(tmp_path):
    with StandIn(tmp_path / "github") as stand_in:
        yield stand_in
