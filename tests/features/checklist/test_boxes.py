"""A box in the pull request's comment clears a failure only for somebody who could see it."""

import pytest

from reviews.features.checklist.service import add_item, mark_tested
from tests.support.changes import must_test

pytestmark = pytest.mark.slow


def state(world):
    item = world.review.what_to_test[0]
    return item.result, item.result_note


@pytest.mark.parametrize("was_ticked", [False, True])
def test_a_box_whose_line_did_not_show_the_failure_is_put_back(world, tester, was_ticked):
    pull = world.connect(webhooks=True).reviewed()
    if was_ticked:
        mark_tested(world.run, must_test(world.run), "passed", tester)
        world.settle()
    pull.tick(pull.comments[0], "owner", "Must", ticked=not was_ticked)
    mark_tested(world.run, must_test(world.run), "failed", tester, "Sold 4 of 3")
    world.settle()
    assert (state(world), "[x]" in pull.comments[0].body) == (("failed", "Sold 4 of 3"), False)

    pull.tick(pull.comments[0], "owner", "Must")
    world.settle()
    assert state(world) == ("passed", None)


def test_taking_back_an_outsider_s_tick_restores_the_failure(world, tester):
    pull = world.connect(webhooks=True).reviewed()
    mark_tested(world.run, must_test(world.run), "failed", tester, "Sold 4 of 3")
    world.settle()
    pull.tick(pull.comments[0], "outsider", "Must")
    mark_tested(world.run, add_item(world.run, "Pay twice", tester), "passed", tester)
    world.work()  # reads the comment before the webhook says who ticked
    world.settle()
    assert (state(world), world.review.what_to_test[0].result_by) == (("failed", "Sold 4 of 3"), "tester")
