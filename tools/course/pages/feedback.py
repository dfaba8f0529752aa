"""Write each student's feedback, without the hidden checks and with nothing that runs."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
from nbgrader.preprocessors import ClearHiddenTests

from tools import files
from tools.book.export import KERNEL
from tools.course.grading.running import MESSAGES
from tools.course.intake import records
from tools.course.marks import parts
from tools.course.marks.given import Marks
from tools.course.marks.results import Result
from tools.course.pages import rendering
from tools.course.store.folder import Course

SETTING = "feedback"
_INERT = ("text/plain", *rendering.PICTURE_TYPES)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_OVERRULED = "Your marker overruled the check, which gave {:g}."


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
    assignment: str
    name: str
    result: Result
    lines: list[Line]
    cells: list[NotebookNode]

    def page(self) -> bytes:
        return rendering.page("feedback.html", feedback=self, plain=False)

    def notebook(self) -> bytes:
        """Canvas shows a returned file under the name of the one sent, so it must be a notebook."""
        summary = rendering.page("summary.html", feedback=self, plain=True).decode()
        cells = [new_markdown_cell(summary.replace("$", "&#36;"), id="summary")]
        for cell in map(nbformat.from_dict, self.cells):
            cell.metadata = {}
            if cell.cell_type == "markdown":
                cell.source = _TAG.sub("< ", cell.source)
            cells.append(cell)
        notebook = new_notebook(metadata={"kernelspec": KERNEL})
        return json.dumps({**notebook, "cells": cells}, indent=1).encode()


def pages(course: Course, assignment: str) -> list[Path]:
    return sorted((course.root / "feedback").glob(f"*/{assignment}/{assignment}.html"))


def compose(given: Marks, name: str, result: Result) -> Feedback:
    course, assignment, author = given.course, given.assignment, result.author
    setting = given.history.get(assignment, "", SETTING) or {}
    path, cells, hints = course.stage("autograded", author, assignment), [], {}
    if path.exists() and result.scores.out_of:
        cells = nbformat.reader.reads(path.read_text(encoding="utf-8")).cells
        cells = [cell for cell in cells if not _label(cell).startswith("shared-")]
        hints = {_label(cell): _make_safe(cell, setting.get("hidden checks")) for cell in cells}
    lines = []
    for label, part in given.parts.get(author, {}).items():
        mark, hint = given.get(author, label), hints.get(label, "")
        if part.elsewhere:
            hint = "No answer was found in its place."
        elif not part.is_written and mark.points not in (None, part.automatic):
            hint = f"{hint} {_OVERRULED.format(part.automatic)}".strip()
        lines.append(Line(label, given.points(author, label), part.out_of, hint, mark.comment))
    return Feedback(assignment, name, result, lines, cells)


def renew(given: Marks, results: dict[str, Result]) -> bool:
    """Rewrite the pages whose marks or work have changed, and say whether any had."""
    course, assignment = given.course, given.assignment
    outdated, setting = set(pages(course, assignment)), given.history.get(assignment, "", SETTING)
    if not outdated and not setting:
        return False
    called, known = parts.everyone(course, given.history), records.load(course, assignment)
    has_changed = False
    for student, result in results.items():
        if not result.has_a_page:
            continue
        path = course.stage("feedback", student, assignment).with_suffix(".html")
        outdated.discard(path)
        # Rendering is slow, so each page carries a digest of all that went into it.
        marks = [given.get(result.author, part) for part in result.scores.out_of]
        run = course.stage("autograded", result.author, assignment)
        inputs = called[student], result, marks, setting, known.get(result.author)
        content = ascii(inputs).encode() + (run.read_bytes() if run.exists() else b"")
        stamp = f"<!-- {records.digest(content)} -->\n".encode()
        if not (path.exists() and path.read_bytes().endswith(stamp)):
            files.replace(path, compose(given, called[student], result).page() + stamp)
            has_changed = True
    for path in outdated:
        path.unlink()
    return has_changed or bool(outdated)


def _label(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _make_safe(cell: Any, show_hidden: bool | None) -> str:
    """Strip a cell of what is hidden or could run. Return the hint, if it is a failed check."""
    if cell.cell_type != "code":
        return ""
    hints = []
    if cell.metadata.get("nbgrader", {}).get("grade"):
        hints = [_hint(out, cell.source) for out in cell.outputs if out.output_type == "error"][:1]
        if not show_hidden:
            # Tracebacks quote the hidden lines, and an answer may print the hidden inputs.
            cell.outputs = hints
            ClearHiddenTests().preprocess_cell(cell, {}, 0)
    for output in cell.outputs:
        if "data" in output:
            output.data = {kind: data for kind, data in output.data.items() if kind in _INERT}
            output.metadata = {}
        if "traceback" in output:
            lines = [line for line in output.traceback if "_lecturers_cells" not in line]
            output.traceback = [_COLOURS.sub("", line) for line in lines]
    return str(hints[0].evalue) if hints else ""


def _hint(error: NotebookNode, check: str) -> NotebookNode:
    """Keep a message that the check's author wrote. Any other might hold a hidden value."""
    written = error.ename == "AssertionError" and error.evalue and error.evalue in check
    if written or error.ename in ("CheckFailed", *MESSAGES):
        message = error.evalue
    elif error.ename == "NotImplementedError":
        message = "This part was not answered."
    else:
        message = f"The check stopped with {error.ename}, perhaps on inputs that are not shown."
    return new_output("error", ename=error.ename, evalue=message, traceback=[message])
