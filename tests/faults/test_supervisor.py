import click
import pytest

from localdost.server.supervisor import MAX_STARTS_A_MINUTE, Child

pytestmark = pytest.mark.slow


def test_a_child_that_cannot_start_is_not_tried_for_ever():
    child = Child("web server", "no such role", "")
    for _ in range(MAX_STARTS_A_MINUTE - 1):
        child.process.wait()
        child.revive()
    child.process.wait()
    with pytest.raises(click.ClickException, match="The web server ended with status 1, 5 times in a minute"):
        child.revive()
    child.kill()
