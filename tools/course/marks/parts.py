"""The parts of each student's graded work: what the checks gave, and what a person must read."""

import json
from dataclasses import dataclass, field
from typing import Any

from tools.course import CourseError
from tools.course.grading import engine
from tools.course.intake import arrivals, records, repair
from tools.course.people import roster
from tools.course.store.folder import Course
from tools.course.store.history import History

BY_HAND = "points, marked by hand"
WHOLE = "whole"


@dataclass(frozen=True)
class Part:
    """`automatic` is None where only a person can give the mark.

    `version` changes when the work does. `elsewhere` says where to look for a missing answer.
    """

    out_of: float
    automatic: float | None
    is_written: bool
    version: str = "v"
    answer: str = ""
    pictures: dict[str, Any] = field(default_factory=dict)
    elsewhere: str = ""


def items_by_hand(history: History) -> dict[str, float]:
    """Return the maxima of the items that have no notebook, such as the capstone."""
    latest = {event.assignment: event.value for event in history.events if event.what == BY_HAND}
    return {name: out_of for name, out_of in latest.items() if out_of}


def everyone(course: Course, history: History) -> dict[str, str]:
    """Name the students on the roster, and any others who own a file or a mark by hand."""
    found: dict[str, str] = {}
    by_hand = items_by_hand(history)
    marked = {e.student for e in history.events if e.assignment in by_hand and history.get(*e.key)}
    for assignment in reversed(course.all_released()):
        owners = {arrival.owner(history) for arrival in arrivals.load(course, assignment)}
        known = records.load(course, assignment)
        found |= {s: record.name for s, record in known.items() if s in owners | marked}
    found |= {student: person.name for student, person in roster.load(course).people.items()}
    return dict(sorted(found.items()))


def load(course: Course, assignment: str, history: History) -> dict[str, dict[str, Part]]:
    """Return each graded student's parts, in the notebook's order."""
    if out_of := items_by_hand(history).get(assignment):
        return {student: {WHOLE: Part(out_of, None, True)} for student in everyone(course, history)}
    extras = [a for a in arrivals.load(course, assignment) if a.problem and a.path]
    found = {}
    with engine.gradebook(course) as book:
        scores = engine.column(book, assignment, "auto_score")
    graded = {student for student, _ in scores}
    for student, record in records.load(course, assignment).items():
        if record.has_scores:
            if student not in graded:
                raise CourseError(f"gradebook.db lacks {student}'s {assignment}. Restore it.")
            others = [f"{a.path} ({a.kept})" for a in extras if a.owner(history) == student]
            cells = json.loads(course.stage("submitted", student, assignment).read_bytes())["cells"]
            found[student] = _parts(cells, scores, record, others)
    return found


def _parts(
    cells: list[dict[str, Any]],
    scores: dict[tuple[str, str], float | None],
    record: records.Record,
    others: list[str],
) -> dict[str, Part]:
    added = [cell for cell in cells if "nbgrader" not in cell["metadata"]]
    is_untouched = repair.UNTOUCHED in record.notes and not added and not others
    places = [f"The student also sent {other}." for other in others]
    places += ["".join(cell["source"]) for cell in added if cell["cell_type"] == "markdown"]
    elsewhere = "\n\n".join(["No answer was found in its place.", *places])
    found, has_lost_its_answer = {}, False
    for cell in cells:
        options, source = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
        name = options.get("grade_id", "")
        score = scores.get((record.student, name))
        if not options.get("grade"):
            if options.get("solution"):
                has_lost_its_answer = source == repair.MISSING_CODE
        elif options["solution"]:
            is_blank = score is not None  # nbgrader scores only an unchanged answer
            found[name] = Part(
                options["points"],
                0 if is_blank and is_untouched else None,
                True,
                f"v{records.digest(source.encode())}",
                source,
                cell.get("attachments", {}),
                elsewhere * is_blank,
            )
        else:
            is_lost = not score and (has_lost_its_answer or _came_otherwise(record, others))
            version = f"v{records.digest(record.current.encode())}"
            automatic = None if is_lost else score or 0
            found[name] = Part(
                options["points"], automatic, False, version, elsewhere=elsewhere * is_lost
            )
    return found


def _came_otherwise(record: records.Record, others: list[str]) -> bool:
    return bool(others) and repair.UNTOUCHED in record.notes
