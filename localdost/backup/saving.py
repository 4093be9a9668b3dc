import json
import os
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from localdost.backup import tables
from localdost.backup.files import saved_files
from localdost.paths import home
from reviews.engine.errors import InputError

MANIFEST = "localdost.json"
FILES = "files/"


def table_entry(model: tables.Model) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def dated_name(stem: str) -> str:
    return f"{stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"


def save_backup(path: Path) -> None:
    """The file appears only when it is whole, and only its owner can read it."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Choose another name, or give a folder.")
    try:
        with tempfile.TemporaryDirectory(prefix=".localdost-", dir=path.parent) as folder:
            draft = Path(folder, "unfinished")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                    _write(archive)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        cause = f"{error.strerror} ({error.filename})" if error.filename else error.strerror
        raise InputError(f"{path} was not written: {cause}. Check the folder and its free space.") from None


def _write(archive: ZipFile) -> None:
    with tables.snapshot():
        migrations = tables.applied_migrations()
        archive.writestr(MANIFEST, json.dumps({"version": version("localdost"), "migrations": migrations}))
        for model in tables.saved_models(migrations):
            with archive.open(table_entry(model), "w", force_zip64=True) as entry:
                for line in tables.dump(model):
                    entry.write(line)
    # After the rows, so that every key that they need exists. Most artifacts are compressed already.
    for name in saved_files():
        with suppress(FileNotFoundError):  # the server has just trimmed it
            archive.write(home(name), FILES + name, ZIP_STORED)
