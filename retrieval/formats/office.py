"""The zip container of Office and OpenDocument files."""

import io
import re
from zipfile import ZipFile

from retrieval.errors import UnreadableError
from retrieval.formats import limits

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_PICTURE = re.compile(r"/media/|^Pictures/")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def open_package(data: bytes) -> ZipFile:
    """Refuses a zip bomb from its table of contents. `zipfile` never unpacks past those sizes."""
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise UnreadableError("encrypted; save a copy without the password")
        raise UnreadableError("encrypted, or an Office 97 file renamed; save it again in Office")
    package = ZipFile(io.BytesIO(data))
    parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise UnreadableError("encrypted; save a copy without the password")
    xml = sum(part.file_size for part in parts if not _PICTURE.search(part.filename))
    limits.require(xml, limits.UNPACKED_XML_BYTES, "MB unpacked, without pictures")
    limits.require(sum(part.file_size for part in parts), limits.UNPACKED_BYTES, "MB unpacked")
    return package
