"""What one process may use, and how to see whether it has used more."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Limits:
    """`seconds` is for one cell. `disk` and `files` come on top of the assignment's data."""

    seconds: float = 30
    memory: int = 2 * 2**30
    disk: int = 500 * 2**20
    files: int = 2000
    threads: int = 64

    @property
    def seconds_in_all(self) -> float:
        return 20 * self.seconds

    def exceeded(self, process: psutil.Process, scratch: Path, data: list[int]) -> str:
        """Name the limit that has been passed, if any. `data` holds the given files' sizes."""
        with suppress(psutil.NoSuchProcess):
            if process.memory_info().rss > self.memory:
                return f"{self.memory / 2**30:g} GB of memory"
            if process.num_threads() > self.threads:
                return f"{self.threads} threads"
        try:
            sizes = _sizes(scratch, self.files + 2 * len(data)) + _deleted_but_open(process.pid)
        except OSError:
            return f"{self.files} files, or a folder that cannot be read"
        return f"{self.disk >> 20} MB of disk" if sum(sizes) > self.disk + sum(data) else ""


def _sizes(scratch: Path, most: int) -> list[int]:
    sizes, folders = [], [str(scratch)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    sizes.append(entry.stat(follow_symlinks=False).st_size)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                if len(sizes) > most:
                    raise OSError("too many files")
    return sizes


def _deleted_but_open(process: int) -> list[int]:
    sizes = []
    with suppress(OSError):  # only Linux shows them
        for descriptor in os.scandir(f"/proc/{process}/fd"):
            with suppress(OSError):
                if not (status := descriptor.stat()).st_nlink:
                    sizes.append(status.st_size)
    return sizes
