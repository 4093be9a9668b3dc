"""An S3-compatible bucket that behaves as a folder does: it fails with OSError, and its files seek."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from localdost.base.environment import bucket_keys

CLIENT = Config(
    connect_timeout=5,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 2},
    defaults_mode="standard",  # "auto" would ask the cloud's metadata service for the region
    # Many S3-compatible servers refuse the checksums that the SDK otherwise adds.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        is_absent = error.response["Error"].get("Code") in ("404", "NoSuchKey")
        raise (FileNotFoundError if is_absent else OSError)(str(error).rstrip(".")) from None
    except (BotoCoreError, ValueError) as error:  # the second is for a malformed endpoint
        raise OSError(str(error).rstrip(".")) from None


class Bucket(S3Storage):  # type: ignore[misc]
    def __init__(self, url: str) -> None:
        name, _, prefix = url.removeprefix("s3://").partition("/")
        access_key, secret_key = bucket_keys()
        super().__init__(
            bucket_name=name,
            location=prefix.strip("/"),
            access_key=access_key,
            secret_key=secret_key,
            session_profile=None,
            client_config=CLIENT,
        )

    _save = _as_os_error()(S3Storage._save)
    delete = _as_os_error()(S3Storage.delete)
    exists = _as_os_error()(S3Storage.exists)
    get_modified_time = _as_os_error()(S3Storage.get_modified_time)

    @_as_os_error()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """The library's own file would download a whole video for each range that a player asks for."""
        stream = _Download(self.bucket.Object(self._normalize_name(name)))
        file = File(io.BufferedReader(stream), name)
        file.size = stream.size
        return file


class _Download(io.RawIOBase):
    """Streams an object from wherever it was last told to seek."""

    _body: Any = None

    def __init__(self, stored: Any) -> None:
        self._stored, self._at = stored, 0
        self.size: int = stored.content_length

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (place := offset + (0, self._at, self.size)[whence]) != self._at:
            self._hang_up()
            self._at = place
        return place

    @_as_os_error()
    def readinto(self, buffer: Any) -> int:
        if self._at >= self.size:
            return 0
        if self._body is None:
            self._body = self._stored.get(Range=f"bytes={self._at}-")["Body"]
        data = self._body.read(len(buffer))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None
