import pytest

from reviews.features.watches.service import set_paused
from reviews.models import Run
from tests.support.github.world import HARMLESS, RISKY


@pytest.mark.parametrize("heard_before_the_pause", [True, False])
def test_what_was_pushed_is_reviewed_when_the_watch_resumes(world, heard_before_the_pause):
    world.connect().shop.open_pull(RISKY)
    world.shop.push(HARMLESS)
    if heard_before_the_pause:
        world.poll()
    set_paused(world.watch, True)
    world.poll()
    world.wait_an_hour()
    assert not Run.objects.exists()

    set_paused(world.watch, False)
    world.wait_an_hour()
    world.settle()
    assert sorted(Run.objects.values_list("trigger", flat=True)) == ["post_merge", "pr_check"]
