"""Write a file whole or not at all, whether the disk fills or the program is killed."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, last_look: Callable[[], object] = object) -> Iterator[BinaryIO]:
    """Give a stream that takes the file's place, unless the block or `last_look` raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as stream:
            if path.is_file():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        last_look()
        partial.replace(path)
    except PermissionError:
        raise PermissionError(f"{path} cannot be written. Is it open, or read-only?") from None
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        if partial.exists():
            partial.unlink()


def replace(path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    with replacing(path) as stream:
        stream.write(content)
