"""Add up each student's marks."""

from dataclasses import dataclass, field, replace

from tools.course.intake.records import UNTOUCHED
from tools.course.marks.given import Marks
from tools.course.marks.lateness import Calendar
from tools.course.store.history import ADJUSTMENT, EXCUSED, TEAM

ABSENT, _MARKED = "no submission", "marked"


@dataclass(frozen=True)
class Scores:
    """Points by part. A part that awaits a person has None."""

    checks: dict[str, float | None]
    written: dict[str, float | None]
    out_of: dict[str, float]

    @property
    def unmarked(self) -> list[str]:
        return [part for part, points in (self.checks | self.written).items() if points is None]


@dataclass(frozen=True)
class Result:
    """`author` sent the work: the student, or a partner. `waits` says why no total is final.

    The student sees the `notes`, and not the `remarks`.
    """

    author: str
    status: str
    scores: Scores = field(default_factory=lambda: Scores({}, {}, {}))
    notes: list[str] = field(default_factory=list)
    waits: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    late_share: float = 0
    adjustment: float | None = None

    @property
    def out_of(self) -> float:
        return float(sum(self.scores.out_of.values()))

    @property
    def earned(self) -> float:
        return float(sum(p or 0 for p in (self.scores.checks | self.scores.written).values()))

    @property
    def penalty(self) -> float:
        return min(self.earned, self.late_share * self.out_of)

    @property
    def has_a_page(self) -> bool:
        return bool(self.scores.out_of) or self.adjustment is not None

    @property
    def is_excused(self) -> bool:
        return self.status == EXCUSED

    @property
    def total(self) -> float | None:
        """None until it is final, so that it cannot pass for a low mark."""
        if self.waits or self.is_excused or not self.has_a_page:
            return None
        return round(max(0.0, self.earned - self.penalty + (self.adjustment or 0)), 6)


def work_out(given: Marks) -> dict[str, Result]:
    """Return a result for every student of the course."""
    assignment, history, called = given.assignment, given.history, given.called
    release, calendar = given.course.checks_digest(assignment), Calendar(given)
    own = {student: own_result(given, student, release) for student in called}
    sent_work = {student for student, record in given.records.items() if record.current}
    teams, found = history.get(assignment, "", TEAM) or [], {}
    for student in called:
        team = [s for team in teams if student in team for s in team if s in called] or [student]
        with_work = [s for s in team if s in sent_work or own[s].status == _MARKED]
        with_work.sort(key=lambda s: UNTOUCHED in own[s].notes)
        result = own[author := (with_work or [student])[0]]
        notes, waits = list(result.notes), list(result.waits)
        if partners := [called[partner] for partner in team if partner != student]:
            notes.append(f"with {' and '.join(partners)}")
        if len(with_work) > 1:
            notes.append(f"the work of {called[author]} counts")
        late = calendar.assess(author, team)
        (waits if late.share is None else notes).extend(filter(None, [late.note]))
        adjustment = history.get(assignment, student, ADJUSTMENT) or {}
        if (points := adjustment.get("points")) is not None:
            notes.append(f"adjusted by {points:+g}: {adjustment['reason']}")
        result = replace(
            result, notes=notes, waits=waits, late_share=late.share or 0, adjustment=points
        )
        if history.get(assignment, student, EXCUSED):
            result = replace(result, status=EXCUSED, waits=[])
        found[student] = result
    return found


def own_result(given: Marks, student: str, release: str) -> Result:
    """Add up a student's own work, apart from any partner, penalty or adjustment."""
    found = Scores({}, {}, {})
    for name, part in given.parts.get(student, {}).items():
        found.out_of[name] = part.out_of
        (found.written if part.is_written else found.checks)[name] = given.points(student, name)
    waits = [f"to mark: {', '.join(sorted(found.unmarked))}"] if found.unmarked else []
    if not (record := given.records.get(student)):
        by_hand = "not marked" if waits else _MARKED
        return Result(student, by_hand if found.out_of else ABSENT, found, waits=waits)
    if outdated := [part for part in found.out_of if given.is_outdated(student, part)]:
        waits.append(f"resubmitted since it was marked: {', '.join(outdated)}")
    if record.current and not record.is_graded_by(release):
        waits.append("run `grade` again")
    count, remarks = len({a.version for a in record.files if not a.problem}), []
    if count > 1 and record.counted:
        remarks.append(f"of {count} notebooks, {record.current} counts ({record.counted.path})")
    return Result(student, record.status, found, record.notes, waits, remarks)
