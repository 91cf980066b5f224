"""Wait for other processes."""

import socket
import time

# A guard against a hang, and no measure of speed.
PATIENCE = 300


def eventually(find, seconds=PATIENCE):
    """The first true value that `find` returns."""
    began = time.monotonic()
    while not (found := find()):
        waited = time.monotonic() - began
        assert waited < seconds, "It never happened."
        # Each look takes processor time from the very work that it waits for.
        time.sleep(min(0.03 + waited / 8, 0.5))
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
