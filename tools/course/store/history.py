"""The course's one record of marks and decisions. Lines are only ever added."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.course import CourseError
from tools.course.store import dates

Key = tuple[str, str, str]

# What an event can be about. Course folders store these words.
COUNTS = "notebook"  # the version that counts
RUN = "checks"  # what they gave it
MARK = "mark for "  # and the part's name
OWNER = "owner of "  # and a file's or an account's code
WORKSHEET = "worksheet"  # which of Moodle's is an assignment's; with an account, its row
BY_HAND = "points, marked by hand"
DEADLINE, EXTENSION, SENT = "deadline", "extension", "time sent"
TEAM, ADJUSTMENT, EXCUSED, FEEDBACK = "teams", "adjustment", "excused", "feedback"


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
        subject, shown = ", ".join(filter(None, self.key)), self.value
        if self.what == RUN:
            parts = self.value["parts"].items()
            shown = {name: part["points"] for name, part in parts if not part["is_written"]}
        value = "withdrawn" if shown is None else json.dumps(shown, ensure_ascii=False)
        reason = f"  ({self.reason})" if self.reason else ""
        return f"{self.number:>4}  {dates.show(self.time)}  {subject}: {value}{reason}"


class History:
    """A line counts once it is whole. A part of one, left by a kill or a full disk, is dropped."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: list[Event] = []
        self._by_key: dict[Key, list[Event]] = defaultdict(list)
        self._stamp: object = None

    def refresh(self) -> None:
        """Read the file again if another command has changed it."""
        if not self.path.exists():
            raise CourseError(f"{self.path} holds the marks, and is missing. Restore it.")
        if (stamp := self._current_stamp()) == self._stamp:
            return
        self.events, self._by_key, self._stamp = [], defaultdict(list), None
        lines = self.path.read_bytes().splitlines(keepends=True)
        self._length, self._is_ended = 0, True
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    self._remember(Event(**json.loads(line)))
            except (ValueError, TypeError):
                if not line.endswith(b"\n"):
                    break
                raise CourseError(
                    f"{self.path} is damaged at line {number}. Mend that line, or restore the file."
                ) from None
            self._length, self._is_ended = self._length + len(line), line.endswith(b"\n")
        self._stamp = stamp

    def of(self, assignment: str, student: str, what: str) -> list[Event]:
        return self._by_key.get((assignment, student, what), [])

    def get(self, assignment: str, student: str, what: str) -> Any:
        events = self.of(assignment, student, what)
        return events[-1].value if events else None

    def items_by_hand(self) -> dict[str, float]:
        """Return the maxima of the items that have no notebook, such as the capstone."""
        latest = {key[0]: self.get(*key) for key in self._by_key if key[2] == BY_HAND}
        return {name: out_of for name, out_of in latest.items() if out_of}

    def set(self, assignment: str, student: str, what: str, value: Any, reason: str = "") -> None:
        self.set_all({(assignment, student, what): value}, reason)

    def set_all(self, values: Mapping[Key, Any], reason: str = "") -> None:
        """Record the values that are new. They are on the disk when this returns."""
        changes = [(key, value) for key, value in values.items() if value != self.get(*key)]
        if not changes:
            return
        first = self.events[-1].number + 1 if self.events else 1
        events = [
            Event(number, dates.now(), *key, value, reason)
            for number, (key, value) in enumerate(changes, start=first)
        ]
        lines = "".join(json.dumps(vars(event)) + "\n" for event in events)
        self._append((lines if self._is_ended else f"\n{lines}").encode())
        for event in events:
            self._remember(event)

    def before(self, number: int) -> tuple[Key, Any]:
        """Return what an event changed, and the value that it replaced."""
        if not (found := [event for event in self.events if event.number == number]):
            raise CourseError(f"There is no change {number}. `history` lists them.")
        *earlier, latest = self.of(*found[0].key)
        if latest is not found[0]:
            raise CourseError(f"That has been changed again since, by\n{latest}")
        return latest.key, earlier[-1].value if earlier else None

    def _append(self, lines: bytes) -> None:
        os.truncate(self.path, self._length)
        try:
            with self.path.open("ab") as stream:
                stream.write(lines)
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            os.truncate(self.path, self._length)
            raise CourseError(f"{self.path} cannot be written: {error.strerror}.") from None
        self._length, self._is_ended = self._length + len(lines), True
        self._stamp = self._current_stamp()

    def _current_stamp(self) -> object:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _remember(self, event: Event) -> None:
        self.events.append(event)
        self._by_key[event.key].append(event)
