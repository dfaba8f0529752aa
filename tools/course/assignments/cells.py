"""What each cell of an assignment's notebook is for.

The labels are kept as nbgrader's metadata, which every notebook in students' hands has.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Cell = Mapping[str, Any]

NAME_CELL = "student"
NO_ANSWER = "YOUR ANSWER HERE"
MISSING_CODE = "# This answer's cell was missing."
HIDDEN = re.compile(r"\n?[^\n]*### BEGIN HIDDEN TESTS\n(.*)### END HIDDEN TESTS", re.DOTALL)


def read(path: Path) -> list[dict[str, Any]]:
    """Read one of the course's own notebooks."""
    cells = json.loads(path.read_bytes())["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def options(cell: Cell) -> Mapping[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def label(cell: Cell) -> str:
    return str(options(cell).get("grade_id", ""))


def points(cell: Cell) -> float:
    return float(options(cell).get("points", 0))


def role(cell: Cell) -> str:
    """Say which it is: text, given, answer, check, written, or the student's own."""
    said = options(cell)
    if said.get("grade"):
        return "written" if said["solution"] else "check"
    if said.get("solution"):
        return "answer"
    if said.get("locked"):
        return "given" if cell["cell_type"] == "code" else "text"
    return "own"


def split_check(source: str) -> tuple[str, str]:
    """Return the lines that students see, and the hidden ones."""
    found = HIDDEN.search(source)
    return HIDDEN.sub("", source), found[1] if found else ""


def given_label(source: str) -> str:
    """Name a given cell by its text, so that an untouched one is known in any release."""
    return f"given-{hashlib.sha256(' '.join(source.split()).encode()).hexdigest()[:8]}"
