"""Read one file in a process of its own, so that a parser that hangs or swells fails only that file."""

import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from apps.documents.blocks import Reading, Unreadable
from apps.documents.parsers.archives import as_unreadable, read_archive
from apps.documents.parsers.formats import is_archive, read_file
from apps.documents.parsers.limits import MEMORY_BYTES, SECONDS

_BEHIND_QUESTIONS = 5


def read_in_child(
    path: Path, filename: str, seconds: float = SECONDS, scans_among_text: bool = False
) -> Reading:
    """`scans_among_text` also reads pasted pages by OCR: wanted in a library, but not in a draft."""
    with tempfile.TemporaryDirectory(prefix="gyojeong-read-") as scratch:
        outcome = Path(scratch) / "outcome"
        command = [sys.executable, "-m", __name__, str(path), filename, str(outcome)]
        command += ["scans"] * scans_among_text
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
        except subprocess.CalledProcessError as error:
            # Native code aborts when it is refused memory, and crashes on a damaged file.
            if error.returncode in (-signal.SIGABRT, -signal.SIGKILL):
                raise Unreadable("too_large") from None
            if error.returncode in (-signal.SIGSEGV, -signal.SIGBUS):
                raise Unreadable("corrupt") from None
            raise
        result: Reading | Unreadable = pickle.loads(outcome.read_bytes())
    if isinstance(result, Unreadable):
        raise result
    return result


def read(content: bytes, filename: str, scans_among_text: bool = False) -> Reading:
    return (read_archive if is_archive(content) else read_file)(content, filename, scans_among_text)


def _main(path: str, filename: str, outcome: str, scans: str = "") -> None:
    os.nice(_BEHIND_QUESTIONS)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    result: Reading | Unreadable
    try:
        result = read(Path(path).read_bytes(), filename, bool(scans))
    except Exception as error:
        result = as_unreadable(error)
    Path(outcome).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _main(*sys.argv[1:])
