"""Every file that has ever been sent for an assignment, kept as it came."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from tools.course import CourseError
from tools.course.intake.claims import Claim
from tools.course.store import tables
from tools.course.store.folder import Course
from tools.course.store.history import OWNER, History

NOBODY = "-"


@dataclass
class Arrival:
    """`matched` and `name` are the student found for it. `filed` is whose it last was."""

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
    name: str = ""

    @property
    def code(self) -> str:
        """Name what the lecturer settles: a platform's account, or else this one file."""
        return code_of(self.claim.key or f"{self.path} {self.version}")

    def owner(self, history: History) -> str:
        return str(history.get("", "", OWNER + self.code) or self.matched)

    def rank(self) -> tuple[object, ...]:
        """Order the files that one student sent together: the last is graded."""
        copies = [int(n) for n in re.findall(r"\((\d{1,3})\)", self.path)]
        return not self.is_blank, self.claim.order, copies, self.modified, self.path


@cache
def code_of(text: str) -> str:
    return f"c{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:7]}"


def load(course: Course, assignment: str) -> list[Arrival]:
    if not (path := _index(course, assignment)).exists():
        return []
    try:
        return [
            Arrival(**fields | {"claim": _claim(fields["claim"])})
            for fields in tables.read_json(path)["files"]
        ]
    except (KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged: {error}.") from None


def save(course: Course, assignment: str, arrivals: list[Arrival]) -> None:
    tables.write_json(_index(course, assignment), {"files": [_fields(a) for a in arrivals]})


def _index(course: Course, assignment: str) -> Path:
    return course.root / "received" / assignment / "files.json"


def _claim(fields: dict[str, Any]) -> Claim:
    return replace(Claim(**fields), labels=tuple(fields["labels"]))


def _fields(arrival: Arrival) -> dict[str, object]:
    return vars(arrival) | {"claim": vars(arrival.claim)}


def names(course: Course) -> dict[str, str]:
    """Name everyone who owns a file, as the first that was matched to them did."""
    everything = [arrival for name in course.all_released() for arrival in load(course, name)]
    called, history = {a.matched: a.name for a in reversed(everything) if a.name}, course.history
    owners = {arrival.owner(history) for arrival in everything} - {"", NOBODY}
    return {student: called.get(student, student) for student in owners}
