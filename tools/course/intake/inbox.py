"""Read the files that students sent, out of folders and zips. Nothing is unpacked to disk."""

import contextlib
import io
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools import clutter
from tools.course import CourseError

_LARGEST = 100 * 2**20
_DEEPEST = 3


@dataclass(frozen=True)
class Upload:
    """One file. `parts` is its path, through any zips. If it is no notebook, it has a `problem`."""

    parts: tuple[str, ...]
    modified: float
    content: bytes = b""
    problem: str = ""

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def read(paths: list[Path]) -> list[Upload]:
    uploads: list[Upload] = []
    for path in paths:
        if not path.exists():
            raise CourseError(f"{path.resolve()} does not exist.")
        base = path if path.is_dir() else path.parent
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and not _is_clutter(parts := file.relative_to(base).parts):
                uploads += _file(file, parts)
    return uploads


def _is_clutter(parts: tuple[str, ...]) -> bool:
    is_from_the_release = parts[-1] == "README.txt" or parts[-1].endswith(".whl")
    return is_from_the_release or clutter.is_clutter(parts)


def _file(file: Path, parts: tuple[str, ...]) -> Iterator[Upload]:
    modified = file.stat().st_mtime
    try:
        if file.suffix.lower() == ".zip":
            yield from _archive(file, Upload(parts, modified), 1)
        else:
            with file.open("rb") as stream:
                yield _upload(parts, modified, stream.read(_LARGEST + 1))
    except OSError as error:
        yield Upload(parts, modified, problem=f"it cannot be read ({error.strerror})")


def _upload(parts: tuple[str, ...], modified: float, content: bytes) -> Upload:
    if len(content) > _LARGEST:
        return Upload(parts, modified, problem=f"it is larger than {_LARGEST >> 20} MB")
    if ".ipynb" in parts[-1].lower() or (content[:1] == b"{" and b'"nbformat"' in content):
        return Upload(parts, modified, content)
    return Upload(parts, modified, content, "it is not a notebook or a zip")


def _archive(file: Path | io.BytesIO, outer: Upload, depth: int) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        yield Upload(outer.parts, outer.modified, problem="the zip is damaged")
        return
    with archive:
        members = [(member, _member_parts(member)) for member in archive.infolist()]
        members = [(m, p) for m, p in members if p and not m.is_dir() and not _is_clutter(p)]
        if not members:
            yield Upload(outer.parts, outer.modified, problem="the zip holds no notebook")
        for member, inner in members:
            parts, modified = (*outer.parts, *inner), outer.modified
            try:
                modified = time.mktime((*member.date_time, 0, 0, -1))
                with archive.open(member) as stream:
                    content = stream.read(_LARGEST + 1)
            except Exception:  # each kind of compression has its own errors
                yield Upload(parts, modified, problem="it is damaged or encrypted in its zip")
                continue
            if inner[-1].lower().endswith(".zip") and depth < _DEEPEST and len(content) <= _LARGEST:
                yield from _archive(io.BytesIO(content), Upload(parts, modified), depth + 1)
            else:
                yield _upload(parts, modified, content)


def _member_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return tuple(part for part in name.replace("\\", "/").split("/") if part)
