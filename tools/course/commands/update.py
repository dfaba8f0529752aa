"""Bring everything that is derived from the history up to date, so that nothing stale is left."""

from pathlib import Path

from tools.course.intake import filing
from tools.course.marks import grades, results, sheets
from tools.course.marks.given import Marks
from tools.course.pages import feedback
from tools.course.platforms import outbox
from tools.course.store.folder import Course


def read_sheets(course: Course) -> None:
    """Record what markers have typed, before anything else changes beneath it."""
    for assignment in course.items():
        sheets.read(Marks(course, assignment))


def export(course: Course, copy: Path | None = None) -> list[str]:
    """Renew the sheets, the grades and any feedback. Return any doubts about who sent what."""
    with course.lock:
        read_sheets(course)
        doubts = [
            f"{assignment} has a file that is nobody's yet, {file!r}: {reason}."
            for assignment in course.all_released()
            for file, reason in filing.file_everything(course, assignment)
        ]
        everything = {}
        for assignment in course.items():
            given = Marks(course, assignment)
            given.follow_notebooks()
            sheets.synchronise(given)
            everything[assignment] = results.work_out(given)
            outbox.withdraw_if_outdated(given, everything[assignment])
            feedback.renew(given, everything[assignment])
        for path in filter(None, [course.root / "grades.csv", copy]):
            grades.write(course, everything, path)
        return doubts + grades.doubts_about_names(course)


def due_for_grading(course: Course) -> list[str]:
    def is_due(assignment: str) -> bool:
        release, known = course.checks_digest(assignment), Marks(course, assignment).records
        return any(record.current and not record.is_graded_by(release) for record in known.values())

    return [f"Now grade {name} again." for name in course.all_released() if is_due(name)]
