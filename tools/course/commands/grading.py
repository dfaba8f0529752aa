"""The command `grade`."""

from argparse import Namespace
from collections import Counter
from contextlib import closing

from tools.course import CourseError
from tools.course.assignments import cells, source, versions
from tools.course.commands import opening, update
from tools.course.grading import copying, runs
from tools.course.intake import receiving
from tools.course.intake.records import Record
from tools.course.marks import grades, parts, results
from tools.course.marks.given import Marks
from tools.course.sandbox.limits import Limits
from tools.course.store import tables
from tools.course.store.folder import Course

_MOST_LISTED = 30


@opening.in_a_course
def grade(course: Course, given: Namespace) -> None:
    name, inbox = given.assignment, course.root / "inbox" / given.assignment
    if name in course.history.items_by_hand():
        raise CourseError(f"{name} is marked by hand. Use `mark`, or {course.sheet(name)}.")
    limits = Limits(seconds=given.timeout, memory=given.memory * 2**30)
    update.read_sheets(course)  # a mistake in a sheet should stop us now, not later
    with runs.boxes_for(cells.read(course.master(name)), limits, not given.no_sandbox) as boxes:
        if given.no_sandbox:
            print("There is no sandbox: students' code runs with all your rights.\n")
        else:
            boxes.prove(course.root)
        inbox.mkdir(parents=True, exist_ok=True)
        left = receiving.receive(course, name, given.submissions or [inbox])
        listing = course.root / "marks" / f"{name}-passed-over.csv"
        tables.write_table(listing, ["file", "reason"], [{"file": f, "reason": r} for f, r in left])
        called = parts.everyone(course)
        namesakes = Counter(called.values())
        try:
            with closing(runs.grade(course, name, boxes, given.again)) as graded:
                for student, record in graded:
                    suffix = f" ({student})" if namesakes[called[student]] > 1 else ""
                    print(_summary(called[student] + suffix, record), flush=True)
        finally:  # even after Ctrl-C, no sheet or page may show a mark that has been replaced
            update.export(course)
    for file, reason in left[:_MOST_LISTED]:
        print(f"Passed over {file!r}: {reason}.")
    if left[_MOST_LISTED:]:
        print(f"{listing} has these, and {len(left) - _MOST_LISTED} more.")
    if (marks := Marks(course, name)).records:
        _report(marks)
    elif not left:
        print(f"There is nothing to grade. Put submissions in {inbox}")


def _summary(name: str, record: Record) -> str:
    checks = {name: part for name, part in parts.of(record).items() if not part.is_written}
    earned = sum(part.automatic or 0 for part in checks.values())
    points = f"{earned:g}/{sum(part.out_of for part in checks.values()):g}" if checks else ""
    notes = record.notes + [f"{n} awaits a person" for n, p in checks.items() if p.needs_a_person]
    return f"{name:<28} {points:>7}  {record.status:<10} {'; '.join(notes)}".rstrip()


def _report(given: Marks) -> None:
    course, outcome = given.course, results.work_out(given)
    if absent := [s for s, r in outcome.items() if r.status == results.ABSENT and r.total is None]:
        print(f"Nothing from: {', '.join(absent)}")
    for doubt in grades.doubts_about_names(course):
        print(doubt)
    _list_copies(given, [s for s in given.parts if outcome[s].author == s])
    print(f"\nThe grades so far are in {course.root / 'grades.csv'}")
    if (sheet := course.sheet(given.assignment)).exists():
        print(f"Mark the written answers with `mark`, or in {sheet}")


def _list_copies(given: Marks, authors: list[str]) -> None:
    course, name = given.course, given.assignment
    public = source.public().get(name)
    models = {"the public solution": versions.master(source.read(public)).cells} if public else {}
    models["the model answer"] = cells.read(course.master(name))
    work = {student: _without_outputs(given.notebook(student)) for student in authors}
    found = copying.find(work, cells.read(course.released(name)), models)
    rows = [
        {"part": like.part, "students": " ".join(like.students), "like": like.model or "each other"}
        for like in found
    ]
    listing = course.root / "marks" / f"{name}-alike.csv"
    tables.write_table(listing, ["part", "students", "like"], rows)
    groups: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        groups.setdefault((row["students"], row["like"]), []).append(row["part"])
    if groups:
        print(f"\nThis work may be copied. No mark has changed, and {listing} keeps the list.")
    for (students, like), where in groups.items():
        print(f"  {', '.join(students.split())}: like {like} in {', '.join(where)}")


def _without_outputs(notebook: list[dict]) -> list[dict]:
    return [{key: cell[key] for key in ("cell_type", "metadata", "source")} for cell in notebook]
