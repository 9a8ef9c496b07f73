"""The ZIP that a Word or EPUB file is. Only its text is unpacked, and no more of it than the limit."""

import io
import zipfile
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from remory.features.notes.documents import converted
from remory.features.notes.documents.converted import Refused
from remory.phrase import Phrase

MAX_UNPACKED_BYTES = 64 << 20
TOO_LARGE = Phrase("document whose text unpacks to over {size} MB", size=MAX_UNPACKED_BYTES >> 20)


class Package:
    def __init__(self, raw: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(raw))
        self._unpacked = 0
        self.names = self._archive.namelist()

    def read(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & 1:
            raise Refused(converted.ENCRYPTED)
        # `zipfile` keeps to the stated size with these methods alone.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(converted.DAMAGED)
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise Refused(TOO_LARGE)
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)

    def xml(self, name: str) -> Element:
        """Returns a part's root element, or an empty one if there is no such part."""
        return ElementTree.fromstring(self.read(name)) if name in self.names else Element("missing")
