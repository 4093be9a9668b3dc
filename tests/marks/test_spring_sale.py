"""The demo's broken page, with its app really started and compared."""

import pytest

from reviews.demo.install import install_demo
from reviews.services.checklist import mark_tested
from reviews.services.evidence import assessed
from reviews.services.runs import cancel
from reviews.services.testruns.asking import cancel_tests
from reviews.services.watching import review_branch
from tests.support.changes import BROKEN, item_of, since
from tests.support.repos import Repo

pytestmark = pytest.mark.slow


def test_a_readme_edit_fixes_no_page_and_outdates_no_mark(transactional_db, program, work, tester):
    program("chromium")
    watch = install_demo()
    for other in watch.runs.exclude(head_ref="spring-sale"):
        cancel(other)
    work("reviews", "tests", "chores")
    first = watch.runs.get(head_ref="spring-sale")
    looks = [item.key for item in assessed(first).what_to_test if item.basis == "ran"]
    assert looks
    for key in looks:
        mark_tested(first, key, "passed", tester)

    shop = Repo(watch.location)
    shop.git("checkout", "-q", "spring-sale")
    shop.write({"README.md": "The shop, in spring.\n"})
    shop.git("add", "README.md")
    shop.git("commit", "-q", "-m", "Say that it is spring")
    second = review_branch(watch, "spring-sale")
    work()

    def check():
        assert (BROKEN in since(second)["unknown"], "fixed" in since(second)) == (True, False)
        assert {item_of(second, key).result for key in looks} == {"passed"}

    check()
    cancel_tests(second)
    check()
