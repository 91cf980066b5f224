import io
import os
import zipfile

import pytest

from apps.operations.archives import BadArchive
from apps.operations.sealing import sealed, unsealed

CONTENT = "김하늘의 상담 기록".encode() * 20_000 + os.urandom(100)


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    path = tmp_path_factory.mktemp("sealed") / "backup.zip"
    with path.open("wb") as file, sealed(file) as plain:
        plain.write(CONTENT)
    return path


def opened(path):
    with unsealed(path) as plain:
        plain.seek(0)
        return plain.read()


def test_it_shows_nothing_and_opens_whole(backup):
    assert "김하늘".encode() not in backup.read_bytes()
    assert opened(backup) == CONTENT


def test_another_secret_key_does_not_open_it(backup, settings):
    settings.SECRET_KEY = "another" * 10
    with pytest.raises(BadArchive, match="GYOJEONG_SECRET_KEY"):
        opened(backup)


def test_one_that_was_cut_short_and_packed_again_is_refused(backup, tmp_path):
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(tmp_path / "cut", "w") as cut:
        cut.writestr("key.age", whole.read("key.age"))
        cut.writestr("backup.zip.age", whole.read("backup.zip.age")[:200_000])
    with pytest.raises(BadArchive, match="could not be decrypted"):
        opened(tmp_path / "cut")


def test_a_backup_that_was_never_sealed_is_read_as_it_is(tmp_path):
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        old.writestr("manifest.json", "{}")
    assert opened(tmp_path / "old.zip") == (tmp_path / "old.zip").read_bytes()


def test_a_full_disk_is_named():
    class Small(io.BytesIO):
        def write(self, data):
            if len(data) > 10_000:
                raise OSError(28, "No space left on device")
            return super().write(data)

    with pytest.raises((BadArchive, OSError), match="No space"), sealed(Small()) as plain:
        plain.write(CONTENT)
