"""All that can go wrong with the archive is found before the first thing is changed."""

import filecmp
import hashlib
import shutil
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File

from localdost.backup import tables
from localdost.backup.archive import Backup, refusing_damage
from localdost.backup.files import place_of, saved_files
from localdost.backup.saving import dated_name, save_backup
from localdost.base.paths import home
from localdost.base.storage import check_store, storage, store_location
from localdost.server.peers import check_no_peers
from localdost.server.startup import prepare_database
from reviews.engine.errors import InputError
from reviews.engine.limits import MB

# Any first start makes these, so they are no sign of somebody's data.
FIRST_KEYS = ("keys/django", "keys/owner-setup")
STAGING = ".localdost-restoring-"


def restore_backup(path: Path, replace: bool) -> Path | None:
    """Returns the backup that it made of any data that it replaced."""
    check_no_peers()
    for leftover in Path(home()).glob(f"{STAGING}*"):  # of a restore that was killed; it holds keys
        shutil.rmtree(leftover)
    with refusing_damage(path):
        archive = ZipFile(path)
    with archive, tempfile.TemporaryDirectory(prefix=STAGING, dir=home()) as staging:
        with refusing_damage(path):
            backup = Backup(archive)
            _check_room(backup)
            staged = _unpack(backup, Path(staging))
            old_artifacts = tables.artifact_names(tables.applied_migrations())
            new_artifacts = _artifacts_to_write(backup, old_artifacts)
            earlier = _set_aside(replace) if _would_overwrite(staged) else None
            with tables.replacing_tables(backup.migrations) as empty_models:
                for model in empty_models:
                    tables.load(model, backup.lines(model))
        try:
            _move_in(staged, is_replacing=bool(earlier))
            for name in old_artifacts.difference(backup.artifacts):
                storage().delete(name)
            for name in new_artifacts:
                with archive.open(backup.artifacts[name]) as content:
                    storage().save(name, File(content))
        except OSError as error:
            raise InputError(
                f"The rows are restored, but not every file: {error}. Mend that, then restore with --replace."
            ) from None
    prepare_database()
    return earlier


def _check_room(backup: Backup) -> None:
    elsewhere = backup.artifacts.values() if settings.LOCALDOST_ARTIFACTS else ()
    needed, free = backup.size - sum(entry.file_size for entry in elsewhere), shutil.disk_usage(home()).free
    if needed > free:
        raise InputError(f"This backup needs {needed // MB} MB, and {home()} has {free // MB}. Make room.")


def _unpack(backup: Backup, staging: Path) -> dict[Path, Path]:
    """Each file's place, and where it waits."""
    staged = {}
    for number, (place, entry) in enumerate(backup.files.items()):
        staged[place] = staging / str(number)
        staged[place].touch(mode=0o600)
        with backup.archive.open(entry) as source, staged[place].open("wb") as target:
            shutil.copyfileobj(source, target)
    return staged


def _artifacts_to_write(backup: Backup, ours: set[str]) -> list[str]:
    """Reads each one through, to find damage. A store that was kept from the old server has them already."""
    if backup.artifacts:
        check_store()
    wanted = []
    for name, entry in backup.artifacts.items():
        digest = _digest(backup.archive.open(entry))
        try:
            if _digest(storage().open(name)) == digest:
                continue
            if name not in ours:
                raise InputError(
                    f"{store_location()} holds another {name}, which is not this server's. "
                    "Set LOCALDOST_ARTIFACTS to an empty place. Nothing was changed."
                )
        except FileNotFoundError:
            pass
        wanted.append(name)
    return wanted


def _digest(file: Any) -> bytes:
    with file:
        return hashlib.file_digest(file, "sha256").digest()


def _would_overwrite(staged: dict[Path, Path]) -> bool:
    here = (place_of(name) for name in saved_files() if name not in FIRST_KEYS)
    return tables.has_rows() or any(
        not filecmp.cmp(place, staged[place], shallow=False) for place in here if place in staged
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


def _move_in(staged: dict[Path, Path], is_replacing: bool) -> None:
    """File by file, as a folder may be a mount point."""
    if is_replacing:
        for name in list(saved_files()):
            Path(home(name)).unlink()
    for place, source in staged.items():
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.move(source, place)
