import socket

import pytest


def test_a_busy_port_is_explained(localdost):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = localdost("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "is in use" in done.stderr


@pytest.mark.slow
def test_an_unknown_queue_is_explained(localdost):
    done = localdost("worker", "--queue", "test")
    assert done.returncode == 2
    assert "The queues are reviews, tests and chores" in done.stderr
