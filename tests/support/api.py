"""A reviewed run, API clients, and a seal for tests that call every URL. Import what you need."""

import socket

import pytest
from django.core.cache import caches
from rest_framework.test import APIClient

from localdost.accounts.models import Role, User
from localdost.accounts.tokens import create_token
from reviews.features.watches.service import review_branch
from reviews.llm.choice import MODEL_BACKENDS, Readiness, backend_named
from tests.support.web import CART_WITHOUT_GUARD


def api_as(user, **token):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user, 'tests', **token)[1]}")
    return client


@pytest.fixture
def admin(transactional_db):
    return User.objects.create_user("admin", role=Role.ADMIN)


@pytest.fixture
def run(watch, repo, work):
    """The finished review of the branch `change`, which removes a guard."""
    repo.branch("change")
    repo.commit({"cart.py": CART_WITHOUT_GUARD}, "Sell without limit")
    queued = review_branch(watch, "change")
    work()
    queued.refresh_from_db()
    assert queued.state == "done", queued.error
    return queued


@pytest.fixture(autouse=True)
def rates(settings):
    """Lifts the API's throttles. Call it to set them."""

    def set_rates(**rates):
        settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"DEFAULT_THROTTLE_RATES": rates}
        caches["throttles"].clear()

    set_rates(read="1000/second", write="1000/second")
    return set_rates


@pytest.fixture
def sealed(monkeypatch):
    """No model backend is probed, and only the loopback ports added to this set can be reached."""
    ports, refused, look_up = set(), [], socket.getaddrinfo

    def guarded(host, port, *args, **kwargs):
        if host != "127.0.0.1" or port not in ports:
            refused.append((host, port))
            raise socket.gaierror
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in MODEL_BACKENDS:
        monkeypatch.setattr(backend_named(name), "readiness", lambda *args: Readiness(False, "Not in tests."))
    yield ports
    assert not refused, refused
