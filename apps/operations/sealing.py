"""Encrypt a backup with age (age-encryption.org), under the installation's secret key.

A sealed backup is a ZIP of `backup.zip.age` and `key.age`. The second is the first's own key, with
the secret key as its passphrase, so `age --decrypt --identity key.age backup.zip.age` opens it too.
"""

import contextlib
import os
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

import pyrage
from django.conf import settings
from pyrage.x25519 import Identity

from apps.operations.archives import BadArchive

_KEY, _CONTENT = "key.age", "backup.zip.age"


@contextlib.contextmanager
def sealed(target: IO[bytes]) -> Iterator[IO[bytes]]:
    """What is written to the yielded file reaches `target` encrypted, and never any disk as it is."""
    key = Identity.generate()
    with zipfile.ZipFile(target, "w") as outer:
        outer.writestr(_KEY, pyrage.passphrase.encrypt(f"{key}\n".encode(), settings.SECRET_KEY))
        with outer.open(_CONTENT, "w", force_zip64=True) as content, ThreadPoolExecutor(1) as aside:
            read_end, write_end = os.pipe()
            encrypting = aside.submit(_encrypt, read_end, content, key)
            try:
                with os.fdopen(write_end, "wb") as plain:
                    yield plain
            finally:
                # A full disk is met there, and would show here only as a broken pipe.
                encrypting.result()


def _encrypt(descriptor: int, content: IO[bytes], key: Identity) -> None:
    with os.fdopen(descriptor, "rb") as plain:
        try:
            pyrage.encrypt_io(plain, content, [key.to_public()])
        except pyrage.EncryptError as error:
            raise BadArchive(f"The backup could not be written: {error}") from None


@contextlib.contextmanager
def unsealed(path: Path) -> Iterator[IO[bytes]]:
    """The backup inside, or the file itself if it was never sealed."""
    with path.open("rb") as file:
        if not _is_sealed(file):
            yield file
            return
        with tempfile.TemporaryFile(dir=settings.HOME) as plain:
            try:
                with zipfile.ZipFile(file) as outer, outer.open(_CONTENT) as content:
                    pyrage.decrypt_io(content, plain, [_key_of(outer, path)])
            except (zipfile.BadZipFile, pyrage.DecryptError, OSError) as error:
                raise BadArchive(f"{path} could not be decrypted: {error}") from None
            yield plain


def _is_sealed(file: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as outer:
            return {_KEY, _CONTENT} <= set(outer.namelist())
    except zipfile.BadZipFile:
        return False


def _key_of(outer: zipfile.ZipFile, path: Path) -> Identity:
    try:
        key = pyrage.passphrase.decrypt(outer.read(_KEY), settings.SECRET_KEY)
    except pyrage.DecryptError:
        raise BadArchive(
            f"{path} is encrypted under another secret key. Set GYOJEONG_SECRET_KEY to the one "
            "that was in use when the backup was made."
        ) from None
    return Identity.from_str(key.decode().strip())
