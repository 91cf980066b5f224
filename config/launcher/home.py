"""The data folder of one instance: its paths, its secrets and the environment they make."""

import hashlib
import json
import os
import secrets
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from config.launcher.bootstrap import IS_CHECKOUT, ROOT, cache_folder
from config.launcher.errors import StartError

DATABASE = "gyojeong"
SUPERUSER, OWNER_ROLE, APP_ROLE = "postgres", "gyojeong_owner", "gyojeong_app"
_SECRETS = ("secret_key", "redis", SUPERUSER, OWNER_ROLE, APP_ROLE)


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
        default = ROOT / ".gyojeong" if IS_CHECKOUT else data / "gyojeong"
        return cls(Path(os.environ.get("GYOJEONG_HOME") or default).expanduser().resolve())

    def folder(self, name: str) -> Path:
        return private_folder(private_folder(self.path) / name)

    def socket_path(self, service: str) -> Path:
        """Sockets live outside the home, whose path may pass the 100 bytes that a socket allows."""
        digest = hashlib.sha256(f"{self.path}{self.secrets['secret_key']}".encode()).hexdigest()
        return Path("/tmp") / f"gyojeong-{digest[:16]}-{service}"

    def make_socket_folder(self, service: str, owner: int | None = None) -> Path:
        folder = private_folder(self.socket_path(service))
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (os.geteuid(), owner):
            raise StartError(f"{folder} belongs to someone else. Remove it and start again.")
        folder.chmod(0o700)
        return folder

    @cached_property
    def secrets(self) -> dict[str, str]:
        file = self.path / "secrets.json"
        with FileLock(self.folder("run") / "secrets.lock"):
            if not file.exists():
                draft = file.with_suffix(".draft")
                draft.touch(mode=0o600)
                draft.write_text(json.dumps({name: secrets.token_hex(32) for name in _SECRETS}))
                draft.replace(file)
        return dict(json.loads(file.read_text()))

    def database_url(self, role: str, database: str = DATABASE) -> str:
        host = quote(str(self.socket_path("postgres")), safe="")
        return f"postgresql://{role}:{self.secrets[role]}@{host}:5432/{database}"

    @property
    def redis_url(self) -> str:
        return f"unix://:{self.secrets['redis']}@{self.socket_path('redis')}/redis.sock"

    def environment(self, chosen: Mapping[str, str] = os.environ) -> dict[str, str]:
        """What every process of this instance is told. The operator's own values come first."""
        restored = self.path / "restored-secret-key"
        defaults = {
            "DATABASE_URL": self.database_url(APP_ROLE),
            "REDIS_URL": self.redis_url,
            "GYOJEONG_SECRET_KEY": restored.read_text()
            if restored.exists()
            else self.secrets["secret_key"],
            "GYOJEONG_INFERENCE_SOCKET": str(self.socket_path("inference") / "inference.sock"),
            "GYOJEONG_MODEL_CACHE": str(cache_folder() / "models"),
        }
        given = {name: value for name, value in chosen.items() if value or name not in defaults}
        fixed = {"GYOJEONG_HOME": str(self.path), "DJANGO_SETTINGS_MODULE": "config.settings"}
        if files := given.get("GYOJEONG_FILES"):
            fixed["GYOJEONG_FILES"] = str(Path(files).expanduser().resolve())
        return defaults | given | fixed
