"""Files in an S3-compatible bucket."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            # Jobs retry by themselves, and an upload should hear of a failure soon.
            "client_config": Config(connect_timeout=5, retries={"total_max_attempts": 2}),
            # A larger download is spooled to disk rather than held in memory.
            "max_memory_size": 8 * 1024 * 1024,
        }
