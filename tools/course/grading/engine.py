"""Call nbgrader on a course folder."""

import logging
import warnings
from typing import Any

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import (
    Assignment,
    Base,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine
from sqlalchemy.exc import SAWarning
from traitlets.config import Config

from tools.course import CourseError
from tools.course.store.folder import Course


def gradebook(course: Course) -> Gradebook:
    url = _directory(course, Config()).db_url
    if not (course.root / "gradebook.db").exists():
        _create_tables(url)
    return Gradebook(url)


def column(book: Gradebook, assignment: str, name: str) -> dict[tuple[str, str], Any]:
    """Read one field of every grade or comment, by student and part, in a single query."""
    kind = Comment if name == "manual_comment" else Grade
    rows = (
        book.db.query(SubmittedAssignment.student_id, BaseCell.name, getattr(kind, name))
        .select_from(kind)
        .join(BaseCell, BaseCell.id == kind.cell_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == kind.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .filter(Assignment.name == assignment)
    )
    return {(student, part): value for student, part, value in rows}


def _create_tables(url: str) -> None:
    """Left to nbgrader, this writes alembic's settings as UTF-8 and reads them by the locale."""
    database = create_engine(url)
    with database.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    database.dispose()


def convert(
    converter: Any, course: Course, assignment: str, student: str, settings: dict[str, Any]
) -> None:
    """Run one of nbgrader's converters, replacing its earlier output. Its log goes to a file."""
    config = Config(settings)
    directory = _directory(course, config)
    directory.assignment_id, directory.student_id = assignment, student
    path = course.root / "nbgrader.log"
    log, handler = logging.getLogger(__name__), logging.FileHandler(path, encoding="utf-8")
    log.propagate = False
    log.addHandler(handler)
    try:
        step = converter(coursedir=directory, config=config, log=log)
        step.force = True
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SAWarning)  # about nbgrader's own use of SQLAlchemy
            step.start()
    except NbGraderException:
        raise CourseError(f"nbgrader failed; the end of {path} says why") from None
    finally:
        log.removeHandler(handler)
        handler.close()


def _directory(course: Course, config: Config) -> CourseDirectory:
    return CourseDirectory(root=str(course.root), config=config)
