"""Write each student's feedback, without the hidden checks and with nothing that runs."""

import json
import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from tools import files
from tools.course.assignments import cells
from tools.course.intake import records
from tools.course.marks import parts
from tools.course.marks.given import Marks
from tools.course.marks.results import Result
from tools.course.pages import rendering
from tools.course.store.folder import Course
from tools.course.store.history import FEEDBACK

_INERT = ("text/plain", "text/latex", "text/markdown", *rendering.PICTURE_TYPES)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_NOT_SHOWN = "The notebook could not be shown."
_OVERRULED = "Your marker overruled the check, which gave {:g}."


class Reader(Enum):
    STUDENT = auto()
    STUDENT_WITH_HIDDEN_CHECKS = auto()
    MARKER = auto()


@dataclass(frozen=True)
class Line:
    """One part in the summary that opens the page."""

    name: str
    points: float | None
    out_of: float
    hint: str
    comment: str


@dataclass(frozen=True)
class Feedback:
    """`notice` is for a marker. `has_outputs` is false where they may hold the hidden checks."""

    assignment: str
    name: str
    result: Result
    lines: list[Line]
    cells: list[dict[str, Any]]
    has_outputs: bool
    notice: str = ""

    def page(self) -> bytes:
        settings = {"plain": False, "allowance": rendering.Allowance()}
        try:
            return rendering.page("feedback.html", feedback=self, **settings)
        except Exception:  # the marks still go out, and so do the other students' pages
            bare = replace(self, cells=[], notice=f"{self.notice} {_NOT_SHOWN}".strip())
            return rendering.page("feedback.html", feedback=bare, **settings)

    def notebook(self) -> bytes:
        """Canvas shows a returned file under the name of the one sent, so it must be a notebook."""
        summary = rendering.page("summary.html", feedback=self, plain=True).decode()
        found = [
            {"cell_type": "markdown", "id": "summary", "source": summary.replace("$", "&#36;")}
        ]
        for cell in self.cells:
            is_text = cell["cell_type"] == "markdown"
            found.append(cell | {"source": _TAG.sub("< ", cell["source"])} if is_text else cell)
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        whole = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
        return json.dumps(whole | {"cells": [c | {"metadata": {}} for c in found]}).encode()


def pages(course: Course, assignment: str) -> list[Path]:
    return sorted((course.root / "feedback").glob(f"*/{assignment}/{assignment}.html"))


def compose(given: Marks, name: str, result: Result, reader: Reader) -> Feedback:
    author, record = result.author, given.records.get(result.author)
    is_private = bool(record and record.run and record.run.outputs_are_private)
    has_outputs = reader is Reader.MARKER or not is_private
    lines = [_line(given, author, label) for label in given.parts.get(author, {})]
    hints = {label: part.hint for label, part in given.parts.get(author, {}).items()}
    shown = [
        _as_shown(cell, hints.get(cells.label(cell), ""), has_outputs, reader)
        for cell in given.notebook(author)
        if not cells.label(cell).startswith("shared-")
    ]
    return Feedback(given.assignment, name, result, lines, shown, has_outputs)


def digest(given: Marks, student: str, result: Result) -> str:
    """Sum up all that goes into a student's page. Rendering it would be slow."""
    record, path = (
        given.records.get(result.author),
        given.course.graded(given.assignment, result.author),
    )
    marks = [given.get(result.author, part) for part in result.scores.out_of]
    inputs = given.called[student], result, marks, record and record.run
    return records.digest(ascii(inputs).encode() + (path.read_bytes() if path.exists() else b""))


def renew(given: Marks, results: dict[str, Result]) -> None:
    """Once feedback has been asked for, rewrite the pages whose marks or work have changed."""
    course, assignment = given.course, given.assignment
    outdated, setting = set(pages(course, assignment)), given.history.get(assignment, "", FEEDBACK)
    if not outdated and not setting:
        return
    shows_hidden = (setting or {}).get("hidden checks")
    reader = Reader.STUDENT_WITH_HIDDEN_CHECKS if shows_hidden else Reader.STUDENT
    for student, result in results.items():
        if result.has_a_page:
            outdated.discard(path := course.feedback(assignment, student))
            stamp = f"<!-- {digest(given, student, result)} {reader.value} -->\n".encode()
            if not (path.exists() and path.read_bytes().endswith(stamp)):
                page = compose(given, given.called[student], result, reader).page()
                files.replace(path, page + stamp)
    for path in outdated:
        path.unlink()


def _line(given: Marks, student: str, label: str) -> Line:
    part, mark = given.parts[student][label], given.get(student, label)
    if given.is_outdated(student, label):  # the mark and the comment are about other work
        return Line(label, None, part.out_of, part.hint, "")
    hint = parts.NOT_FOUND if part.is_missing else part.hint
    if not part.needs_a_person and mark.points not in (None, part.automatic):
        hint = f"{hint} {_OVERRULED.format(part.automatic)}".strip()
    return Line(label, given.points(student, label), part.out_of, hint, mark.comment)


def _as_shown(cell: dict[str, Any], hint: str, has_outputs: bool, reader: Reader) -> dict[str, Any]:
    if cell["cell_type"] != "code":
        return cell
    source, outputs = cell["source"], list(map(_inert, cell["outputs"] if has_outputs else []))
    if cells.role(cell) == "check":
        if reader is Reader.STUDENT:
            source = cells.split_check(source)[0]
        if not any(output["output_type"] == "error" for output in outputs):
            error = cell["metadata"].get("error", "") if reader is Reader.MARKER else ""
            outputs += [_stream(text) for text in (hint, error) if text]
    return cell | {"source": source, "outputs": outputs}


def _stream(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _inert(output: dict[str, Any]) -> dict[str, Any]:
    if "data" in output:
        data = {kind: value for kind, value in output["data"].items() if kind in _INERT}
        return output | {"data": data, "metadata": {}}
    if "traceback" in output:
        return output | {"traceback": [_COLOURS.sub("", line) for line in output["traceback"]]}
    return output | {"text": _COLOURS.sub("", "".join(output["text"]))}
