import os
import signal
import sys

import click
import pytest

from localdost.server.children import Children
from localdost.server.supervisor import keep_running

pytestmark = pytest.mark.slow


def test_a_child_that_cannot_start_is_not_tried_for_ever():
    children = Children(os.setsid)
    with pytest.raises(click.ClickException, match="The web server ended with status 1, 5 times in a minute"):
        keep_running(children, {"web server": lambda: sys.exit(1)})
    children.stop(signal.SIGTERM, keep_waiting=lambda: False)
