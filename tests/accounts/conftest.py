import pytest

from localdost.accounts.models import Role, User
from tests.support.browser import PASSWORD


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def owner(db, quick_hashes):
    return User.objects.create_user("owner", PASSWORD, Role.OWNER)
