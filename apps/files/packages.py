"""ZIP containers, read in memory and within bounds. No member is ever written to a path."""

import contextlib
import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping

from apps.files import limits
from apps.files.decoding import decode
from apps.files.markup import parse_xml
from apps.files.unreadable import Unreadable
from apps.language.text import one_line

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Package(Mapping[str, bytes]):
    def __init__(self, content: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, UnicodeDecodeError):
            raise Unreadable("corrupt") from None
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        # zipfile never gives more of a member than its declared size, so the sum is a true bound.
        self.unpacked_bytes = sum(member.file_size for member in members)
        if len(members) > limits.MOST_PARTS or self.unpacked_bytes > limits.MOST_UNPACKED_BYTES:
            raise Unreadable("too_large", "unpacked")
        self._members: dict[str, zipfile.ZipInfo] = {}
        for index, member in enumerate(members):
            name = _name(member)
            self._members[f"{index}/{name}" if name in self._members else name] = member

    def __getitem__(self, name: str) -> bytes:
        member = self._members[name]
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable("password_protected")
        with self._zip.open(member) as file:
            return file.read(member.file_size)

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def relations(self, part: str) -> dict[str, str]:
        """The parts that an Office part refers to, by their ids."""
        folder, name = posixpath.split(part)
        if not (listed := self.get(posixpath.join(folder, "_rels", f"{name}.rels"))):
            return {}
        return {
            link.get("Id"): posixpath.normpath(
                posixpath.join(folder, link.get("Target", ""))
            ).lstrip("/")
            for link in parse_xml(listed)
        }


def _name(member: zipfile.ZipInfo) -> str:
    """Windows writes names in CP949, and macOS in unmarked UTF-8."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME and not name.isascii():
        with contextlib.suppress(Unreadable, UnicodeError):
            name = decode(name.encode("cp437"))
    return one_line(name).replace("\\", "/")
