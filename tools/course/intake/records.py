"""What the course has received from each student. No version of a notebook is ever removed."""

import hashlib
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from tools.course.store import tables
from tools.course.store.folder import Course

COUNTS = "notebook"  # in the history, the version that counts


class Status(StrEnum):
    """How grading ended. Course folders store the values."""

    NOT_GRADED = "not graded"
    GRADED = "graded"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"


@dataclass
class Record:
    """`versions` holds digests of the notebooks received. `current` is the one that counts."""

    student: str
    name: str
    account: str = ""
    versions: list[str] = field(default_factory=list)
    current: str = ""
    file: str = ""
    graded: str = ""
    status: Status = Status.NOT_GRADED
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.status = Status(self.status)

    @property
    def has_scores(self) -> bool:
        return self.status is not Status.NOT_GRADED

    def is_graded_by(self, checks: str) -> bool:
        return self.graded.split()[:2] == [self.current, checks]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def kept(course: Course, assignment: str, student: str, version: str) -> Path:
    return course.root / "received" / assignment / student / f"{version}.ipynb"


def load(course: Course, assignment: str) -> dict[str, Record]:
    paths = sorted((course.root / "received" / assignment).glob("*/record.json"))
    return {path.parent.name: read(course, assignment, path.parent.name) for path in paths}


def read(course: Course, assignment: str, student: str) -> Record:
    return Record(
        **tables.read_json(course.root / "received" / assignment / student / "record.json")
    )


def save(course: Course, assignment: str, record: Record) -> None:
    path = course.root / "received" / assignment / record.student / "record.json"
    tables.write_json(path, asdict(record))
