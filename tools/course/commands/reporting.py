"""The commands that read lists and marks in, and write what follows from them."""

import webbrowser
from argparse import Namespace
from contextlib import suppress

from tools.course.commands import opening, update
from tools.course.intake import enrolment
from tools.course.marks import grades, results
from tools.course.marks.given import Marks
from tools.course.pages.feedback import Reader, pages
from tools.course.people import class_lists
from tools.course.people import roster as class_roster
from tools.course.platforms import handing_back
from tools.course.store.folder import Course
from tools.course.store.history import FEEDBACK


def roster(given: Namespace) -> None:
    course = opening.load(given.folder)
    before, doubts, remarks = set[str](), [], []
    if given.file:
        with course.alone():
            update.read_sheets(course)
            before = set(class_roster.load(course).people)
            doubts = enrolment.enrol(course, class_lists.read(given.file))
            remarks = update.export(course) + update.due_for_grading(course)
    people = class_roster.load(course).people
    for student in sorted(set(people) - before):
        print(f"{student:<32}{people[student].name:<28} {' '.join(people[student].ids)}".rstrip())
    print(f"Students on the roster: {len(people)}", *doubts, sep="\n")
    if doubts:
        print("Settle those, and read this list again.")
    for remark in remarks:
        print(remark)


def mark(given: Namespace) -> None:
    """The server takes the lock for each request, so other commands can run meanwhile."""
    from tools.course.commands.marking_server import MarkingServer  # slow to load

    course = opening.load(given.folder, given.assignment)
    with MarkingServer(course, given.assignment) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.address}\nPress Ctrl-C when you have finished.", flush=True)
        if not given.no_browser:
            webbrowser.open(server.address)
        server.serve_forever()


@opening.in_a_course
def feedback(course: Course, given: Namespace) -> None:
    update.read_sheets(course)
    course.history.set(given.assignment, "", FEEDBACK, {"hidden checks": given.show_hidden})
    update.export(course)
    for student, result in results.work_out(Marks(course, given.assignment)).items():
        if not result.has_a_page:
            print(f"{student} has no page: {'; '.join(result.notes) or result.status}.")
        elif result.waits:
            print(f"{student} has no final mark: {'; '.join(result.waits)}.")
    count = len(pages(course, given.assignment))
    print(f"Pages written under {course.root / 'feedback'}: {count}")
    if given.show_hidden:
        print("They show the hidden checks, until you run `feedback` without --show-hidden.")


@opening.in_a_course
def export(course: Course, given: Namespace) -> None:
    if given.output:
        grades.require_free(course, given.output)
    remarks = update.export(course, given.output) + update.due_for_grading(course)
    print(f"Wrote {(given.output or course.root / 'grades.csv').resolve()}", *remarks, sep="\n")


@opening.in_a_course
def handback(course: Course, given: Namespace) -> None:
    name, history = given.assignment, course.history
    update.read_sheets(course)
    sheet, report = handing_back.take_in(course, name, given.sheet, given.column)
    history.set(name, "", FEEDBACK, history.get(name, "", FEEDBACK) or {"hidden checks": False})
    remarks = update.export(course) + update.due_for_grading(course)
    reader = Reader.STUDENT_WITH_HIDDEN_CHECKS if given.show_hidden else Reader.STUDENT
    report += handing_back.hand_back(Marks(course, name), sheet, given.scale, reader)
    print(*remarks, *report, sep="\n")


def history(given: Namespace) -> None:
    course = opening.load(given.folder, given.assignment)
    student = opening.student(course, given.student) if given.student else None
    if not (events := course.history.events):
        print("Nothing is recorded yet.")
    for event in events:
        concerns_them = student in (None, event.student) or f'"{student}"' in str(event)
        if given.assignment in (None, event.assignment) and concerns_them:
            print(event)
