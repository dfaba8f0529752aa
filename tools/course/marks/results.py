"""Add up each student's marks, and export them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

from tools.course import CourseError
from tools.course.intake import arrivals, records, repair
from tools.course.intake.arrivals import Arrival
from tools.course.marks import lateness, parts
from tools.course.marks.given import Marks
from tools.course.people import names, roster
from tools.course.store import tables
from tools.course.store.folder import Course
from tools.course.store.history import History

TEAM, ADJUSTMENT = "teams", "adjustment"
ABSENT, _MARKED = "no submission", "marked"
_FIELDS = ["automatic", "written", "late penalty", "adjustment", "total", "out of"]
_FIELDS += ["status", "notes"]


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
    """`author` sent the work: the student, or a partner. `waits` says why no total is final."""

    author: str
    status: str
    scores: Scores = field(default_factory=lambda: Scores({}, {}, {}))
    notes: list[str] = field(default_factory=list)
    waits: list[str] = field(default_factory=list)
    late_share: float = 0
    adjustment: float | None = None
    needs_review: bool = False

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
    def total(self) -> float | None:
        """None until it is final, so that it cannot pass for a low mark."""
        if self.waits or not self.has_a_page:
            return None
        return round(max(0.0, self.earned - self.penalty + (self.adjustment or 0)), 6)


def scores(course: Course, assignment: str, student: str) -> Scores:
    return _scores(Marks(course, assignment), student)


def work_out(given: Marks) -> dict[str, Result]:
    """Return a result for every student of the course."""
    course, assignment, history = given.course, given.assignment, given.history
    called, people = parts.everyone(course, history), roster.load(course)
    sent = defaultdict(list)
    for arrival in arrivals.load(course, assignment):
        sent[arrival.owner(history)].append(arrival)
    known = {s: record for s, record in records.load(course, assignment).items() if sent[s]}
    own = {student: _own_result(given, student, known.get(student), sent) for student in called}
    teams, found = history.get(assignment, "", TEAM) or [], {}
    for student in called:
        team = [s for team in teams if student in team for s in team if s in called] or [student]
        with_work = [
            s for s in team if (s in known and known[s].current) or own[s].status == _MARKED
        ]
        with_work.sort(key=lambda s: repair.UNTOUCHED in own[s].notes)
        result = own[author := (with_work or [student])[0]]
        notes, waits = list(result.notes), list(result.waits)
        if partners := [called[partner] for partner in team if partner != student]:
            notes.append(f"with {' and '.join(partners)}")
        if len(with_work) > 1:
            notes.append(f"the work of {called[author]} counts")
        time, counted = lateness.time_sent(history, people, assignment, author, sent[author])
        if not time and counted and lateness.has_a_later_upload(people, sent[author]):
            waits.append("Moodle has a later upload: `grade` it, or date this one with `sent`")
        if own[author].status == _MARKED:  # such work may be dated through any partner
            time = max(lateness.time_sent(history, people, assignment, s, [])[0] for s in team)
        late = lateness.assess(history, assignment, team, time, counted)
        (waits if late.share is None else notes).extend(filter(None, [late.note]))
        adjustment = history.get(assignment, student, ADJUSTMENT) or {}
        if (points := adjustment.get("points")) is not None:
            notes.append(f"adjusted by {points:+g}: {adjustment['reason']}")
        found[student] = replace(
            result, notes=notes, waits=waits, late_share=late.share or 0, adjustment=points
        )
    return found


def _scores(given: Marks, student: str) -> Scores:
    found = Scores({}, {}, {})
    for name, part in given.parts.get(student, {}).items():
        found.out_of[name] = part.out_of
        (found.written if part.is_written else found.checks)[name] = given.points(student, name)
    return found


def _own_result(
    given: Marks, student: str, record: records.Record | None, sent: dict[str, list[Arrival]]
) -> Result:
    found = _scores(given, student)
    waits = [f"to mark: {', '.join(sorted(found.unmarked))}"] if found.unmarked else []
    if record is None:
        by_hand = "not marked" if waits else _MARKED
        return Result(student, by_hand if found.out_of else ABSENT, found, waits=waits)
    needs_review = any(given.is_outdated(student, part) for part in found.out_of)
    notes = record.notes + ["resubmitted since it was marked"] * needs_review
    if (count := len({a.version for a in sent[student] if not a.problem})) > 1:
        notes.append(f"of {count} notebooks, {record.file.rpartition('/')[2]} counts")
    if record.current and not record.is_graded_by(given.course.checks_digest(given.assignment)):
        waits.append("run `grade` again")
    return Result(student, record.status, found, notes, waits, needs_review=needs_review)


def write(course: Course, everything: dict[str, dict[str, Result]], output: Path | None) -> Path:
    """Write a row for each student, and a group of columns for each assignment."""
    path = (output or course.root / "grades.csv").resolve()
    if path.is_relative_to(course.root / "marks") or path.suffix.lower() != ".csv":
        raise CourseError("The output must be a .csv file, outside the course's marks folder.")
    called, people = parts.everyone(course, History(course)), roster.load(course).people
    columns = ["student", "name", *["ids"] * bool(people)]
    rows: dict[str, dict[str, object]] = {}
    for student, name in called.items():
        ids = " ".join(people[student].ids) if student in people else "not on the roster"
        rows[student] = {"student": student, "name": name, "ids": ids}
    for assignment, results in everything.items():
        unused = {"late penalty", "adjustment"}
        for student, result in results.items():
            unused -= (fields := _fields(result)).keys()
            rows[student] |= {f"{assignment} {name}": value for name, value in fields.items()}
        columns += [f"{assignment} {name}" for name in _FIELDS if name not in unused]
    tables.write_table(path, columns, rows.values())
    return path


def doubts_about_names(course: Course) -> list[str]:
    """Name the rows that may be one student's, where no roster says that they are two."""
    called, people = parts.everyone(course, History(course)), roster.load(course).people
    spelt = {student: names.spellings(name) for student, name in called.items()}
    doubts = [
        f"{first} and {second} have two rows. If they are one student, `settle {second} {first}`."
        for first, second in combinations(sorted(called, key=lambda s: s not in people), 2)
        if second not in people and spelt[first] & spelt[second]
    ]
    return doubts + [f"{s} is not on the roster." for s in called if people and s not in people]


def _fields(result: Result) -> dict[str, object]:
    fields: dict[str, object] = {"status": result.status}
    if result.scores.out_of:
        fields["out of"] = result.out_of
        for name, part in (("automatic", result.scores.checks), ("written", result.scores.written)):
            if name == "automatic" or None not in part.values():
                fields[name] = float(sum(points or 0 for points in part.values()))
    if result.late_share:
        fields["late penalty"] = result.penalty
    if result.adjustment is not None:
        fields["adjustment"] = float(result.adjustment)
    if result.total is not None:
        fields["total"] = result.total
    return fields | {"notes": "; ".join(result.notes + result.waits)}
