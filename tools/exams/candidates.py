"""Read who sits the examination."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tools.course.people import class_lists, names, roster
from tools.course.store import folder
from tools.exams import ExamError


@dataclass(frozen=True)
class Candidate:
    """`identity` decides the numbers, so it must not depend on the rest of the class."""

    name: str = ""
    identity: str = ""
    file_stem: str = ""


def read(path: Path) -> list[Candidate]:
    if not path.exists():
        raise ExamError(f"There is no class list or course folder at {path}.")
    found = _in_course(path) if path.is_dir() else _in_list(path)
    counts = Counter(c.identity for c in found), Counter(c.file_stem for c in found)
    for candidate in found:
        if counts[0][candidate.identity] > 1 or counts[1][candidate.file_stem] > 1:
            raise ExamError(
                f"{path} lists {candidate.identity} twice. Give each student a different id."
            )
    return sorted(found, key=lambda candidate: candidate.file_stem)


def _in_course(path: Path) -> list[Candidate]:
    people = roster.load(folder.load(path)).people
    if not people:
        raise ExamError(f"{path} has no roster yet. Read one in with `course roster`.")
    return [Candidate(person.name, student, student) for student, person in people.items()]


def _in_list(path: Path) -> list[Candidate]:
    found = []
    for entry in class_lists.read(path).entries:
        number = entry.keys[0].partition(":")[2] if entry.keys else ""
        stem = names.student_id(f"{entry.name} {number}")
        found.append(Candidate(entry.name, number or entry.name, stem))
    return found
