"""Grade what has been received, one student at a time, with nbgrader's autograder."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from tools.course import CourseError
from tools.course.assignments import versions
from tools.course.commands import update
from tools.course.grading import engine
from tools.course.grading.running import CRASHED, TIMED_OUT, ExecuteAndRecover
from tools.course.intake import receiving as intake
from tools.course.intake import records, repair
from tools.course.intake.records import Record, Status
from tools.course.running import namespace
from tools.course.store.folder import Course
from tools.course.store.tables import write_table

_TROUBLE = {CRASHED: Status.CRASHED, TIMED_OUT: Status.TIMED_OUT}


def grade(
    course: Course, assignment: str, paths: list[Path], timeout: int = 30, again: bool = False
) -> list[tuple[str, str]]:
    """Grade what is new or changed. Return the files that were passed over, with the reasons."""
    course.require_released(assignment)
    with course.lock:
        update.read_sheets(course)  # a mistake in a sheet should stop us now, not later
        (inbox := course.root / "inbox" / assignment).mkdir(parents=True, exist_ok=True)
        left = intake.receive(course, assignment, paths or [inbox])
        rows = [{"file": file, "reason": reason} for file, reason in left]
        listing = course.root / "marks" / f"{assignment}-passed-over.csv"
        write_table(listing, ["file", "reason"], rows)
        checks = course.checks_digest(assignment)
        try:
            for student in records.load(course, assignment):
                record = records.read(course, assignment, student)
                is_due = again or record.graded != _conditions(record, checks, timeout)
                if record.current and is_due:
                    _grade_one(course, assignment, record, timeout)
                    if record.has_scores:
                        record.graded = _conditions(record, checks, timeout)
                    records.save(course, assignment, record)
                if record.current or record.notes:
                    print(_summary(course, assignment, record), flush=True)
        finally:  # even after Ctrl-C, no sheet or page may show a mark that has been replaced
            update.export(course)
    return left


def _summary(course: Course, assignment: str, record: Record) -> str:
    points = ""
    if record.has_scores:
        with engine.gradebook(course) as book:
            found = book.find_submission_notebook(assignment, assignment, record.student)
            points = f"{found.code_score:g}/{found.max_code_score:g}"
    return f"{record.name:<28} {points:>7}  {record.status:<10} {'; '.join(record.notes)}".rstrip()


def _conditions(record: Record, checks: str, timeout: int) -> str:
    """Sum up what a grade depends on. It stands until this changes."""
    limit = f" {timeout}" if record.status is Status.TIMED_OUT else ""
    return f"{record.current} {checks}{limit}"


def _grade_one(course: Course, assignment: str, record: Record, timeout: int) -> None:
    record.status, record.graded, record.notes = Status.NOT_GRADED, "", ["grading was interrupted"]
    records.save(course, assignment, record)
    content = records.kept(course, assignment, record.student, record.current).read_bytes()
    released = nbformat.read(course.released(assignment), as_version=4)
    answers = {
        cell.metadata.nbgrader.grade_id: namespace.names_defined(cell.source)
        for cell in nbformat.read(course.master(assignment), as_version=4).cells
        if cell.cell_type == "code" and cell.metadata.nbgrader.solution
    }
    steps = Autograde.autograde_preprocessors.default()
    settings = {
        "Autograde": {
            "autograde_preprocessors": [ExecuteAndRecover if s is Execute else s for s in steps]
        },
        "Execute": {"timeout": timeout, "record_timing": False, "shutdown_kernel": "immediate"},
        "ExecuteAndRecover": {"answer_names": answers},
        "KernelManager": {"transport_encryption": "auto"},
    }
    try:
        repaired = repair.repair(repair.parse(content), released)
        versions.write(repaired.notebook, course.stage("submitted", record.student, assignment))
        engine.convert(Autograde, course, assignment, record.student, settings)
    except (CourseError, repair.Unusable) as error:
        record.notes = [str(error)]
        return
    graded = nbformat.read(course.stage("autograded", record.student, assignment), as_version=4)
    trouble = [
        (_TROUBLE[output.ename], _describe(cell, number))
        for number, cell in enumerate(graded.cells, start=1)
        for output in cell.get("outputs", [])
        if output.get("ename") in _TROUBLE
    ]
    record.status = trouble[0][0] if trouble else Status.GRADED
    record.notes = [f"{what} in {where}" for what, where in trouble] + repaired.notes
    record.notes += [repair.UNTOUCHED] * repaired.is_blank


def _describe(cell: NotebookNode, number: int) -> str:
    options = cell.metadata.get("nbgrader", {})
    if options.get("grade"):
        return f"the check {options.grade_id}"
    start = cell.source.strip().partition("\n")[0][:40]  # an editor shows no such numbers
    return f"cell {number}, which starts {start!r}"
