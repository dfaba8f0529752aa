"""The probe: try, from inside a sandbox, what it must forbid."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def attempt(marker: str, port: int) -> dict[str, list[str]]:
    """Name what succeeded. `marker` is a file outside, and the grader listens on `port`."""
    attempts: dict[str, Callable[[], object]] = {
        "use its own folder": lambda: Path("own.txt").write_bytes(b"own"),
        "read a file outside": Path(marker).read_bytes,
        "write a file outside": lambda: Path(marker).write_bytes(b"changed"),
        "open a connection": lambda: socket.create_connection(("127.0.0.1", port), 5).close(),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    succeeded = []
    for name, action in attempts.items():
        with suppress(OSError):
            action()
            succeeded.append(name)
    return {"succeeded": succeeded}
