import base64
import gzip
import io
import json
import zipfile

import pytest

from reviews.engine.redact import MASK
from reviews.runner.masking import Masker
from tests.support.archives import zipped

SECRET = 'blue "heron" <é>'


def test_a_trace_loses_its_secrets_and_keeps_its_structure():
    event = {
        "type": "action",
        "ok": True,
        "fill": SECRET,
        "body": json.dumps({"p": SECRET}),
        "seen": {SECRET: 1},
    }
    picture = b"\xff\xd8\x00\x1b[0m\xfe"
    members = {
        "test.trace": json.dumps(event, ensure_ascii=False) + "\n",
        "resources/a.html": "<p>blue &quot;heron&quot; &lt;é&gt;</p>",
        "resources/b.jpeg": picture,
        "resources/c.gz": gzip.compress(SECRET.encode()),
    }
    masked = zipfile.ZipFile(io.BytesIO(Masker([SECRET, "true", "type", "test"]).in_file(zipped(members))))
    assert masked.namelist() == list(members)[:3]
    hidden = {"fill": MASK, "body": json.dumps({"p": MASK}), "seen": {MASK: 1}}
    assert json.loads(masked.read("test.trace")) == event | hidden
    assert masked.read("resources/a.html").decode() == f"<p>{MASK}</p>"
    assert masked.read("resources/b.jpeg") == picture


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_password_is_masked_inside_a_basic_header(user):
    header = base64.b64encode(f"{user}:blue-heron-9 ".encode()).decode()
    assert len(Masker(["blue-heron-9"])(header).replace(MASK, "")) <= 10


@pytest.mark.parametrize(
    "data", [gzip.compress(b"blue-heron"), zipped({"a": "blue-heron"})[:-30]], ids=lambda data: data[:2].hex()
)  # the rest holds the time
def test_an_archive_that_cannot_be_searched_is_kept_only_without_variables(data):
    assert Masker(["blue-heron"]).in_file(data) is None
    assert Masker([]).in_file(data) == data
