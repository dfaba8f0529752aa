"""The table of everyone's grades."""

from collections import defaultdict
from itertools import combinations
from pathlib import Path

from tools.course import CourseError
from tools.course.marks import parts
from tools.course.marks.results import Result
from tools.course.people import names, roster
from tools.course.store import tables
from tools.course.store.folder import Course

_FIELDS = ["automatic", "written", "late penalty", "adjustment", "total", "out of"]
_FIELDS += ["status", "notes"]


def require_free(course: Course, path: Path) -> None:
    """Refuse a place where the table would replace anything but an earlier one."""
    if path.suffix.lower() != ".csv":
        raise CourseError("The output must be a .csv file.")
    kept = [course.root / name for name in ("private", "inbox", "received", "marks", "source")]
    if any(map(path.resolve().is_relative_to, [*kept, course.root / "release"])):
        raise CourseError(f"{path.parent} is one of the course's own folders. Choose another.")
    if path.exists() and path.stat().st_size:
        headings = tables.read_grid(path, ["student", "name"]).cells[0]
        if headings[:2] != ["student", "name"] or not headings[-1].endswith(
            ("notes", "name", "ids")
        ):
            raise CourseError(f"{path} exists, and is no table of grades. Choose another name.")


def write(course: Course, everything: dict[str, dict[str, Result]], path: Path) -> None:
    """Write a row for each student, and a group of columns for each assignment."""
    people = roster.load(course).people
    columns = ["student", "name", "ids"] if people else ["student", "name"]
    rows: dict[str, dict[str, object]] = {}
    for student, name in parts.everyone(course).items():
        ids = " ".join(people[student].ids) if student in people else "not on the roster"
        rows[student] = {"student": student, "name": name, "ids": ids}
    for assignment, results in everything.items():
        unused = {"late penalty", "adjustment"}
        for student, result in results.items():
            unused -= (fields := _fields(result)).keys()
            rows[student] |= {f"{assignment} {name}": value for name, value in fields.items()}
        columns += [f"{assignment} {name}" for name in _FIELDS if name not in unused]
    tables.write_table(path, columns, rows.values())


def doubts_about_names(course: Course) -> list[str]:
    """Name the rows that may be one student's, where no roster says that they are two."""
    called, people, spelt = parts.everyone(course), roster.load(course).people, defaultdict(list)
    for student in sorted(called, key=lambda student: student not in people):
        for spelling in names.spellings(called[student]):
            spelt[spelling].append(student)
    pairs = {pair for students in spelt.values() for pair in combinations(students, 2)}
    doubts = [
        f"{first} and {second} have two rows. If they are one student, `settle {second} {first}`."
        for first, second in sorted(pairs)
        if second not in people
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
    return fields | {"notes": "; ".join(result.notes + result.remarks + result.waits)}
