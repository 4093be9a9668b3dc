import io
import os
import sys
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.core.cache.backends.filebased import FileBasedCache

from localdost.backup.archive import MANIFEST
from localdost.backup.saving import save_backup
from reviews.engine.limits import MAX_BODY_BYTES, MAX_FORM_FIELDS, MB
from tests.support.api import api_as, rates  # noqa: F401
from tests.support.oversize import capped
from tests.support.web import owner  # noqa: F401

pytestmark = pytest.mark.usefixtures("owner")
FORM = "application/x-www-form-urlencoded"
PART = b'--edge\r\nContent-Disposition: form-data; name="username"%b\r\n\r\n'


@pytest.fixture
def user(request, client):
    client.force_login(found := request.getfixturevalue("owner"))
    return found


class Endless(io.RawIOBase):
    def __init__(self, start):
        self.start, self.sent = start, 0

    def read(self, size):
        chunk = self.start[self.sent : self.sent + size].ljust(size, b"a")
        self.sent += size
        assert self.sent < 2 * MAX_BODY_BYTES, "It read on, far past the limit"
        return chunk


@pytest.mark.parametrize(
    ("url", "kind", "start", "cause"),
    [
        ("/sign-in/", FORM, b"username=", "over 2 MB"),
        ("/sign-in/", "multipart/form-data; boundary=edge", PART % b"", "over 2 MB"),
        ("/sign-in/", "multipart/form-data; boundary=edge", PART % b'; filename="a"', "no uploaded files"),
        ("/api/v1/invites/", "application/json", b'{"note": "', "over 2 MB"),
    ],
)
def test_a_body_of_a_terabyte_is_refused_unread(client, user, url, kind, start, cause):
    body = {"wsgi.input": Endless(start), "CONTENT_LENGTH": str(10**12), "CONTENT_TYPE": kind}
    answer = client.generic("POST", url, **body)
    assert (answer.status_code, cause in answer.text) == (413, True)


def test_too_many_fields_are_refused(client, user):
    fields = "&".join(["a=1"] * (MAX_FORM_FIELDS + 1))
    for answer in (
        client.post("/ask/", fields, content_type=FORM),
        client.get(f"/?{fields}"),
        client.get(f"/api/v1/runs/?{fields}"),
    ):
        assert (answer.status_code, "1,000 fields" in answer.text) == (413, True)


def test_text_that_postgres_cannot_hold_reaches_no_view(client, user):
    assert "null character" in client.post("/runs/1/tests/", {"key": "a\0"}).text


def test_pages_and_the_api_share_one_rate_of_writes(client, user, request):
    request.getfixturevalue("rates")(read="1/hour", write="2/hour")
    assert api_as(user).post("/api/v1/invites/", {"role": "tester"}).status_code == 201
    answers = [client.post("/account/people/", {"role": "tester"}) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [200, 429]
    assert f"Try again in {answers[1]['Retry-After']} s" in answers[1].text
    assert [client.get("/").status_code for _ in range(2)] == [200, 200]


def test_a_full_disk_does_not_stop_the_api(user, monkeypatch):
    def full(*args):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(FileBasedCache, "set", full)
    assert api_as(user).get("/api/v1/runs/").status_code == 200


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux")
@pytest.mark.parametrize(
    ("name", "method", "level", "megabytes", "cause"),
    [
        ("files/artifacts/1-bomb.png", ZIP_DEFLATED, 9, 200, "over 300 times its size"),
        ("files/keys/bomb", ZIP_BZIP2, 1, 8, "other than deflate"),
        ("tables/accounts_user.jsonl", ZIP_DEFLATED, 1, 1100, "a row of over 256 MB"),
        (MANIFEST, ZIP_DEFLATED, 1, 200, "is damaged"),
    ],
)
def test_a_bomb_is_refused_and_changes_nothing(localdost, tmp_path, name, method, level, megabytes, cause):
    save_backup(tmp_path / "real.zip")
    with (
        ZipFile(tmp_path / "real.zip") as real,
        ZipFile(tmp_path / "bomb.zip", "w", method, True, level) as bomb,
    ):
        for other in set(real.namelist()) - {name}:
            bomb.writestr(other, real.read(other))
        with bomb.open(name, "w", force_zip64=True) as entry:
            entry.writelines([b" " * MB] * megabytes)
    there = {"LOCALDOST_HOME": str(tmp_path / "there")}

    done = localdost("restore", tmp_path / "bomb.zip", env=there, preexec_fn=lambda: capped(seconds=60))

    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True), done.stderr
    assert sum(file.stat().st_size for file in (tmp_path / "there").rglob("*")) < 2 * MB


def test_a_search_is_read_whole_or_refused(client, user):
    for address in ("/", "/api/v1/changes/"):
        assert client.get(address, {"q": "a " * 100}).status_code == 200
        assert "at most 200 characters" in client.get(address, {"q": "a" * 100_000}).text
