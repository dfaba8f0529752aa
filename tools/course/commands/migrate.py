"""Upgrade a course folder from format 1. Nothing else knows that format.

It kept the checks' scores in nbgrader's `gradebook.db`, and each student's state in a
`record.json`. The first edition had no history and no index of files either.

Until `course.json` changes, files are only added to, so a stopped upgrade can be run again.
"""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

from tools import files
from tools.course import CourseError
from tools.course.assignments import cells
from tools.course.grading.hints import Hints
from tools.course.intake import arrivals, claims, records
from tools.course.intake.arrivals import Arrival
from tools.course.intake.records import Run, Status, Verdict
from tools.course.marks import sheet_edits, sheets
from tools.course.marks.given import Mark, Marks, tidy_comment
from tools.course.people import worksheets
from tools.course.store import folder, tables
from tools.course.store.folder import Course
from tools.course.store.history import COUNTS, WORKSHEET

Book = dict[tuple[str, str, str], Any]  # by assignment, student and part

BACKUP = "backup-of-format-1.zip"
_REASON = "from format 1"
_QUERY = """
    SELECT assignment.name, student_id, base_cell.name, {column} FROM {table}
    JOIN base_cell ON base_cell.id = cell_id
    JOIN submitted_notebook ON submitted_notebook.id = {table}.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
"""
_STOPS = {
    "NotImplementedError": "This part was not answered.",
    "CellTimeoutError": "This cell ran out of time. Is there an endless loop?",
    "KernelCrashed": "Python crashed in this cell.",
}


def upgrade(root: Path) -> None:
    if (course := folder.load(root)).format == folder.FORMAT:  # another command got there first
        return
    _back_up(root)
    (root / folder.HISTORY).touch()
    scores, points = (_column(root, "grade", name) for name in ("auto_score", "manual_score"))
    comments = _column(root, "comment", "manual_comment")
    _take_upload_times(course)
    for assignment in course.all_released():
        paths = sorted((root / "received" / assignment).glob("*/record.json"))
        old = {path.parent.name: tables.read_json(path) for path in paths}
        _index_files(course, assignment, old)
        for student, record in old.items():
            _take_run(course, assignment, student, record, scores)
        _take_marks(Marks(course, assignment), points, comments)
    tables.write_json(root / folder.SETTINGS, {"format": folder.FORMAT, "seed": course.seed})
    _remove_what_was_replaced(root)
    print(f"This course now has format {folder.FORMAT}. {root / BACKUP} holds it as it was.")


def _back_up(root: Path) -> None:
    """An earlier attempt's backup is the truer one, so it stays."""
    if (backup := root / BACKUP).exists():
        return
    paths = [path for path in sorted(root.rglob("*")) if path.is_file() and path.name != ".lock"]
    with files.replacing(backup) as stream:
        options: Any = {"compresslevel": 1, "strict_timestamps": False}
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, **options) as archive:
            for path in (path for path in paths if not path.name.endswith(".partial")):
                archive.write(path, path.relative_to(root))


def _column(root: Path, table: str, column: str) -> Book:
    if not (path := root / "gradebook.db").exists():
        return {}
    try:
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute(_QUERY.format(table=table, column=column))
            return {(name, student, part): value for name, student, part, value in rows}
    except sqlite3.Error as error:
        raise CourseError(f"{path} cannot be read ({error}). Restore it.") from None


def _take_upload_times(course: Course) -> None:
    if (path := course.root / "roster.json").exists():
        sent = tables.read_json(path).get("sent", {})
        rows = {f"{WORKSHEET} {key}": vars(worksheets.Row(sent=time)) for key, time in sent.items()}
        course.history.set_all({("", "", what): row for what, row in rows.items()}, _REASON)


def _index_files(course: Course, assignment: str, old: dict[str, dict[str, Any]]) -> None:
    kept = arrivals.load(course, assignment)
    kept = kept or [a for student in old for a in _files_of(assignment, student, old[student])]
    for arrival in kept:
        arrival.name = old.get(arrival.matched, {}).get("name", "")
    if kept:
        arrivals.save(course, assignment, kept)


def _files_of(assignment: str, student: str, record: dict[str, Any]) -> list[Arrival]:
    """The first edition knew the path of each student's current notebook, and no more."""
    parts, plain = tuple(record["file"].split("/")), claims.Claim(record["name"])
    claim, found = claims.read({parts: ""}, assignment)[parts], []
    for version in record["versions"]:
        path = record["file"] if version == record["current"] else ""
        kept = f"received/{assignment}/{student}/{version}.ipynb"
        own = claim if path and claim.platform else plain
        found.append(Arrival(path, version, kept, own, matched=student, filed=student))
    return found or [Arrival("", student, "", plain, "; ".join(record["notes"]), matched=student)]


def _take_run(
    course: Course, assignment: str, student: str, record: dict[str, Any], scores: Book
) -> None:
    if record["current"] and not course.history.of(assignment, student, COUNTS):
        course.history.set(assignment, student, COUNTS, record["current"], record["file"])
    if record["status"] == Status.NOT_GRADED:
        return
    graded = course.graded(assignment, student)
    submitted = course.root / "submitted" / graded.relative_to(course.root / "autograded")
    notebook = cells.read(graded if graded.exists() else submitted)
    verdicts = {}
    for cell in (cell for cell in notebook if cells.role(cell) == "check"):
        if (key := (assignment, student, cells.label(cell))) not in scores:
            raise CourseError(f"gradebook.db lacks {student}'s {assignment}. Restore it.")
        verdicts[key[2]] = Verdict(scores[key] or 0, _hint(cell))
    version, release, *seconds = record["graded"].split() or ["", ""]
    run = Run(
        version,
        release,
        record["status"],
        record["notes"],
        records.scored(notebook, record["current"], verdicts),
        has_added_cells=any(_was_added(cell, assignment) for cell in notebook),
        limits=f"{seconds[0]} s, 2 GB" if seconds else "",
        outputs_are_private=True,
    )
    records.save(course, assignment, student, run)


def _was_added(cell: dict[str, Any], assignment: str) -> bool:
    """nbgrader took the label off the cell for the student's name, but left its id."""
    return not cells.label(cell) and cell.get("id") != f"{assignment}-{cells.NAME_CELL}"


def _hint(check: dict[str, Any]) -> str:
    for error in (output for output in check["outputs"] if output["output_type"] == "error"):
        own = Hints([check["source"]]).given_by(error["ename"], error["evalue"])
        return own or _STOPS.get(error["ename"], "The check failed, perhaps on hidden inputs.")
    return ""


def _take_marks(given: Marks, points: Book, comments: Book) -> None:
    """Where the history has spoken, it stands: the gradebook may be an old copy."""
    path, found = given.course.sheet(given.assignment), {}
    rows = tables.read_table(path, sheet_edits.COLUMNS).rows if path.exists() else []
    rows_by_key = {sheet_edits.key_of(row): row for row in rows if {"student", "part"} <= set(row)}
    for student, own in given.parts.items():
        for name in (name for name in own if not given.changes(student, name)):
            key, row = (given.assignment, student, name), rows_by_key.get((student, name), {})
            seen = "old" if row.get("review") else row.get("version") or own[name].version
            found[student, name] = Mark(
                points.get(key), tidy_comment(comments.get(key) or ""), seen
            )
    given.give(found, _REASON)
    if rows and "revision" not in rows[0]:  # in the first edition, the sheet had the last word
        sheets.read(given, keep="sheet")


def _remove_what_was_replaced(root: Path) -> None:
    """The hand-backs go too, since their pages may show what a submission printed in secret."""
    replaced = [
        root / "gradebook.db",
        root / "nbgrader.log",
        *root.glob("received/*/*/record.json"),
    ]
    for path in [*replaced, *root.glob("handback/*/*.csv"), *root.glob("handback/*/feedback.zip")]:
        path.unlink(missing_ok=True)
    shutil.rmtree(root / "submitted", ignore_errors=True)
