import pytest


@pytest.fixture(autouse=True)
def no_container_engine(monkeypatch, tmp_path):
    """A test that falls past bubblewrap must not reach the developer's own engine."""
    for name in ("DOCKER_HOST", "CONTAINER_HOST"):
        monkeypatch.setenv(name, f"unix://{tmp_path}/absent.sock")
