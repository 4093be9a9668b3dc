"""All that can go wrong with the archive is found before the first thing is changed."""

import filecmp
import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.migrations.exceptions import NodeNotFoundError

from localdost.backup import tables
from localdost.backup.files import place_of, saved_files
from localdost.backup.saving import FILES, MANIFEST, dated_name, save_backup, table_entry
from localdost.paths import home
from localdost.server.startup import prepare_database
from reviews.engine.errors import InputError
from reviews.engine.limits import MB

# Any first start makes these, so they are no sign of somebody's data.
FIRST_KEYS = ("keys/django", "keys/owner-setup")
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, NodeNotFoundError)


def restore_backup(path: Path, replace: bool) -> Path | None:
    """Returns the backup that it made of any data that it replaced."""
    with tempfile.TemporaryDirectory(prefix="restoring-", dir=home()) as staging:
        with _reading(path), ZipFile(path) as archive:
            migrations = [(app, name) for app, name in json.loads(archive.read(MANIFEST))["migrations"]]
            tables.saved_models(migrations)  # refuses a newer release's
            staged = _unpack(archive, Path(staging))
            earlier = _set_aside(replace) if _would_overwrite(staged) else None
            with tables.replacing_tables(migrations) as empty_models:
                for model in empty_models:
                    with archive.open(table_entry(model)) as lines:
                        tables.load(model, lines)
        try:
            _move_in(staged, is_replacing=bool(earlier))
        except OSError as error:
            raise InputError(
                f"The rows are restored, but not every file: {error}. Mend that, then restore with --replace."
            ) from None
    prepare_database()
    return earlier


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"{path} was not restored: {error.strerror or error}. Nothing was changed."
        ) from None
    except (*DAMAGE, ValidationError, DataError, IntegrityError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} is damaged, or is no backup ({cause}). Nothing was changed.") from None


def _unpack(archive: ZipFile, staging: Path) -> dict[str, Path]:
    """Under numbers, so that no name from the archive reaches the disk unchecked."""
    needed, free = sum(entry.file_size for entry in archive.infolist()), shutil.disk_usage(staging).free
    if needed > free:
        raise InputError(f"This backup needs {needed // MB} MB, and {home()} has {free // MB}. Make room.")
    staged = {}
    for number, entry in enumerate(archive.infolist()):
        if entry.filename.startswith(FILES) and not entry.is_dir():
            name = entry.filename.removeprefix(FILES)
            place_of(name)
            staged[name] = staging / str(number)
            staged[name].touch(mode=0o600)
            with archive.open(entry) as source, staged[name].open("wb") as target:
                shutil.copyfileobj(source, target)
    return staged


def _would_overwrite(staged: dict[str, Path]) -> bool:
    return tables.has_rows() or any(
        not filecmp.cmp(home(name), staged[name], shallow=False)
        for name in saved_files()
        if name in staged and name not in FIRST_KEYS
    )


def _set_aside(replace: bool) -> Path:
    if not replace:
        raise InputError(
            f"There is data already in {home()} or its database. Restore into an empty LOCALDOST_HOME "
            "and database, or pass --replace."
        )
    earlier = Path(home(dated_name("before-restore")))
    save_backup(earlier)
    return earlier


def _move_in(staged: dict[str, Path], is_replacing: bool) -> None:
    """File by file, as a folder may be the mount point of shared storage."""
    if is_replacing:
        for name in list(saved_files()):
            Path(home(name)).unlink()
    for name, source in staged.items():
        place = place_of(name)
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.move(source, place)
