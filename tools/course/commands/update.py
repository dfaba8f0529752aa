"""Bring everything that is derived from the marks up to date, so that nothing stale is left."""

import shutil
from pathlib import Path

from tools.course.intake import receiving as intake
from tools.course.marks import parts, results, sheets, transfer
from tools.course.marks.given import Marks
from tools.course.pages import feedback
from tools.course.store.folder import Course
from tools.course.store.history import History


def items(course: Course) -> list[str]:
    return [*course.all_released(), *parts.items_by_hand(History(course))]


def read_sheets(course: Course) -> None:
    """Record what markers have typed, before anything else changes beneath it."""
    for assignment in items(course):
        sheets.synchronise(course, assignment)


def export(course: Course, output: Path | None = None) -> Path:
    """Renew the records, the sheets, the grades and any feedback that has been written."""
    with course.lock:
        read_sheets(course)
        for assignment in course.all_released():
            intake.file_everything(course, assignment)
        everything = {}
        for assignment in items(course):
            transfer.move_marks(given := Marks(course, assignment))
            sheets.write(given)
            everything[assignment] = results.work_out(given)
            if feedback.renew(given, everything[assignment]):
                _withdraw_hand_back(course, assignment)
        path = results.write(course, everything, None)
        return results.write(course, everything, output) if output else path


def write_feedback(course: Course, assignment: str, show_hidden: bool = False) -> list[Path]:
    """Write a page for each student with work. From now on, `export` renews them."""
    with course.lock:
        History(course).set(assignment, "", feedback.SETTING, {"hidden checks": show_hidden})
        export(course)
        return feedback.pages(course, assignment)


def _withdraw_hand_back(course: Course, assignment: str) -> None:
    if (folder := course.root / "handback" / assignment).exists():
        shutil.rmtree(folder)
        print(f"{assignment} has changed since it was handed back. Run `handback` again.")
