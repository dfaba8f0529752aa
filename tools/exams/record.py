"""Remember which examination a folder holds, so that its scheme is never lost to another's."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from tools import ROOT, clutter
from tools.course.store import tables
from tools.exams import ExamError
from tools.exams.questions import Question

_FILE = "exam.json"


@dataclass(frozen=True)
class Record:
    """`numbers` is a digest, which shows whether the bank still draws what it drew."""

    title: str
    seed: str
    questions: list[str]
    numbers: str
    students: str


def digest(questions: list[Question], seed: str) -> str:
    given = [question.version(seed).given for question in questions]
    return hashlib.sha256(json.dumps(given, default=list).encode()).hexdigest()[:12]


def load(folder: Path) -> Record | None:
    """Return None for a folder that may take a new examination."""
    if folder.is_relative_to(ROOT) and not folder.is_relative_to(ROOT / "work"):
        raise ExamError("An exam is secret, so keep it out of the repository. Try ../my-exam.")
    if not (path := folder / _FILE).exists():
        if folder.is_file() or clutter.find(folder, "*"):
            raise ExamError(f"{folder} holds other files. Choose a new or empty folder.")
        return None
    try:
        return Record(**tables.read_json(path))
    except TypeError:
        raise ExamError(f"{path} is damaged, or is not an exam's record.") from None


def save(folder: Path, record: Record) -> None:
    tables.write_json(folder / _FILE, asdict(record))
