"""A model field for credentials. Its key is in LOCALDOST_HOME, so the database alone reveals nothing."""

from typing import TYPE_CHECKING, Any

from django.db import models

from localdost.base.keys import encryption_key

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

    TextField = models.TextField[str, str]
else:
    TextField = models.TextField


class Unreadable(str):
    """Reads as empty, and keeps its ciphertext so that saving the row loses nothing."""

    ciphertext: str


class EncryptedTextField(TextField):
    """Holds text in Python and ciphertext in the database. It can be filtered only for being empty."""

    def get_prep_value(self, value: Any) -> Any:
        if isinstance(value, Unreadable):
            return value.ciphertext
        return _cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *context: object) -> str | None:
        if not value:
            return value
        from cryptography.fernet import InvalidToken

        try:
            return _cipher().decrypt(value).decode()
        except InvalidToken:
            # The key was lost or replaced. Pages must still open, so that the owner can put it right.
            unreadable = Unreadable()
            unreadable.ciphertext = value
            return unreadable


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(encryption_key())
