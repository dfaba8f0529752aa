"""Open a course for a command."""

from argparse import Namespace
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from tools.course import CourseError
from tools.course.marks import parts
from tools.course.people import names, roster
from tools.course.store import folder
from tools.course.store.folder import Course

Command = Callable[[Namespace], None]


def load(root: Path, assignment: str | None = None) -> Course:
    """Upgrade an older folder first. `assignment`, if given, must be one of the course's."""
    if (course := folder.load(root)).format < folder.FORMAT:
        from tools.course.commands import migrate  # slow to load

        with course.alone():
            migrate.upgrade(course.root)
        course = folder.load(root)
    if assignment and assignment not in course.items():
        course.require_released(assignment)
    return course


def in_a_course(action: Callable[[Course, Namespace], None]) -> Command:
    """Make a command that has the folder to itself."""

    @wraps(action)
    def command(given: Namespace) -> None:
        is_new = given.action in ("release", "add")
        course = load(given.folder, None if is_new else getattr(given, "assignment", None))
        with course.alone():
            action(course, given)

    return command


def student(course: Course, text: str) -> str:
    """Find a student by id, number, address or whole name."""
    called = parts.everyone(course)
    if text in called:
        return text
    found = roster.load(course).with_ids([text])
    found = found or {student for student, name in called.items() if names.same(text, name)}
    if len(found) > 1:
        raise CourseError(f"{text!r} may be {' or '.join(sorted(found))}. Give the id.")
    if not found:
        raise CourseError(f"There is no student {text!r}. grades.csv lists their ids.")
    return found.pop()
