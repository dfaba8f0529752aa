"""Every file that has ever been sent for an assignment, kept as it came."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from tools.course import CourseError
from tools.course.intake import claims, records
from tools.course.intake.claims import Claim
from tools.course.store import tables
from tools.course.store.folder import Course
from tools.course.store.history import History

NOBODY = "-"


@dataclass
class Arrival:
    """`matched` is the student found for it, if any. `filed` is whose work it was last among."""

    path: str
    version: str
    kept: str
    claim: Claim
    problem: str = ""
    is_blank: bool = False
    modified: float = 0
    received: str = ""
    matched: str = ""
    filed: str = ""

    @property
    def code(self) -> str:
        """Name what the lecturer settles: a platform's account, or else this one file."""
        return code_of(self.claim.key or f"{self.path} {self.version}")

    def owner(self, history: History) -> str:
        return str(history.get("", "", f"owner of {self.code}") or self.matched)

    def rank(self) -> tuple[object, ...]:
        """Order the files that one student sent together: the last is graded."""
        copies = [int(n) for n in re.findall(r"\((\d{1,3})\)", self.path)]
        return not self.is_blank, self.claim.order, copies, self.modified, self.path


def code_of(text: str) -> str:
    return f"c{records.digest(text.encode())[:7]}"


def load(course: Course, assignment: str) -> list[Arrival]:
    if not (path := _index(course, assignment)).exists():
        return _from_records(course, assignment)
    try:
        return [
            Arrival(**fields | {"claim": Claim(**fields["claim"])})
            for fields in tables.read_json(path)["files"]
        ]
    except (KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged: {error}.") from None


def save(course: Course, assignment: str, arrivals: list[Arrival]) -> None:
    tables.write_json(_index(course, assignment), {"files": list(map(asdict, arrivals))})


def _index(course: Course, assignment: str) -> Path:
    return course.root / "received" / assignment / "files.json"


def _from_records(course: Course, assignment: str) -> list[Arrival]:
    """A folder without an index knows the path of each student's current notebook, and no more."""
    found = []
    for student, record in records.load(course, assignment).items():
        parts = tuple(record.file.split("/"))
        claim = claims.read({parts: ""}, assignment)[parts]
        for version in record.versions:
            kept = records.kept(course, assignment, student, version).relative_to(course.root)
            path = record.file if version == record.current else ""
            own = claim if path and claim.platform else Claim(record.name)
            found.append(Arrival(path, version, kept.as_posix(), own, matched=student))
            found[-1].filed = student
        if not record.versions:
            problem = "; ".join(record.notes)
            found.append(Arrival("", student, "", Claim(record.name), problem, matched=student))
    return found
