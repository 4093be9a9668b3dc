import os
import subprocess
import sys

import pytest

from reviews.demo.install import offer_demo
from reviews.demo.repository import build_shop
from reviews.features.watches.service import remove_demo
from watches.models import Watch


def test_the_demo_is_offered_once(transactional_db, home):
    offer_demo()
    offer_demo()
    assert Watch.objects.get().runs.count() == 3
    remove_demo()
    offer_demo()
    assert not Watch.objects.exists()
    assert not (home / "demo-shop").exists()


@pytest.mark.slow
def test_the_shop_breaks_where_its_branches_say(tmp_path):
    shop = tmp_path / "shop"
    branches = build_shop(shop)
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "PYTHONDONTWRITEBYTECODE": "1"}
    probe = (
        "from django.test import Client; from shop.pricing import *;"
        "print(Client(False, False, HTTP_HOST='localhost').get('/delivery/').status_code,"
        "discounted(Decimal('8.45'), 50))"
    )

    def manage(*args):
        command = [sys.executable, "manage.py", *args]
        return subprocess.run(command, cwd=shop, env=environment, capture_output=True, text=True)

    found = {}
    for branch in ("main", *branches):
        subprocess.run(["git", "switch", "-q", branch], cwd=shop, check=True)
        tests = manage("test").stderr.splitlines()
        failures = [line.split()[1] for line in tests if line.startswith(("FAIL:", "ERROR:"))]
        found[branch] = (failures, manage("shell", "-v0", "-c", probe).stdout.strip())
    assert found == {
        "main": ([], "200 4.23"),
        "spring-sale": (["test_refuses_more_than_is_in_stock"], "500 4.22"),
        "basket-wording": (["test_a_product_can_be_bought"], "200 4.23"),
        "explain-rounding": ([], "200 4.23"),
    }


@pytest.mark.slow
def test_the_command_reviews_all_three_branches(localdost):
    done = localdost("demo")
    assert done.returncode == 0, done.stderr
    assert "This change breaks `test_a_product_can_be_bought`." in done.stdout
    assert done.stdout.count("failed  ") == 2
    assert "11 tests passed, and nothing urgent is open." in done.stdout
