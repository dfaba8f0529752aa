"""Write a file whole or not at all."""

import glob
import os
import shutil
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, contents: bytes) -> None:
    """Replace the file by way of a draft beside it, and keep its permissions."""
    path = path.resolve()
    for stale in path.parent.glob(
        f".{glob.escape(path.name)}.*.part"
    ):  # of writers that were killed
        stale.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
