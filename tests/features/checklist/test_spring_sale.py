"""The demo's broken page, with what its tests see really compared."""

import pytest

from reviews.demo.install import install_demo
from reviews.features.checklist.service import mark_tested
from reviews.features.runs.evidence import assessed
from reviews.features.runs.service import end_runs
from reviews.features.tests.service import cancel_tests
from reviews.features.watches.service import review_branch
from tests.support.changes import BROKEN, item_of, since
from tests.support.repos import Repo

pytestmark = pytest.mark.slow

CART = "shop/templates/shop/cart.html"


def test_a_readme_edit_fixes_no_page_and_outdates_no_mark(transactional_db, program, work, tester):
    program("chromium")
    watch = install_demo()
    end_runs(watch.runs.all(), "cancelled")
    shop = Repo(watch.location)
    shop.git("checkout", "-q", "spring-sale")

    def push(path, text):
        shop.write({path: text})
        shop.git("commit", "-q", "-m", "Say that it is spring", path)
        return review_branch(watch, "spring-sale")

    first = push(CART, (shop.path / CART).read_text().replace("</h1>", " in spring</h1>"))
    work("reviews", "tests", "chores")
    looks = [item.key for item in assessed(first).what_to_test if item.basis == "ran"]
    for key in looks:
        mark_tested(first, key, "passed", tester)
    second = push("README.md", "The shop, in spring.\n")
    work()

    def check():
        assert (BROKEN in since(second)["unknown"], "fixed" in since(second)) == (True, False)
        assert {item_of(second, key).result for key in looks} == {"passed"}

    check()
    cancel_tests(second)
    check()
