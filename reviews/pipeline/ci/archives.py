"""Reads an artifact's zip, which the change's own workflow made, without trusting what it declares."""

import io
import struct
import zipfile
import zlib
from collections.abc import Callable

from reviews.engine.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, MB
from reviews.runner.results import ReportError

ENTRY_SIGNATURE = b"PK\x01\x02"
# zipfile has no one error for a damaged archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, RuntimeError, EOFError, ValueError, OverflowError)


def unpacked(data: bytes, is_wanted: Callable[[str], object]) -> list[tuple[str, bytes]]:
    if data.count(ENTRY_SIGNATURE) > MAX_ARCHIVE_ENTRIES:  # zipfile lists them all as it opens
        raise ReportError(f"It holds over {MAX_ARCHIVE_ENTRIES:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if is_wanted(member.filename)]
            if sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
                raise ReportError(f"It unpacks to over {MAX_ARCHIVE_BYTES // MB} MB")
            # zipfile unpacks bzip2 and LZMA with no bound, and Actions writes neither.
            if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
                raise ReportError("It is not compressed with deflate")
            # Reading a stated size, not to the end, holds an archive to what it declares.
            return [(member.filename, archive.open(member).read(member.file_size)) for member in members]
    except DAMAGE:
        raise ReportError("It is not a whole zip file") from None
