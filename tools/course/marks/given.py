"""One assignment's marks, as the history holds them."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from tools.course import CourseError
from tools.course.intake import records
from tools.course.marks import parts
from tools.course.store.folder import Course
from tools.course.store.history import COUNTS, MARK, Event

Key = tuple[str, str]  # a student and a part


@dataclass(frozen=True)
class Mark:
    """`version` is that of the work which the marker saw."""

    points: float | None = None
    comment: str = ""
    version: str = ""

    @property
    def said(self) -> tuple[float | None, str]:
        return self.points, self.comment

    @property
    def typed(self) -> str:
        return "" if self.points is None else f"{self.points:g}"

    def __str__(self) -> str:
        points = self.typed or "no mark"
        return f"{points} ({self.comment[:40]!r})" if self.comment else points


class Marks:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment, self.history = course, assignment, course.history
        self.records = records.load(course, assignment)
        if out_of := self.history.items_by_hand().get(assignment):
            self.parts = {s: {parts.WHOLE: parts.Part(out_of, None, True)} for s in self.called}
        else:
            self.parts = {s: own for s, record in self.records.items() if (own := parts.of(record))}

    @cached_property
    def called(self) -> dict[str, str]:
        return parts.everyone(self.course)

    @property
    def revision(self) -> int:
        """The number of the last change to any of this assignment's marks."""
        own = (e for e in reversed(self.history.events) if e.assignment == self.assignment)
        return next((event.number for event in own if event.what.startswith(MARK)), 0)

    def notebook(self, student: str) -> list[dict[str, Any]]:
        if student not in self.records or student not in self.parts:
            return []
        return parts.notebook(self.course, self.assignment, student, self.records[student])

    def changes(self, student: str, part: str) -> list[Event]:
        return self.history.of(self.assignment, student, MARK + part)

    def get(self, student: str, part: str) -> Mark:
        return Mark(**self.history.get(self.assignment, student, MARK + part) or {})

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
            raise CourseError(f"{text.strip()!r} is not a number from 0 to {out_of:g}.")
        return points

    def give(self, given: dict[Key, Mark], reason: str) -> None:
        values = {
            (self.assignment, student, MARK + part): asdict(m) if m.said != Mark().said else None
            for (student, part), m in given.items()
        }
        self.history.set_all(values, reason)

    def follow_notebooks(self) -> None:
        """Move a mark with its notebook, once that has been graded as its new owner's."""
        owned = {(s, a.version) for s, record in self.records.items() for a in record.files}
        events = (e for e in self.history.events if e.assignment == self.assignment)
        counted = {(e.student, e.value) for e in events if e.what == COUNTS and e.value}
        withdrawn, moved = {}, {}
        for former, notebook in sorted(counted - owned):
            for student in (s for s in self.parts if self.records[s].current == notebook):
                for name, part in self.parts[student].items():
                    mark = self.get(former, name)
                    if mark.version == part.version != self.get(student, name).version:
                        withdrawn[former, name], moved[student, name] = Mark(), mark
        rest = {key: mark for key, mark in withdrawn.items() if key not in moved}
        self.give(moved | rest, "it follows the notebook")


def tidy_comment(text: str) -> str:
    """Browsers and spreadsheets change line ends, which must not pass for a new comment."""
    return "\n".join(text.strip().splitlines())
