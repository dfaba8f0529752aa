"""Work out how late a piece of work was. A file's own date is never taken as evidence."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from tools.course.intake.arrivals import Arrival
from tools.course.intake.records import COUNTS
from tools.course.people.roster import Roster
from tools.course.store.history import History

DEADLINE, EXTENSION, SENT = "deadline", "extension", "time sent"


@dataclass(frozen=True)
class Lateness:
    """`share` is the part of the maximum that is lost, and None while that cannot be known."""

    share: float | None = 0
    note: str = ""


def time_sent(
    history: History, roster: Roster, assignment: str, student: str, own: list[Arrival]
) -> tuple[str, Arrival | None]:
    """Return when the notebook that counts was sent, if known, and its first arrival."""
    version = history.get(assignment, student, COUNTS)
    copies = [a for a in own if a.version == version and not a.problem]
    first = copies[0] if copies else None
    if (stated := history.get(assignment, student, SENT)) and stated["notebook"] == version:
        return stated["time"], first
    for arrival in copies:
        if arrival.claim.sent:
            return arrival.claim.sent, first
    if not first or not (sent := _last_upload(roster, own)):
        return "", first
    # The worksheet dates one upload. It is this one if it falls between the collections.
    notebooks = [arrival for arrival in own if not arrival.problem]
    latest = max(notebooks, key=lambda arrival: (arrival.received, arrival.rank()))
    previous = max((a.received for a in notebooks if a.received < first.received), default="")
    is_this_one = latest.version == version and previous < sent <= (first.received or sent)
    return sent if is_this_one else "", first


def has_a_later_upload(roster: Roster, own: list[Arrival]) -> bool:
    return "" < max((arrival.received for arrival in own), default="") < _last_upload(roster, own)


def _last_upload(roster: Roster, own: list[Arrival]) -> str:
    return max((roster.sent.get(arrival.claim.key, "") for arrival in own), default="")


def assess(
    history: History, assignment: str, team: list[str], sent: str, arrival: Arrival | None
) -> Lateness:
    """A team has the latest of its members' deadlines."""
    flagged = arrival.claim.late if arrival else None
    if not (rule := history.get(assignment, "", DEADLINE)):
        return Lateness(0, "the platform calls it late" if flagged else "")
    extensions = [history.get(assignment, student, EXTENSION) for student in team]
    due = max(filter(None, [rule["due"], *extensions]))
    if not sent:
        if arrival is None or flagged is False or "" < arrival.received <= due:
            return Lateness()
        if not rule["percent a day"]:
            return Lateness(0, "the platform calls it late" if flagged else "")
        return Lateness(None, "when was it sent?")
    days = math.ceil((datetime.fromisoformat(sent) - datetime.fromisoformat(due)) / timedelta(1))
    if days <= 0:
        return Lateness()
    share = min(1, days * rule["percent a day"] / 100)
    return Lateness(share, f"{days} day{'s' * (days > 1)} late")
