"""The pages on which a person marks one question for the whole class."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

import nbformat

from tools.course import CourseError
from tools.course.marks import given as marks
from tools.course.marks import parts, results, sheets
from tools.course.marks.given import Mark, Marks
from tools.course.pages import feedback, rendering
from tools.course.store.folder import Course

_LONGEST_PRINT = 3000


@dataclass(frozen=True)
class Answer:
    """`shown` records the mark and the work that the page showed, so that saving can tell."""

    student: str
    name: str
    part: parts.Part
    figures: list[str]
    printed: str
    is_outdated: bool
    points: str
    comment: str
    shown: str


def questions(course: Course, assignment: str) -> bytes:
    given, counts = sheets.synchronise(course, assignment), {}
    for part in dict.fromkeys(name for own in given.parts.values() for name in own):
        if students := _for_a_person(given, part):
            waiting = [
                given.points(s, part) is None or given.is_outdated(s, part) for s in students
            ]
            counts[part] = len(students), sum(waiting)
    return rendering.page("questions.html", assignment=assignment, questions=counts)


def question(
    course: Course,
    assignment: str,
    part: str,
    typed: dict[str, str] | None = None,
    problem: str = "",
    saved: bool = False,
) -> bytes:
    """After a `problem`, show what was `typed` again, so that none of it is lost."""
    given = Marks(course, assignment) if problem else sheets.synchronise(course, assignment)
    called, answers = parts.everyone(course, given.history), []
    for student in _for_a_person(given, part):
        answer = _answer(given, student, called[student], part)
        if typed and _is_edited(typed, student):
            points, comment = typed[f"points {student}"], typed[f"comment {student}"]
            answer = replace(answer, points=points, comment=comment)
        answers.append(answer)
    if not answers:
        raise LookupError(part)
    text, model = _wording(course, assignment, part)
    shown = {"answers": answers, "question": text, "model": model, "problem": problem}
    return rendering.page("marking.html", assignment=assignment, part=part, saved=saved, **shown)


def notebook(course: Course, assignment: str, student: str) -> bytes:
    given = Marks(course, assignment)
    name = parts.everyone(course, given.history)[student]
    return feedback.compose(
        given, name, replace(results.work_out(given)[student], author=student)
    ).page()


def save(course: Course, assignment: str, part: str, typed: dict[str, str]) -> None:
    """Record the edited marks, or none if one is mistyped or was changed elsewhere meanwhile."""
    given, edits, conflicts = sheets.synchronise(course, assignment), {}, []
    edited = [key.removeprefix("shown ") for key in typed if key.startswith("shown ")]
    for student in (s for s in edited if _is_edited(typed, s)):
        if student not in _for_a_person(given, part):
            raise CourseError(f"The work of {student} has left this page. Save the others again.")
        *shown, version = json.loads(typed[f"shown {student}"])
        points = given.read_points(student, part, typed[f"points {student}"])
        mark = Mark(points, marks.tidy_comment(typed[f"comment {student}"]), version)
        recorded = given.get(student, part)
        if _as_typed(recorded) != shown and recorded.said != mark.said:
            conflicts.append(f"{student} was given {recorded} while this page was open.")
        edits[student, part] = mark
    if conflicts:
        raise CourseError(f"{' '.join(conflicts)} Save again to replace that.")
    given.give(edits, "from the marking page")


def _for_a_person(given: Marks, part: str) -> list[str]:
    found = {student: own[part] for student, own in given.parts.items() if part in own}
    return [student for student, own in found.items() if own.is_written or own.automatic is None]


def _as_typed(mark: Mark) -> list[str]:
    return ["" if mark.points is None else f"{mark.points:g}", mark.comment]


def _is_edited(typed: dict[str, str], student: str) -> bool:
    if f"shown {student}" not in typed:
        return False
    now = [typed[f"points {student}"].strip(), marks.tidy_comment(typed[f"comment {student}"])]
    return now != json.loads(typed[f"shown {student}"])[:2] or f"looked {student}" in typed


def _answer(given: Marks, student: str, name: str, part: str) -> Answer:
    own, (points, comment) = given.parts[student][part], _as_typed(given.get(student, part))
    shown = json.dumps([points, comment, own.version])
    outputs, is_outdated = _outputs(given, student, part), given.is_outdated(student, part)
    return Answer(student, name, own, *outputs, is_outdated, points, comment, shown)


def _outputs(given: Marks, student: str, part: str) -> tuple[list[str], str]:
    """Gather what was drawn and printed in the question's section, or the last that has any."""
    path = given.course.stage("autograded", student, given.assignment)
    sections: list[list[dict[str, Any]]] = [[]]
    has_passed_it = False
    for cell in json.loads(path.read_bytes())["cells"] if path.exists() else []:
        options = cell["metadata"].get("nbgrader", {})
        if options.get("locked") and re.search("(?m)^## ", "".join(cell["source"])):
            if has_passed_it:
                break
            sections.append([])
        has_passed_it |= options.get("grade_id") == part
        sections[-1] += cell.get("outputs", [])
    for outputs in reversed(sections):
        pictures = [rendering.embedded(output.get("data", {})) for output in outputs]
        printed = "".join("".join(output.get("text", "")) for output in outputs)
        if any(pictures) or printed:
            return list(filter(None, pictures)), printed[:_LONGEST_PRINT]
    return [], ""


def _wording(course: Course, assignment: str, part: str) -> tuple[str, str]:
    """Return the question, from its heading on, and the model answer."""
    text = ""
    if course.master(assignment).exists():
        for cell in nbformat.read(course.master(assignment), as_version=4).cells:
            options = cell.metadata.nbgrader
            if options.grade_id == part:
                model = cell.source if cell.cell_type == "markdown" else ""
                return text[max(0, text.rfind("\n## ")) :], model
            if cell.cell_type == "markdown" and not options.solution:
                text += f"\n\n{cell.source}"
    return "", ""
