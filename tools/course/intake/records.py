"""Each student's notebook that counts, and what the checks gave it. The history holds both."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from tools.course.assignments import cells
from tools.course.intake import arrivals
from tools.course.intake.arrivals import NOBODY, Arrival
from tools.course.store.folder import Course
from tools.course.store.history import COUNTS, RUN

UNTOUCHED = "no answer cell was changed"


class Status(StrEnum):
    """How grading ended. The history stores the values."""

    NOT_GRADED = "not graded"
    GRADED = "graded"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"


@dataclass(frozen=True)
class Verdict:
    """`points` is None where a person must decide, and `doubt` tells them why."""

    points: float | None = None
    hint: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Scored:
    """One part of a graded notebook. `version` changes when the work does."""

    out_of: float
    is_written: bool
    version: str
    is_missing: bool
    points: float | None
    hint: str
    doubt: str


@dataclass(frozen=True)
class Run:
    """One grading of `notebook` against `release`. `limits` are those that it ran into, if any."""

    notebook: str
    release: str
    status: str
    notes: list[str]
    parts: dict[str, Scored] = field(default_factory=dict)
    has_added_cells: bool = False
    limits: str = ""
    outputs_are_private: bool = False  # the process that printed them had seen the hidden checks


@dataclass(frozen=True)
class Record:
    """`current` is the version that counts, if any does. `run` may be of an earlier one."""

    files: list[Arrival]
    current: str
    run: Run | None

    @property
    def counted(self) -> Arrival | None:
        copies = [a for a in self.files if a.version == self.current and not a.problem]
        return next((a for a in copies if a.path), copies[0] if copies else None)

    @property
    def status(self) -> str:
        return self.run.status if self.run else Status.NOT_GRADED

    @property
    def notes(self) -> list[str]:
        if self.current:
            return self.run.notes if self.run else []
        problems = (f"{a.path}: {a.problem}".removeprefix(": ") for a in self.files if a.problem)
        return list(dict.fromkeys(problems))[:10]

    def is_graded_by(self, release: str) -> bool:
        run = self.run
        return run is not None and (run.notebook, run.release) == (self.current, release)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def load(course: Course, assignment: str) -> dict[str, Record]:
    """Return a record for each student who owns a file."""
    history, owned = course.history, defaultdict(list)
    for arrival in arrivals.load(course, assignment):
        owned[arrival.owner(history)].append(arrival)
    found = {}
    for student in sorted(set(owned) - {"", NOBODY}):
        current = history.get(assignment, student, COUNTS) or ""
        stored = history.get(assignment, student, RUN) if current else None
        found[student] = Record(owned[student], current, _run(stored) if stored else None)
    return found


def save(course: Course, assignment: str, student: str, run: Run) -> None:
    course.history.set(assignment, student, RUN, asdict(run))


def scored(
    notebook: Sequence[cells.Cell], version: str, verdicts: Mapping[str, Verdict]
) -> dict[str, Scored]:
    """List a repaired notebook's parts, in its order."""
    found, has_lost_its_answer = {}, False
    for cell in notebook:
        name, source, out_of = cells.label(cell), cell["source"], cells.points(cell)
        match cells.role(cell):
            case "answer":
                has_lost_its_answer = source == cells.MISSING_CODE
            case "written":
                own, is_blank = f"v{digest(source.encode())}", source == cells.NO_ANSWER
                found[name] = Scored(out_of, True, own, is_blank, **asdict(Verdict()))
            case "check":
                whole, verdict = f"v{digest(version.encode())}", asdict(verdicts[name])
                found[name] = Scored(out_of, False, whole, has_lost_its_answer, **verdict)
    return found


def _run(stored: dict[str, Any]) -> Run:
    parts = {name: Scored(**part) for name, part in stored["parts"].items()}
    return replace(Run(**stored), parts=parts)
