"""An S3 server on loopback, for the real SDK. Import the fixture that you need."""

import os
import socket

import pytest

from localdost.base import storage


@pytest.fixture
def bucket(monkeypatch, settings):
    """Makes it the artifact store, with made-up keys. No other address can be looked up meanwhile."""
    for name in [name for name in os.environ if name.upper().startswith("AWS_") or "PROXY" in name.upper()]:
        monkeypatch.delenv(name)
    sealed = {
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up-too",
        "AWS_EC2_METADATA_DISABLED": "true",
        **dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"), os.devnull),
    }
    for name, value in sealed.items():
        monkeypatch.setenv(name, value)
    refused, look_up = [], socket.getaddrinfo

    def only_loopback(host, *args, **kwargs):
        if host != "127.0.0.1":
            refused.append(host)
            raise socket.gaierror
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    settings.LOCALDOST_ARTIFACTS = "s3://team-files/qa"
    storage._storage_at.cache_clear()
    made = storage.storage().bucket
    made.create()
    yield made
    made.create()
    made.objects.delete()  # the server's data outlives it
    server.stop()
    storage._storage_at.cache_clear()
    assert not refused


def keys_in(bucket):
    return sorted(stored.key for stored in bucket.objects.all())
