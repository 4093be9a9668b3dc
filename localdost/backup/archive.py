"""The layout of a backup, and reading one that may be damaged or doctored."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.migrations.exceptions import NodeNotFoundError

from localdost.backup import tables
from localdost.backup.files import is_plain, never_saved, place_of
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_BACKUP_RATIO, MAX_BACKUP_ROW_BYTES, MB

MANIFEST = "localdost.json"
FILES = "files/"
ARTIFACTS = "files/artifacts/"
# What zipfile, json and the fields raise for bytes that they did not write.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError),
    *(ArithmeticError, AttributeError, NodeNotFoundError, ValidationError, DataError, IntegrityError),
)


def table_entry(model: tables.Model) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{path} was not restored: {cause}. Nothing was changed.") from None
    except DAMAGE as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{path} is damaged, or is no backup ({cause}). Nothing was changed.") from None


class Backup:
    """Making one checks all that can be checked without unpacking it."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        # zipfile stops at an entry's stated size, but unpacks the other methods in unbounded steps.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise BadZipFile("it is packed by a method other than deflate")
        assert archive.fp
        self.size = sum(entry.file_size for entry in entries)
        if self.size > MAX_BACKUP_RATIO * archive.fp.seek(0, os.SEEK_END):
            raise BadZipFile(f"it unpacks to over {MAX_BACKUP_RATIO} times its size")
        self.artifacts: dict[str, ZipInfo] = {}
        self.files: dict[Path, ZipInfo] = {}
        for entry in entries:
            self._sort(entry)
        with archive.open(MANIFEST) as manifest:
            self.migrations = [(app, name) for app, name in json.loads(manifest.read(MB))["migrations"]]
        if not self.migrations:
            raise BadZipFile("it has no tables")
        tables.check_known(self.migrations)

    def _sort(self, entry: ZipInfo) -> None:
        name = entry.filename
        if name.startswith(ARTIFACTS):
            if not is_plain(name) or "\\" in name:  # a bucket takes that for a slash
                raise never_saved(name)
            self.artifacts[name.removeprefix(ARTIFACTS)] = entry
        elif name.startswith(FILES):
            self.files[place_of(name.removeprefix(FILES))] = entry

    def lines(self, model: tables.Model) -> Iterator[bytes]:
        entry: Any = self.archive.open(table_entry(model))
        with BufferedReader(entry) as stream:
            for line in iter(partial(stream.readline, MAX_BACKUP_ROW_BYTES + 1), b""):
                if len(line) > MAX_BACKUP_ROW_BYTES:
                    raise BadZipFile(f"it has a row of over {MAX_BACKUP_ROW_BYTES // MB} MB")
                yield line
