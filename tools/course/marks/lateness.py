"""Work out how late a piece of work was. A file's own date is never taken as evidence."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from tools.course.intake.arrivals import Arrival
from tools.course.marks.given import Marks
from tools.course.people import roster, worksheets
from tools.course.store import dates
from tools.course.store.history import DEADLINE, EXTENSION, SENT, WORKSHEET


@dataclass(frozen=True)
class Lateness:
    """`share` is the part of the maximum that is lost, and None while that cannot be known."""

    share: float | None = 0
    note: str = ""


class Calendar:
    """All that is known of one assignment's times, from the lecturer and from the platform."""

    def __init__(self, given: Marks) -> None:
        self._history, self._assignment = given.history, given.assignment
        self._records, self._people = given.records, roster.load(given.course).people
        self._sheets = {row.sheet for student in self._records for row in self._uploads(student)}
        self._sheets.add(self._history.get(self._assignment, "", WORKSHEET))
        self._sheets -= {"", None}

    def time_sent(self, student: str) -> str:
        """Return when the notebook that counts was sent, if that is known."""
        if (stated := self._stated(student)) or not (copies := self._copies(student)):
            return stated
        if on_a_file := next((a.claim.sent for a in copies if a.claim.sent), ""):
            return on_a_file
        # The worksheet dates one upload. It is this one if it falls between the collections.
        first, sent = copies[0], self._last_upload(student)
        notebooks = [arrival for arrival in self._records[student].files if not arrival.problem]
        latest = max(notebooks, key=lambda arrival: (arrival.received, arrival.rank()))
        previous = max((a.received for a in notebooks if a.received < first.received), default="")
        is_this_one = latest.version == first.version and previous < sent <= (
            first.received or sent
        )
        return sent if is_this_one else ""

    def is_undated(self, student: str) -> bool:
        copies = self._copies(student)
        return bool(copies) and copies[0].claim.late is None and not self.time_sent(student)

    def assess(self, author: str, team: list[str]) -> Lateness:
        """A team has the latest of its members' deadlines."""
        copies, sent = self._copies(author), self.time_sent(author)
        if author not in self._records:  # work that is marked by hand is dated through any partner
            sent = max(map(self._stated, team))
        if copies and not self._stated(author) and (doubt := self._doubt(author, sent)):
            return Lateness(None, doubt)
        flagged = copies[0].claim.late if copies else None
        unknown = Lateness(0, "the platform calls it late" if flagged else "")
        if not (rule := self._history.get(self._assignment, "", DEADLINE)):
            return unknown
        granted = [self._history.get(self._assignment, student, EXTENSION) for student in team]
        rows = [row for student in team for row in self._rows(student)]
        due = max(filter(None, [rule["due"], *granted, *(row.due for row in rows)]))
        if not sent:
            if not copies or flagged is False or "" < copies[0].received <= due:
                return Lateness()
            return (
                Lateness(None, "when was it sent? Say so with `sent`")
                if rule["percent a day"]
                else unknown
            )
        if sent <= due:
            is_extended = sent > rule["due"]
            return Lateness(0, f"the deadline was extended to {dates.show(due)}" * is_extended)
        unread = [row.unread for row in rows if row.unread]
        if unread and rule["percent a day"] and not any(granted):
            return Lateness(None, f"Moodle says {unread[0]!r}: give that date with `extend`")
        days = math.ceil(
            (datetime.fromisoformat(sent) - datetime.fromisoformat(due)) / timedelta(1)
        )
        share = min(1, days * rule["percent a day"] / 100)
        return Lateness(share, f"{days} day{'s' * (days > 1)} late")

    def _doubt(self, student: str, sent: str) -> str:
        if any(row.is_draft for row in self._uploads(student)):
            return "Moodle calls it a draft: accept it by dating it with `sent`"
        collected = max(arrival.received for arrival in self._records[student].files)
        if not sent and "" < collected < self._last_upload(student):
            return "Moodle has a later upload: `grade` it, or date this one with `sent`"
        return ""

    def _stated(self, student: str) -> str:
        stated = self._history.get(self._assignment, student, SENT)
        current = self._records[student].current if student in self._records else None
        return stated["time"] if stated and stated["notebook"] == (current or None) else ""

    def _copies(self, student: str) -> list[Arrival]:
        if not (record := self._records.get(student)):
            return []
        return [a for a in record.files if a.version == record.current and not a.problem]

    def _uploads(self, student: str) -> list[worksheets.Row]:
        files = self._records[student].files if student in self._records else []
        return [worksheets.get(self._history, key) for key in {a.claim.key for a in files}]

    def _last_upload(self, student: str) -> str:
        return max((row.sent for row in self._uploads(student)), default="")

    def _rows(self, student: str) -> list[worksheets.Row]:
        """A partner who sent nothing has a row too, under one of the accounts on the roster."""
        keys = self._people[student].keys if student in self._people else []
        listed = (worksheets.get(self._history, key) for key in keys)
        return self._uploads(student) + [row for row in listed if row.sheet in self._sheets]
