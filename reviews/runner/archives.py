"""Reads a zip that the change's own code or workflow made, without trusting what it declares."""

import io
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator

from reviews.engine.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, MB
from reviews.runner.results import ReportError

ENTRY_SIGNATURE = b"PK\x01\x02"
# zipfile has no one error for a damaged archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, RuntimeError, EOFError, ValueError, OverflowError)


def unpacked(
    data: bytes,
    is_wanted: Callable[[str], object],
    max_bytes: int = MAX_ARCHIVE_BYTES,
    max_entries: int = MAX_ARCHIVE_ENTRIES,
) -> Iterator[tuple[str, bytes]]:
    """One file at a time. Damage raises ReportError only when it is reached."""
    if data.count(ENTRY_SIGNATURE) > max_entries:  # zipfile lists them all as it opens
        raise ReportError(f"It holds over {max_entries:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Of two with one name, the later holds, as when the archive is unpacked.
            members = {m.filename: m for m in archive.infolist() if is_wanted(m.filename)}.values()
            if sum(member.file_size for member in members) > max_bytes:
                raise ReportError(f"It unpacks to over {max_bytes // MB} MB")
            # zipfile unpacks bzip2 and LZMA with no bound, and neither Actions nor Playwright writes them.
            if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
                raise ReportError("It is not compressed with deflate")
            # Reading a stated size, not to the end, holds an archive to what it declares.
            for member in members:
                yield member.filename, archive.open(member).read(member.file_size)
    except DAMAGE:
        raise ReportError("It is not a whole zip file") from None
