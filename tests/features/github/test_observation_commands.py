import pytest

from reviews.models import Run
from tests.support.github.world import RISKY

pytestmark = pytest.mark.slow
WITHIN_STOCK = {
    "tests/test_stock.py": """
        from types import SimpleNamespace
        from shop.cart import add

        def test_adds_one():
            add(cart := [], SimpleNamespace(stock=2), 1)
            assert cart
    """
}


def test_pages_and_the_probe_are_asked_for_in_a_comment(world):
    pull = world.connect("token", True, run_tests=True).reviewed(RISKY | WITHIN_STOCK)
    pull.say("outsider", "/localdost probe")
    world.settle()
    assert not world.run.test_jobs.filter(kind="probe").exists()
    pull.say("tester", "/localdost pages")
    world.settle()
    assert not world.run.test_jobs.filter(kind="pages").exists()  # no test sees an app, and none can start
    Run.objects.update(has_app=True)
    for command in ("pages", "probe"):
        pull.say("tester", f"/localdost {command}")
    world.settle()
    assert set(world.run.test_jobs.filter(by="tester").values_list("kind", flat=True)) == {"pages", "probe"}
    world.work("tests")
    world.settle()
    assert "**Probe:** 1 hunk unnoticed by any test." in pull.comments[0].body
