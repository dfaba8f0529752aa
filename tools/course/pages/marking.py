"""The pages on which a person marks one question for the whole class."""

import re
from dataclasses import dataclass, replace
from typing import Any

from tools.course import CourseError
from tools.course.assignments import cells
from tools.course.marks import parts, results
from tools.course.marks.given import Mark, Marks, tidy_comment
from tools.course.pages import feedback, rendering

_LONGEST_PRINT = 3000


class NoSuchPage(Exception):
    """The address names no part, or no student."""


@dataclass(frozen=True)
class Entry:
    """One student's answer. `partner` names the one whose work counts instead, if any."""

    student: str
    name: str
    part: parts.Part
    answer: parts.Answer
    code: str
    figures: list[str]
    printed: str
    is_cut: bool
    partner: str
    state: dict[str, Any]


def questions(given: Marks) -> bytes:
    outcome, counts = results.work_out(given), {}
    for part in dict.fromkeys(name for own in given.parts.values() for name in own):
        if students := [s for s in _for_a_person(given, part) if outcome[s].author == s]:
            waiting = [
                given.points(s, part) is None or given.is_outdated(s, part) for s in students
            ]
            counts[part] = len(students), sum(waiting)
    return rendering.page("questions.html", assignment=given.assignment, questions=counts)


def question(given: Marks, part: str) -> bytes:
    outcome = results.work_out(given)
    entries = [_entry(given, s, part, outcome[s].author) for s in _for_a_person(given, part)]
    if not entries:
        raise NoSuchPage
    text, model = _wording(given, part)
    shown = {"entries": entries, "question": text, "model": model}
    return rendering.page("marking.html", assignment=given.assignment, part=part, **shown)


def notebook(given: Marks, student: str) -> bytes:
    if student not in given.called:
        raise NoSuchPage
    result, notice = results.work_out(given)[student], ""
    if result.author != student:
        notice = f"This copy does not count. The pair's mark is {given.called[result.author]}'s."
        result = results.own_result(given, student, given.course.checks_digest(given.assignment))
    page = feedback.compose(given, given.called[student], result, feedback.Reader.MARKER)
    return replace(page, notice=notice).page()


def save(given: Marks, part: str, edits: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Record each student's edit that can be, and say what the record then holds.

    An edit has the `version` that was shown, and for each field that was changed what it `was`
    and is `now`. A field that somebody else has changed since is a conflict, and is not replaced.
    """
    outcome, marks = results.work_out(given), {}
    replies: dict[str, dict[str, Any]] = {}
    for student, edit in edits.items():
        if student not in _for_a_person(given, part) or outcome[student].author != student:
            replies[student] = {"problem": "This work has left the page, or no longer counts."}
            continue
        try:
            mark, conflicts = _edited(given, student, part, edit)
        except CourseError as error:
            replies[student] = {"problem": str(error)}
            continue
        replies[student] = {"conflicts": conflicts}
        if not conflicts:
            marks[student, part] = mark
    given.give(marks, "from the marking page")
    for student, reply in replies.items():
        if "conflicts" in reply:
            reply["state"] = _state(given, student, part)
    return replies


def _edited(given: Marks, student: str, part: str, edit: dict[str, Any]) -> tuple[Mark, list[str]]:
    recorded = mark = given.get(student, part)
    conflicts = []
    if change := edit.get("points"):
        points = given.read_points(student, part, change["now"])
        if recorded.points != points and recorded.typed != change["was"]:
            conflicts.append("points")
        mark = replace(mark, points=points)
    if change := edit.get("comment"):
        comment = tidy_comment(change["now"])
        if recorded.comment not in (comment, change["was"]):
            conflicts.append("comment")
        mark = replace(mark, comment=comment)
    if "points" in edit or edit.get("looked") or recorded.points is None:
        mark = replace(mark, version=str(edit["version"]))
    return mark, conflicts


def _for_a_person(given: Marks, part: str) -> list[str]:
    """An overruled check comes back when its notebook has been replaced."""
    found = {student: own[part] for student, own in given.parts.items() if part in own}
    return [s for s, own in found.items() if own.needs_a_person or given.changes(s, part)]


def _state(given: Marks, student: str, part: str) -> dict[str, Any]:
    mark = given.get(student, part)
    has_markup = re.search("[$`]", mark.comment)
    return {
        "points": mark.typed,
        "comment": mark.comment,
        "preview": str(rendering.comment(mark.comment)) if has_markup else "",
        "version": given.parts[student][part].version,
        "isOutdated": given.is_outdated(student, part),
    }


def _entry(given: Marks, student: str, part: str, author: str) -> Entry:
    work, own, record = (
        given.notebook(student),
        given.parts[student][part],
        given.records.get(student),
    )
    answer = parts.answers(work, record).get(part, parts.Answer()) if record else parts.Answer()
    code = [
        c["source"] for c in work if c["cell_type"] == "code" and cells.role(c) in ("answer", "own")
    ]
    figures, printed = _outputs(work, part)
    return Entry(
        student,
        given.called[student],
        own,
        answer,
        "" if own.is_written else "\n\n".join(code),
        figures,
        printed
        if len(printed) <= _LONGEST_PRINT
        else re.sub(r"\s\S*\Z", "", printed[:_LONGEST_PRINT]),
        len(printed) > _LONGEST_PRINT,
        "" if author == student else given.called[author],
        _state(given, student, part),
    )


def _outputs(work: list[dict[str, Any]], part: str) -> tuple[list[str], str]:
    """Gather what was drawn and printed in the question's section, or the last that has any."""
    sections: list[list[dict[str, Any]]] = [[]]
    has_passed_it = False
    for cell in work:
        if cells.role(cell) == "text" and re.search("(?m)^## ", cell["source"]):
            if has_passed_it:
                break
            sections.append([])
        has_passed_it |= cells.label(cell) == part
        sections[-1] += cell.get("outputs", [])
    for outputs in reversed(sections):
        pictures = [rendering.embedded(output.get("data", {})) for output in outputs]
        printed = "".join("".join(output.get("text", "")) for output in outputs)
        if any(pictures) or printed:
            return list(filter(None, pictures)), printed
    return [], ""


def _wording(given: Marks, part: str) -> tuple[str, str]:
    """Return the question, from its heading on, and the model answer."""
    text, master = "", given.course.master(given.assignment)
    for cell in cells.read(master) if master.exists() else []:
        if cells.label(cell) == part:
            model = cell["source"] if cells.role(cell) == "written" else ""
            return text[max(0, text.rfind("\n## ")) :], model
        if cells.role(cell) == "text":
            text += f"\n\n{cell['source']}"
    return "", ""
