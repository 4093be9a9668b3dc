import io
import json
import warnings
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import django

django.setup()

from rest_framework.exceptions import ParseError  # noqa: E402

from localdost.backup import tables  # noqa: E402
from localdost.backup.archive import MANIFEST, Backup, refusing_damage  # noqa: E402
from localdost.base.paths import home  # noqa: E402
from reviews.api.bodies import BoundedJSONParser  # noqa: E402
from reviews.features.inbox import ask_box  # noqa: E402
from reviews.features.runs import listing  # noqa: E402
from reviews.features.runs.views import MAX_RANGE_BYTES, asked_range  # noqa: E402
from reviews.features.tests.setup import parse_hosts, parse_variables  # noqa: E402
from tests.fuzz.run import Target  # noqa: E402

FROZEN = ZipFile(Path(__file__).parents[1] / "releases/0.1.0/backup.zip")
MODELS = tables.saved_models(list(map(tuple, json.loads(FROZEN.read(MANIFEST))["migrations"])))
SMALL_MANIFEST = json.dumps({"migrations": [["accounts", "0001_initial"]]})


def zipped(entries):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


def read_backup(content):
    """As bytes, and as one file's name and the manifest in a sound archive."""
    name, _, manifest = content.decode(errors="replace").partition("\n")
    if not content.startswith(b"PK"):
        content = zipped({f"files/{name}": "", MANIFEST: manifest or SMALL_MANIFEST})
    with refusing_damage(Path("backup.zip")):
        backup = Backup(ZipFile(io.BytesIO(content)))
        for entry in backup.archive.infolist():
            backup.archive.read(entry)
    for place in backup.files:
        assert place.relative_to(Path(home()).resolve()).parts[0] in ("keys", "demo-shop", "demo-offered")
    for artifact in backup.artifacts:
        assert not artifact.startswith("/")
        assert ".." not in artifact.replace("\\", "/").split("/")


def read_row(content):
    with refusing_damage(Path("backup.zip")), warnings.catch_warnings(action="ignore"):
        tables.row_of(MODELS[sum(content[:1]) % len(MODELS)], content[1:])


def read_typed_text(content):
    text = content.decode(errors="replace")
    for size in (0, 1000, 10**9):
        if places := asked_range(text, size):
            assert 0 <= places[0] <= places[-1] < size
            assert len(places) <= MAX_RANGE_BYTES
    with suppress(ParseError):
        assert isinstance(BoundedJSONParser().parse(io.BytesIO(content)), dict)
    # The first character chooses, since each of these may refuse.
    readers = (ask_box.understand, listing.search_words, parse_variables, parse_hosts)
    readers[sum(content[:1]) % len(readers)](text[1:])


ROWS = [
    bytes([number]) + min(FROZEN.read(f"tables/{model._meta.db_table}.jsonl").splitlines(), key=len)
    for number, model in enumerate(MODELS)
]
TARGETS = {
    "backup": Target(
        read_backup,
        [
            zipped({MANIFEST: SMALL_MANIFEST, "files/keys/django": "key", "files/artifacts/1-a.png": "png"}),
            b"keys/../../outside",
            b"artifacts/a/b\n" + SMALL_MANIFEST.encode(),
        ],
    ),
    "rows": Target(read_row, ROWS),
    "typed": Target(
        read_typed_text,
        [
            *(b"bytes=2-", b"bytes=-5", b"bytes=10-20", b'{"key": [1.5, "a"]}'),
            *(b"0Please write tests for PR #58 in Shop.", b"0review branch fix/cart", b"1cart #58"),
            *(b'2export A="b\nc" # d\nE=f', b"3npm.example.com:8443, pypi.example"),
        ],
    ),
}
