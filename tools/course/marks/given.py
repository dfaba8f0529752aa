"""The marks that people give. The history holds them, and nbgrader's gradebook mirrors them."""

import math
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry

from tools.course import CourseError
from tools.course.grading import engine
from tools.course.marks import parts
from tools.course.store.folder import Course
from tools.course.store.history import Event, History

PREFIX = "mark for "


@dataclass(frozen=True)
class Mark:
    """`version` is that of the work which the marker saw."""

    points: float | None = None
    comment: str = ""
    version: str = ""

    @property
    def said(self) -> tuple[float | None, str]:
        return self.points, self.comment

    def __str__(self) -> str:
        points = "no mark" if self.points is None else f"{self.points:g}"
        return f"{points} ({self.comment[:40]!r})" if self.comment else points


class Marks:
    def __init__(self, course: Course, assignment: str, history: History | None = None) -> None:
        self.course, self.assignment = course, assignment
        self.history = history or History(course)
        self.parts = parts.load(course, assignment, self.history)

    @property
    def revision(self) -> int:
        """The number of the last change to any of this assignment's marks."""
        own = (e for e in reversed(self.history.events) if e.assignment == self.assignment)
        return next((event.number for event in own if event.what.startswith(PREFIX)), 0)

    def changes(self, student: str, part: str) -> list[Event]:
        return self.history.of(self.assignment, student, PREFIX + part)

    def get(self, student: str, part: str) -> Mark:
        return Mark(**self.history.get(self.assignment, student, PREFIX + part) or {})

    def points(self, student: str, part: str) -> float | None:
        given = self.get(student, part).points
        return self.parts[student][part].automatic if given is None else given

    def is_outdated(self, student: str, part: str) -> bool:
        mark = self.get(student, part)
        return mark.points is not None and mark.version != self.parts[student][part].version

    def read_points(self, student: str, part: str, text: str) -> float | None:
        out_of = self.parts[student][part].out_of
        if not text.strip():
            return None
        try:
            points = float(text.replace(",", "."))
        except ValueError:
            points = math.nan
        if not 0 <= points <= out_of:
            raise CourseError(
                f"{student}, part {part}: {text.strip()!r} is not a number from 0 to {out_of:g}."
            )
        return points

    def give(self, given: dict[tuple[str, str], Mark], reason: str) -> None:
        """The gradebook goes first: if we are cut off there, `adopt` completes the change."""
        if not given:
            return
        with engine.gradebook(self.course) as book:
            for (student, part), mark in given.items():
                self._mirror(book, student, part, mark)
            book.db.commit()
        for (student, part), mark in given.items():
            value = None if mark.said == Mark().said else asdict(mark)
            self.history.set(self.assignment, student, PREFIX + part, value, reason)

    def adopt(self, versions: dict[tuple[str, str], str]) -> set[tuple[str, str]]:
        """Record what only the gradebook knows, as in an older course folder. Return its keys."""
        found = {}
        with engine.gradebook(self.course) as book:
            points = engine.column(book, self.assignment, "manual_score")
            comments = engine.column(book, self.assignment, "manual_comment")
        for key in sorted(key for key in points if key[0] in self.parts):
            mark = self.get(*key)
            said = points[key], tidy_comment(comments.get(key, mark.comment) or "")
            if said != mark.said:
                found[key] = Mark(*said, versions.get(key) or self.parts[key[0]][key[1]].version)
        self.give(found, "found in nbgrader's gradebook")
        return set(found)

    def _mirror(self, book: Gradebook, student: str, part: str, mark: Mark) -> None:
        where = part, self.assignment, self.assignment, student
        with suppress(MissingEntry):  # it has no item marked by hand, and no comment on a check
            grade = book.find_grade(*where)
            grade.manual_score = mark.points
            grade.needs_manual_grade = mark.points is None and grade.auto_score is None
            book.find_comment(*where).manual_comment = mark.comment or None


def tidy_comment(text: str) -> str:
    """Browsers and spreadsheets change line ends, which must not pass for a new comment."""
    return "\n".join(text.strip().splitlines())


def sheet(course: Course, assignment: str) -> Path:
    return course.root / "marks" / f"{assignment}.csv"
