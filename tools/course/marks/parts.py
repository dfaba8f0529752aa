"""The parts of each student's graded work: what the checks gave, and what a person must read."""

from dataclasses import dataclass, field
from typing import Any

from tools.course.assignments import cells
from tools.course.intake import arrivals
from tools.course.intake.records import UNTOUCHED, Record
from tools.course.people import roster
from tools.course.store.folder import Course

WHOLE = "whole"
NOT_FOUND = "No answer was found in its place."


@dataclass(frozen=True)
class Part:
    """`automatic` is None where only a person can give the mark. For a check, `doubt` says why.

    `version` changes when the work does.
    """

    out_of: float
    automatic: float | None
    is_written: bool
    version: str = "v"
    is_missing: bool = False
    hint: str = ""
    doubt: str = ""

    @property
    def needs_a_person(self) -> bool:
        return self.is_written or self.automatic is None


@dataclass(frozen=True)
class Answer:
    """What a marker reads, as Markdown."""

    text: str = ""
    pictures: dict[str, Any] = field(default_factory=dict)


def everyone(course: Course) -> dict[str, str]:
    """Name the students on the roster, and any others who own a file or a mark by hand."""
    history = course.history
    by_hand = history.items_by_hand()
    marked = {e.student for e in history.events if e.assignment in by_hand and history.get(*e.key)}
    found = {student: student for student in marked if student} | arrivals.names(course)
    found |= {student: person.name for student, person in roster.load(course).people.items()}
    return dict(sorted(found.items()))


def of(record: Record) -> dict[str, Part]:
    """Return a graded notebook's parts, in its order. Only untouched work gets 0 for a blank."""
    if not (run := record.run):
        return {}
    is_blank, found = UNTOUCHED in run.notes, {}
    has_come_otherwise = is_blank and bool(_other_files(record))
    is_untouched = is_blank and not run.has_added_cells and not has_come_otherwise
    for name, part in run.parts.items():
        if part.is_written:
            is_missing, automatic = part.is_missing, 0 if part.is_missing and is_untouched else None
        else:
            is_missing = part.points == 0 and (part.is_missing or has_come_otherwise)
            automatic = None if is_missing else part.points  # type: ignore[assignment]
        found[name] = Part(
            part.out_of, automatic, part.is_written, part.version, is_missing, part.hint, part.doubt
        )
    return found


def notebook(course: Course, assignment: str, student: str, record: Record) -> list[dict[str, Any]]:
    """Return the notebook as it was graded. If that copy is lost, make one without outputs."""
    if (path := course.graded(assignment, student)).exists():
        return cells.read(path)
    if not record.counted or not record.is_graded_by(course.checks_digest(assignment)):
        return []
    import nbformat  # these are slow to load, and seldom needed

    from tools.course.intake import repair

    sent = repair.parse((course.root / record.counted.kept).read_bytes())
    released = nbformat.read(course.released(assignment), as_version=4)
    return list(repair.repair(sent, released).notebook.cells)


def answers(work: list[dict[str, Any]], record: Record) -> dict[str, Answer]:
    """Where an answer is missing, give the student's other text and files in its place."""
    added = [c for c in work if cells.role(c) == "own" and c["cell_type"] == "markdown"]
    places = [NOT_FOUND, *(f"The student also sent {file}." for file in _other_files(record)[:20])]
    pictures = {name: p for cell in added for name, p in cell.get("attachments", {}).items()}
    elsewhere = Answer("\n\n".join(places + [cell["source"] for cell in added]), pictures)
    own, found = of(record), {}
    for cell in (cell for cell in work if cells.label(cell) in own):
        part = own[name := cells.label(cell)]
        if part.is_missing:
            found[name] = elsewhere
        elif part.is_written:
            found[name] = Answer(cell["source"], cell.get("attachments", {}))
        else:
            found[name] = Answer(part.doubt)
    return found


def _other_files(record: Record) -> list[str]:
    return [f"{a.path} ({a.kept})" for a in record.files if a.problem and a.path]
