"""The course's diary of marks and decisions. Lines are only ever added, so any can be undone."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from tools.course import CourseError
from tools.course.store import dates
from tools.course.store.folder import Course

Key = tuple[str, str, str]


@dataclass(frozen=True)
class Event:
    """From now on, this student's `what` in this assignment is `value`. None withdraws it."""

    number: int
    time: str
    assignment: str
    student: str
    what: str
    value: Any
    reason: str

    @property
    def key(self) -> Key:
        return self.assignment, self.student, self.what

    def __str__(self) -> str:
        subject = ", ".join(filter(None, self.key))
        value = "withdrawn" if self.value is None else json.dumps(self.value, ensure_ascii=False)
        reason = f"  ({self.reason})" if self.reason else ""
        return f"{self.number:>4}  {dates.show(self.time)}  {subject}: {value}{reason}"


class History:
    def __init__(self, course: Course) -> None:
        self._path = course.root / "history.jsonl"
        self.events: list[Event] = []
        self._by_key: dict[Key, list[Event]] = defaultdict(list)
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        for number, line in enumerate(lines, start=1):
            try:
                self._remember(Event(**json.loads(line)))
            except (ValueError, TypeError):
                raise CourseError(f"{self._path} is damaged at line {number}.") from None

    def of(self, assignment: str, student: str, what: str) -> list[Event]:
        return self._by_key.get((assignment, student, what), [])

    def get(self, assignment: str, student: str, what: str) -> Any:
        events = self.of(assignment, student, what)
        return events[-1].value if events else None

    def set(self, assignment: str, student: str, what: str, value: Any, reason: str = "") -> None:
        if value == self.get(assignment, student, what):
            return
        event = Event(len(self.events) + 1, dates.now(), assignment, student, what, value, reason)
        with self._path.open("ab") as stream:
            stream.write(json.dumps(asdict(event)).encode() + b"\n")
        self._remember(event)

    def before(self, number: int) -> tuple[Key, Any]:
        """Return what an event changed, and the value that it replaced."""
        if not 1 <= number <= len(self.events):
            raise CourseError(f"There is no change {number}. `history` lists them.")
        event = self.events[number - 1]
        *earlier, latest = self.of(*event.key)
        if latest is not event:
            raise CourseError(f"That has been changed again since, by\n{latest}")
        return event.key, earlier[-1].value if earlier else None

    def _remember(self, event: Event) -> None:
        self.events.append(event)
        self._by_key[event.key].append(event)
