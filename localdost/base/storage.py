"""The artifact store: a folder, or a bucket that several machines share. Either fails with OSError."""

import secrets
from functools import cache

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage

from localdost.base.errors import SetupError
from localdost.base.paths import home


def store_location() -> str:
    return settings.LOCALDOST_ARTIFACTS or home("artifacts")


def storage() -> Storage:
    return _storage_at(store_location())


@cache
def _storage_at(location: str) -> Storage:
    if location.startswith("s3://"):
        from localdost.base.bucket import Bucket

        return Bucket(location)
    return FileSystemStorage(
        location, file_permissions_mode=0o600, directory_permissions_mode=0o700, allow_overwrite=True
    )


def check_store() -> None:
    """Writes a file, reads it and deletes it."""
    store, name = storage(), f"check-{secrets.token_hex(8)}"
    try:
        store.save(name, ContentFile(b"localdost"))
        with store.open(name) as file:
            file.read()
        store.delete(name)
    except OSError as error:
        cause = error.strerror or error
        raise SetupError(f"{store_location()} cannot be used: {cause}. Check LOCALDOST_ARTIFACTS.") from None
