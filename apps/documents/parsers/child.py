"""Read one file in a process of its own, so that a parser that hangs or swells fails only that file."""

import pickle
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from apps.documents.blocks import Reading, Unreadable
from apps.documents.chunking.chunker import chunk
from apps.documents.parsers.formats import parse

SECONDS = 30 * 60
MEMORY_BYTES = 4 * 1024**3


def read_in_child(path: Path, filename: str, seconds: float = SECONDS) -> Reading:
    with tempfile.TemporaryDirectory(prefix="gyojeong-read-") as scratch:
        outcome = Path(scratch) / "outcome"
        command = [sys.executable, "-m", __name__, str(path), filename, str(outcome)]
        try:
            subprocess.run(
                command,
                timeout=seconds,
                check=True,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except subprocess.TimeoutExpired:
            raise Unreadable("too_large") from None
        result: Reading | Unreadable = pickle.loads(outcome.read_bytes())
    if isinstance(result, Unreadable):
        raise result
    return result


def read(path: Path, filename: str) -> Reading:
    return chunk(parse(path, filename), filename)


def _main(path: str, filename: str, outcome: str) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    result: Reading | Unreadable
    try:
        result = read(Path(path), filename)
    except Unreadable as error:
        result = Unreadable(error.code)
    except MemoryError:
        result = Unreadable("too_large")
    except Exception:
        result = Unreadable("corrupt")
    Path(outcome).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _main(*sys.argv[1:])
