"""The commands that work in a course folder, and what they print."""

import webbrowser
from argparse import Namespace
from contextlib import suppress

from tools.course import CourseError
from tools.course.commands import update
from tools.course.commands.decisions import Decisions
from tools.course.commands.marking_server import MarkingServer
from tools.course.grading import runs as grading
from tools.course.grading.release import release
from tools.course.intake import enrolment, records
from tools.course.intake import receiving as intake
from tools.course.marks import given as marks
from tools.course.marks import parts, results, sheets
from tools.course.pages import handback
from tools.course.people import class_lists, roster
from tools.course.store.folder import Course
from tools.course.store.history import History


def perform(course: Course, given: Namespace) -> None:
    if given.action not in ("release", "add") and getattr(given, "assignment", None):
        _require(course, given.assignment)
    match given.action:
        case "release":
            _release(course, given.assignment)
        case "roster":
            _roster(course, given)
        case "grade":
            _grade(course, given)
        case "feedback":
            _feedback(course, given)
        case "export":
            print(f"Wrote {update.export(course, given.output)}")
            _doubts(course)
        case "handback":
            where = course, given.assignment, given.sheet
            update.read_sheets(course)
            report = handback.hand_back(*where, given.column, given.scale)
            _doubts(course)
            print(*report, sep="\n")
        case "history":
            _history(course, given)
        case _:
            _decide(course, given)


def mark(course: Course, given: Namespace) -> None:
    """The server takes the lock for each request, so other commands can run meanwhile."""
    _require(course, given.assignment)
    with MarkingServer(course, given.assignment) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.address}\nPress Ctrl-C when you have saved.", flush=True)
        if not given.no_browser:
            webbrowser.open(server.address)
        server.serve_forever()


def _require(course: Course, assignment: str) -> None:
    if assignment not in update.items(course):
        course.require_released(assignment)


def _release(course: Course, name: str) -> None:
    if name in parts.items_by_hand(History(course)):
        raise CourseError(f"{name} is an item that is marked by hand. Rename the source.")
    update.read_sheets(course)
    print(f"Give students {release(course, name)}")
    print(f"Put what they send in {course.root / 'inbox' / name}")
    if records.load(course, name):
        update.export(course)
        print("If the checks have changed, the totals are empty until you run `grade` again.")


def _roster(course: Course, given: Namespace) -> None:
    if given.file:
        update.read_sheets(course)
        before = set(roster.load(course).people)
        doubts = enrolment.enrol(course, class_lists.read(given.file))
        update.export(course)
    else:
        before, doubts = set(), []
    people = roster.load(course).people
    for student in sorted(set(people) - before):
        print(f"{student:<32}{people[student].name:<28} {' '.join(people[student].ids)}".rstrip())
    print(f"Students on the roster: {len(people)}", *doubts, sep="\n")
    if doubts:
        print("Settle those, and read this list again.")
    _doubts(course)


def _grade(course: Course, given: Namespace) -> None:
    name = given.assignment
    if name in parts.items_by_hand(History(course)):
        raise CourseError(f"{name} is marked by hand. Use `mark`, or {marks.sheet(course, name)}.")
    print("Students' code now runs with your rights. docs/course.md shows how to isolate it.\n")
    left = grading.grade(course, name, given.submissions, given.timeout, given.again)
    for file, reason in left:
        print(f"Passed over {file!r}: {reason}.")
    if not records.load(course, name):
        if not left:
            print(f"There is nothing to grade. Put submissions in {course.root / 'inbox' / name}")
        return
    outcome = results.work_out(marks.Marks(course, name))
    if absent := [s for s, r in outcome.items() if r.status == results.ABSENT and r.total is None]:
        print(f"Nothing from: {', '.join(absent)}")
    for doubt in results.doubts_about_names(course):
        print(doubt)
    print(f"\nThe grades so far are in {course.root / 'grades.csv'}")
    if marks.sheet(course, name).exists():
        print(f"Mark the written answers with `mark`, or in {marks.sheet(course, name)}")


def _feedback(course: Course, given: Namespace) -> None:
    pages = update.write_feedback(course, given.assignment, given.show_hidden)
    for student, result in results.work_out(marks.Marks(course, given.assignment)).items():
        if not result.has_a_page:
            print(f"{student} has no page: {'; '.join(result.notes) or result.status}.")
        elif result.waits:
            print(f"{student} has no final mark: {'; '.join(result.waits)}.")
    print(f"Pages written under {course.root / 'feedback'}: {len(pages)}")


def _history(course: Course, given: Namespace) -> None:
    student = Decisions(course).student(given.student) if given.student else None
    if not (events := History(course).events):
        print("Nothing is recorded yet. `export` reads any marks that the folder holds.")
    for event in events:
        concerns_them = student in (None, event.student) or f'"{student}"' in str(event)
        if given.assignment in (None, event.assignment) and concerns_them:
            print(event)


def _decide(course: Course, given: Namespace) -> None:
    """Record a decision, show it with its number, and renew whatever follows from it."""
    if given.action == "resolve":
        start = len(History(course).events)
        sheets.synchronise(course, given.assignment, given.keep)
    else:
        update.read_sheets(course)
        start = len((decide := Decisions(course)).history.events)
    match given.action:
        case "settle":
            decide.settle(given.code, given.student, given.new)
        case "choose":
            decide.choose(given.assignment, given.student, given.version)
        case "deadline":
            decide.deadline(given.assignment, given.time, given.per_day)
        case "extend":
            decide.extend(given.assignment, given.student, given.time, given.reason)
        case "sent":
            decide.sent(given.assignment, given.time, given.students)
        case "pair":
            decide.pair(given.assignment, given.students)
        case "unpair":
            decide.unpair(given.assignment, given.student)
        case "adjust":
            decide.adjust(given.assignment, given.student, given.points, given.reason)
        case "add":
            decide.add(given.assignment, given.points)
        case "undo":
            decide.undo(given.number)
    update.export(course)
    print("\n".join(map(str, History(course).events[start:])) or "Nothing has changed.")
    _remind_to_grade(course)


def _remind_to_grade(course: Course) -> None:
    for name in course.all_released():
        checks = course.checks_digest(name)
        if any(
            r.current and not r.is_graded_by(checks) for r in records.load(course, name).values()
        ):
            print(f"Now grade {name} again.")


def _doubts(course: Course) -> None:
    for name in course.all_released():
        for file, reason in intake.file_everything(course, name):
            print(f"{name} has a file that is nobody's yet, {file!r}: {reason}.")
    for doubt in results.doubts_about_names(course):
        print(doubt)
    _remind_to_grade(course)
