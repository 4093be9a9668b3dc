import base64
import gzip
import io
import json
import random
import zipfile
from html.entities import codepoint2name
from string import ascii_letters
from urllib.parse import quote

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


@pytest.mark.parametrize("seed", range(20))
def test_a_secret_is_masked_whichever_of_its_signs_are_escaped_and_how(seed):
    chance = random.Random(seed)
    secret = "blue" + "".join(chance.choices("'\"<>/+= é€🐦a", k=8)) + "heron"
    escapes = (
        str,
        lambda sign: f"&#{ord(sign)};",
        lambda sign: f"&#x{ord(sign):X};",
        lambda sign: f"&{codepoint2name[ord(sign)]};" if ord(sign) in codepoint2name else sign,
        lambda sign: json.dumps(sign)[1:-1].replace("/", "\\/").replace("<", "\\u003C"),
        quote,
    )
    text = "".join(each if each in ascii_letters else chance.choice(escapes)(each) for each in secret)
    assert Masker([secret]).in_file(f"<p>{text}</p>".encode()) == f"<p>{MASK}</p>".encode()


def test_a_value_of_many_backslashes_is_searched_for_quickly():
    text = "\\" * 200
    assert Masker([text[:100] + "x"])(text) == text
