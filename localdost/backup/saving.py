import json
import os
import shutil
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from localdost.backup import tables
from localdost.backup.archive import ARTIFACTS, FILES, MANIFEST, table_entry
from localdost.backup.files import saved_files
from localdost.base.paths import home
from localdost.base.storage import storage
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_BACKUP_ROW_BYTES, MB


def dated_name(stem: str) -> str:
    return f"{stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"


def save_backup(path: Path) -> int:
    """The file appears only when it is whole, and only its owner can read it.

    Returns how many artifacts were not in the store.
    """
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Choose another name, or give a folder.")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".localdost-", dir=path.parent) as folder:
            draft = Path(folder, "unfinished")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                    missing = _write(archive)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        cause = f"{error.strerror} ({error.filename})" if error.filename else error.strerror or error
        raise InputError(f"{path} was not written: {cause}. Mend that, and try again.") from None
    return missing


def _write(archive: ZipFile) -> int:
    with tables.snapshot():
        migrations = tables.applied_migrations()
        archive.writestr(MANIFEST, json.dumps({"version": version("localdost"), "migrations": migrations}))
        for model in tables.saved_models(migrations):
            with archive.open(table_entry(model), "w", force_zip64=True) as entry:
                for line in tables.dump(model):
                    if len(line) > MAX_BACKUP_ROW_BYTES:  # or it could not be restored
                        raise OSError(
                            f"a row of {model._meta.db_table} is over {MAX_BACKUP_ROW_BYTES // MB} MB"
                        )
                    entry.write(line)
        artifacts = tables.artifact_names(migrations)
    # After the rows, so that every key that they need exists.
    for name in saved_files():
        with suppress(FileNotFoundError):  # the server has just removed it
            archive.write(home(name), FILES + name, ZIP_STORED)
    return sum(not _add_artifact(archive, name) for name in sorted(artifacts))


def _add_artifact(archive: ZipFile, name: str) -> bool:
    """As it is, since most are compressed already."""
    try:
        source = storage().open(name)
    except FileNotFoundError:
        return False
    with source, archive.open(ZipInfo(ARTIFACTS + name, time.localtime()[:6]), "w") as entry:
        shutil.copyfileobj(source, entry)
    return True
