import socket

import psutil
import pytest

from tests.support.browser import eventually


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


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["supervisor", "child"])
def test_nothing_outlives_a_killed_process(serve, victim):
    server = serve()
    supervisor = psutil.Process(server.process.pid)
    eventually(lambda: all(child.children() for child in supervisor.children()))
    processes = supervisor.children(recursive=True)
    (supervisor if victim == "supervisor" else supervisor.children()[0]).kill()
    assert server.process.wait() != 0
    eventually(
        lambda: not any(process.is_running() and process.status() != "zombie" for process in processes)
    )
