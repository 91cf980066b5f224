"""A real S3 server on loopback. `./run exec python -m tests.support.s3` installs it."""

import json
import os
import secrets
import signal
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from config.launcher.bootstrap import install_programs, programs_prefix
from config.launcher.processes import Process, Program, stop
from tests.support.waiting import free_port

_RECIPE = Path(__file__).with_name("s3.yml")
WEED = programs_prefix("s3", _RECIPE) / "bin" / "weed"
BUCKET = "files"


class S3Server:
    def __init__(self, home):
        folder, key, secret = home.folder("s3"), secrets.token_hex(8), secrets.token_hex(16)
        user = {"name": "test", "credentials": [{"accessKey": key, "secretKey": secret}]}
        identities = {"identities": [user | {"actions": ["Admin", "Read", "Write", "List"]}]}
        (folder / "s3.json").write_text(json.dumps(identities))
        names = [
            f"{part}.port{kind}"
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        ]
        ports = {}
        while len(set(ports.values())) < len(names):
            ports = {name: free_port() for name in names}
        options = (
            "server -s3 -dir=. -s3.config=s3.json -ip=127.0.0.1 -ip.bind=127.0.0.1 "
            "-master.telemetry=false -master.electionTimeout=500ms -master.volumeSizeLimitMB=64 "
            "-volume.max=30 -volume.preStopSeconds=0 -s3.port.iceberg=0 "
            "-filer.localSocket=filer.sock -s3.localSocket=s3.sock"
        )
        command = [WEED, *options.split(), *(f"-{name}={port}" for name, port in ports.items())]
        environment = {"PATH": os.defpath, "HOME": str(folder)}
        self.process = Process(
            home, Program("s3", command, environment, signal.SIGKILL, folder=folder)
        )
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        self.settings = {
            "GYOJEONG_S3_BUCKET": BUCKET,
            "GYOJEONG_S3_ENDPOINT": endpoint,
            "GYOJEONG_S3_ACCESS_KEY": key,
            "GYOJEONG_S3_SECRET_KEY": secret,
        }
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )

    def wait(self):
        self.process.wait_until(self._stores)

    def _stores(self):
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=BUCKET)
            self.client.put_object(Bucket=BUCKET, Key="probe", Body=b"probe")
        except (BotoCoreError, ClientError):
            return False
        return True

    def names(self, prefix):
        listed = self.client.list_objects_v2(Bucket=BUCKET, Prefix=prefix)
        return [found["Key"] for found in listed.get("Contents", [])]

    def stop(self):
        stop([self.process])


if __name__ == "__main__":
    install_programs("s3", _RECIPE, "Installing SeaweedFS for the storage tests (once)")
