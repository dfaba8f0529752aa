"""Read the files that students sent, out of folders and zips. Nothing is unpacked to disk."""

import contextlib
import io
import os
import re
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tools import clutter
from tools.course import CourseError

Parts = tuple[str, ...]

_LARGEST = 100 * 2**20
_DEEPEST = 3
# A class's download is large because it holds much. A bomb is small, and swells.
_SWELLING, _ALWAYS_UNPACKED = 20, 64 * 2**20
_MOST_MEMBERS, _MOST_EXTRAS = 50_000, 2000
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile cannot stop the others half-way
_ENVIRONMENTS = {"venv", "site-packages", "node_modules"}
_ENVIRONMENT = "it is a folder of installed packages, and was not read"
_WANTED = re.compile(r"(?i)\.ipynb|\.zip$|submission_metadata\.yml$")
_OUR_READ_ME = re.compile(rb"Open [\w-]+\.ipynb in JupyterLab.{,400}file alone\.\s*", re.DOTALL)


@dataclass(frozen=True)
class Upload:
    """One file. `parts` is its path, through any zips. If it is no notebook, it has a `problem`.

    `is_opened` marks a zip that has given some of its files. It may be a whole class's.
    """

    parts: Parts
    modified: float
    content: bytes = b""
    problem: str = ""
    is_opened: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@dataclass
class _Allowance:
    """What one zip may still unpack, together with the zips inside it."""

    size: int
    members: int = _MOST_MEMBERS


def read(paths: list[Path]) -> Iterator[Upload]:
    """Give one file at a time, so that a class never has to fit in memory."""
    if missing := [path for path in paths if not path.exists()]:
        raise CourseError(f"{missing[0].resolve()} does not exist.")
    for path in paths:
        found = _folder(path, ()) if path.is_dir() else _file(path, (path.name,))
        yield from (upload for upload in found if not _is_from_the_release(upload))


def _is_from_the_release(upload: Upload) -> bool:
    is_wheel = re.fullmatch(r"bnn_lite-.*\.whl", upload.parts[-1])
    return bool(is_wheel or _OUR_READ_ME.fullmatch(upload.content))


def _folder(folder: Path, above: Parts) -> Iterator[Upload]:
    for path in clutter.find(folder, "*"):
        parts, modified = (*above, path.name), path.lstat().st_mtime
        if path.is_symlink():  # unpacked from a student's archive, it could point at the solutions
            yield Upload(parts, modified, problem="it is a link, and not a file")
        elif path.is_dir() and (path.name in _ENVIRONMENTS or (path / "pyvenv.cfg").exists()):
            yield Upload(parts, modified, problem=_ENVIRONMENT)
        elif path.is_dir():
            yield from _folder(path, parts)
        elif path.is_file():
            yield from _file(path, parts)


def _file(file: Path, parts: Parts) -> Iterator[Upload]:
    status = file.stat()
    try:
        with file.open("rb") as stream:
            if file.suffix.lower() == ".zip":
                allowance = _Allowance(_ALWAYS_UNPACKED + _SWELLING * status.st_size)
                yield from _archive(stream, Upload(parts, status.st_mtime), allowance, 1)
            elif status.st_size > _LARGEST:
                yield _too_large(parts, status.st_mtime)
            else:
                yield _upload(parts, status.st_mtime, stream.read())
    except OSError as error:
        yield Upload(parts, status.st_mtime, problem=f"it cannot be read ({error.strerror})")


def _too_large(parts: Parts, modified: float) -> Upload:
    return Upload(parts, modified, problem=f"it is larger than {_LARGEST >> 20} MB")


def _upload(parts: Parts, modified: float, content: bytes) -> Upload:
    if ".ipynb" in parts[-1].lower() or (content[:1] == b"{" and b'"nbformat"' in content):
        return Upload(parts, modified, content)
    return Upload(parts, modified, content, "it is not a notebook or a zip")


def _archive(file: BinaryIO, outer: Upload, allowance: _Allowance, depth: int) -> Iterator[Upload]:
    """A zip that is not unpacked in full is itself kept, with the reason."""
    chosen: list[tuple[zipfile.ZipInfo, Parts]] = []
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        problems = ["the zip is damaged"]
    else:
        chosen, problems = _choose(archive.infolist(), allowance)
        for member, inner in chosen:
            parts, modified = (*outer.parts, *inner), outer.modified
            if member.file_size > _LARGEST:
                yield _too_large(parts, modified)
                continue
            try:
                modified = time.mktime((*member.date_time, 0, 0, -1))
                with archive.open(member) as stream:
                    content = stream.read(member.file_size)
            except Exception:  # each kind of damage has its own error
                problems.append(f"{'/'.join(inner)} is damaged or encrypted in it")
                yield Upload(parts, modified, problem="it is damaged or encrypted in its zip")
                continue
            if inner[-1].lower().endswith(".zip") and depth < _DEEPEST:
                own = _Allowance(min(allowance.size, _ALWAYS_UNPACKED + _SWELLING * len(content)))
                own.members, before = allowance.members, own.size
                yield from _archive(io.BytesIO(content), Upload(parts, modified), own, depth + 1)
                allowance.size, allowance.members = allowance.size - before + own.size, own.members
            else:
                yield _upload(parts, modified, content)
    if problems:
        is_small = file.seek(0, os.SEEK_END) <= _LARGEST
        file.seek(0)
        whole = file.read() if is_small else b""
        yield Upload(outer.parts, outer.modified, whole, "; ".join(problems[:3]), bool(chosen))


def _choose(
    members: Iterable[zipfile.ZipInfo], allowance: _Allowance
) -> tuple[list[tuple[zipfile.ZipInfo, Parts]], list[str]]:
    """Decide from the index what to unpack. Notebooks come first, and small before large."""
    named = [(member, _member_parts(member)) for member in members if not member.is_dir()]
    named = [(member, parts) for member, parts in named if parts and not clutter.is_clutter(parts)]
    if not named:
        return [], ["the zip holds no notebook"]
    if len(named) > allowance.members:
        return [], [f"the zip holds more than {_MOST_MEMBERS:,} files"]
    problems = []
    own = [(member, parts) for member, parts in named if not _ENVIRONMENTS & set(parts[:-1])]
    if len(own) < len(named):
        problems.append("the zip's folder of installed packages was not unpacked")
    wanted = [(member, parts) for member, parts in own if _WANTED.search(parts[-1])]
    if len(own) - len(wanted) > _MOST_EXTRAS:
        problems.append(f"the zip holds over {_MOST_EXTRAS:,} other files, which were not unpacked")
        own = wanted
    chosen = []
    for member, parts in sorted(own, key=lambda m: (not _WANTED.search(m[1][-1]), m[0].file_size)):
        size = member.file_size if member.file_size <= _LARGEST else 0
        if member.compress_type not in _BOUNDED:
            problems.append(f"{'/'.join(parts)} is compressed in an unusual way")
        elif size > allowance.size:
            problems.append(f"{'/'.join(parts)} would swell the zip beyond its limit")
        else:
            allowance.size, allowance.members = allowance.size - size, allowance.members - 1
            chosen.append((member, parts))
    return sorted(chosen, key=lambda pair: pair[0].header_offset), problems


def _member_parts(member: zipfile.ZipInfo) -> Parts:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return tuple(part for part in name.replace("\\", "/").split("/") if part)
