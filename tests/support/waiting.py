"""Wait for other processes."""

import socket
import time

# A guard against a hang, and no measure of speed.
PATIENCE = 300


def eventually(find, seconds=PATIENCE):
    """The first true value that `find` returns."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
