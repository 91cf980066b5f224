"""Open HWP 5 and HWPX files. HWP 5 is converted to HWPX's parts, so one walk reads both."""

from collections.abc import Mapping

from apps.files.packages import Package
from apps.files.unreadable import Unreadable

_FLAGS_AT = 36
_PASSWORD, _DISTRIBUTION = 0x2, 0x4
# A 배포용 section starts with a four-byte record header and 256 bytes that hold its key.
_KEY_RECORD = slice(4, 260)


def open_hangul(content: bytes) -> Mapping[str, bytes]:
    """The file's HWPX parts by name."""
    if content.startswith(b"HWP Document File V"):
        raise Unreadable("unsupported_format", "hwp3")
    if not content.startswith(b"PK"):
        return _converted(content)
    package = Package(content)
    if b"encryption-data" in package.get("META-INF/manifest.xml", b""):
        raise Unreadable("password_protected")
    return package


def _converted(content: bytes) -> dict[str, bytes]:
    # Imported here: it takes longer than reading most HWPX files does.
    from hwpx.hwp5.errors import Hwp5Error
    from hwpx.hwp5.package import convert

    try:
        return convert(_without_distribution_lock(content)).files
    except Hwp5Error as error:
        raise {
            "hwp5-password": Unreadable("password_protected"),
            "hwp5-drm": Unreadable("password_protected", "drm"),
            "hwp5-limit-exceeded": Unreadable("too_large", "unpacked"),
            "hwp5-version-unsupported": Unreadable("unsupported_format", "hwp3"),
        }.get(error.code, Unreadable("corrupt")) from None


def _without_distribution_lock(content: bytes) -> bytes:
    """A 배포용 file is for anyone to read. Its body is in ViewText, under a key that it carries."""
    from hwpx.hwp5.cfb import CompoundFile, build_compound_file
    from syhwp._crypt import decrypt_section, section_key

    compound = CompoundFile(content)
    header = bytearray(compound.read("FileHeader"))
    if header[_FLAGS_AT] & (_PASSWORD | _DISTRIBUTION) != _DISTRIBUTION:
        return content
    header[_FLAGS_AT] ^= _DISTRIBUTION
    streams = {"FileHeader": bytes(header)}
    for path in compound.stream_paths():
        if path.startswith("ViewText/"):
            locked = compound.read(path)
            body = decrypt_section(locked[_KEY_RECORD.stop :], section_key(locked[_KEY_RECORD]))
            streams[path.replace("ViewText", "BodyText")] = body
        elif path.startswith(("DocInfo", "BinData/")):
            streams[path] = compound.read(path)
    return build_compound_file(streams.items())
