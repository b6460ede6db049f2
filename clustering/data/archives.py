"""A compressed file, or a zip of one table, is unpacked, but never past the limit on size."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib

from clustering.data.limits import MAX_BYTES, check_bytes
from clustering.errors import InputError

ZIP = b"PK\x03\x04"
ZIP_ENTRY = b"PK\x01\x02"
MOST_ENTRIES = 20_000  # listing the millions that fit in a file would take gigabytes
# Documents that are zips too: Office's, and OpenDocument's.
DOCUMENT_PARTS = {"xl/workbook.xml", "[Content_Types].xml", "mimetype"}


def unpack(data: bytes) -> bytes:
    """The file inside, or `data` itself if it is no archive."""
    try:
        stream = _open(data)
        if stream is None:
            return data
        with stream:
            content = stream.read(MAX_BYTES + 1)
    except InputError:
        raise
    # RuntimeError is zipfile's for a password.
    except OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile:
        raise InputError("reading.damaged") from None
    check_bytes(len(content))
    return content


def _open(data: bytes) -> io.BufferedIOBase | None:
    file = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if data.startswith(b"BZh") and data[4:10] == b"1AY&SY":
        return bz2.BZ2File(file)
    if data.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(file)
    return _only_file(data) if data.startswith(ZIP) else None


def _only_file(data: bytes) -> io.BufferedIOBase | None:
    if data.count(ZIP_ENTRY) > MOST_ENTRIES:
        raise InputError("reading.damaged")
    archive = zipfile.ZipFile(io.BytesIO(data))
    if DOCUMENT_PARTS.intersection(archive.namelist()):
        return None
    # A folder's name ends in a slash, and macOS adds files whose names start with a dot.
    files = [each for each in archive.infolist() if each.filename.rpartition("/")[2][:1] not in ("", ".")]
    if not files:
        raise InputError("reading.empty")
    if len(files) > 1:
        names = ", ".join(each.filename[:60] for each in files[:3])
        raise InputError("reading.many_files", count=len(files), names=names)
    check_bytes(files[0].file_size)
    # With any other method, zipfile unpacks without a bound.
    if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("reading.damaged")
    return archive.open(files[0])  # type: ignore[return-value]
