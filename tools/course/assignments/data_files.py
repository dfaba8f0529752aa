"""Find the files beside an assignment's source that its cells name."""

import re
from pathlib import Path

from tools import clutter
from tools.course.assignments.source import Assignment

_HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS.*### END HIDDEN TESTS", re.DOTALL)
_NOT_DATA = (".md", ".ipynb")


def find(assignment: Assignment, folder: Path) -> dict[str, bool]:
    """Map each file to whether students get it, which is unless only hidden checks name it."""
    cells = [cell.source for cell in assignment.cells if cell.role != "written"]
    everything, shown = "\n".join(cells), "\n".join(_HIDDEN.sub("", cell) for cell in cells)
    paths = [path.relative_to(folder) for path in clutter.find(folder, "**/*") if path.is_file()]
    paths = [path for path in paths if path.suffix not in _NOT_DATA]
    return {path.as_posix(): _names(shown, path) for path in paths if _names(everything, path)}


def _names(text: str, path: Path) -> bool:
    """Every part of the path must be there, in one string or joined from several."""
    return all(re.search(rf"""["'`/]{re.escape(part)}["'`/]""", text) for part in path.parts)
