"""The ZIP layout that exports and backups share: a manifest, and stored files under files/."""

import contextlib
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage

_MANIFEST, _FILES = "manifest.json", "files/"
# Raise this when an older release could no longer read what is written.
_VERSION = 1


class BadArchive(Exception):
    """The message says what is wrong, for the operator."""


@contextlib.contextmanager
def new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is whole, and never replaces another."""
    if path.exists():
        raise FileExistsError(f"{path} already exists.")
    draft = path.with_name(f"{path.name}.{os.getpid()}.partial")
    draft.touch(mode=0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def writing(target: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def write_manifest(archive: zipfile.ZipFile, kind: str, **facts: Any) -> None:
    manifest = {"kind": kind, "version": _VERSION, **facts}
    archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1, default=str))


def write_files(archive: zipfile.ZipFile, names: Iterable[str]) -> list[str]:
    """Copy stored files in, and return the names of those that the storage no longer has."""
    missing = []
    for name in names:
        try:
            stored = default_storage.open(name)
        except FileNotFoundError:
            missing.append(name)
            continue
        with stored, archive.open(_FILES + name, "w", force_zip64=True) as copy:
            shutil.copyfileobj(stored, copy)
    return missing


@contextlib.contextmanager
def reading(
    path: Path, kind: str, content: IO[bytes] | None = None
) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The archive and its manifest, after every checksum in it has been checked.

    `content` is read in place of the file at `path`, which then only names it in messages.
    """
    try:
        archive = zipfile.ZipFile(content or path)
        damaged = archive.testzip()
        manifest = json.loads(archive.read(_MANIFEST))
        found = (manifest["kind"], manifest["version"])
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, RuntimeError):
        raise BadArchive(f"{path} is not a whole Gyojeong {kind}.") from None
    with archive:
        if damaged:
            raise BadArchive(f"{path} is damaged at {damaged}.")
        if found != (kind, _VERSION):
            raise BadArchive(f"{path} is not a {kind} that this release can read.")
        yield archive, manifest


def file_names(archive: zipfile.ZipFile) -> list[str]:
    return [
        entry.filename.removeprefix(_FILES)
        for entry in archive.infolist()
        if entry.filename.startswith(_FILES) and not entry.is_dir()
    ]


def store_file(archive: zipfile.ZipFile, name: str, stored_name: str) -> None:
    default_storage.delete(stored_name)
    with archive.open(_FILES + name) as content:
        default_storage.save(stored_name, File(content))
