"""Read who sits the examination."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product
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
    # Every number, login and address in their row, by which to know them in another list.
    ids: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.name if self.identity == self.name else f"{self.name} ({self.identity})".strip()

    def may_be(self, other: "Candidate") -> bool:
        shares_an_id = {self.identity, *self.ids} & {other.identity, *other.ids}
        return bool(shares_an_id) or names.same(self.name, other.name)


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


def joined(known: list[Candidate], sitting: list[Candidate]) -> list[Candidate]:
    """Add the list to those who have had a paper, unless it would change anyone's numbers."""
    before, now = ({(c.file_stem, c.identity) for c in group} for group in (known, sitting))
    gone = [old for old in known if (old.file_stem, old.identity) not in now]
    come = [new for new in sitting if (new.file_stem, new.identity) not in before]
    for old, new in product(gone, come):
        if old.identity != new.identity and (old.file_stem == new.file_stem or old.may_be(new)):
            raise ExamError(
                f"{old.label} has a paper, and would get other numbers as {new.label}. Give the "
                "list its earlier columns and ids. If they are two people, list both."
            )
    return sorted([*gone, *sitting], key=lambda candidate: candidate.file_stem)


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
        found.append(Candidate(entry.name, number or entry.name, stem, roster.personal(entry.keys)))
    return found
