"""Make the zip that students get: their notebook and the library's wheel."""

import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment

from tools import ROOT, files
from tools.course import CourseError
from tools.course.assignments import data_files, solutions, source, versions
from tools.course.grading import engine
from tools.course.store.folder import Course

_READ_ME = """\
Open {name}.ipynb in JupyterLab, VS Code or Colab, with Python 3.11 or later.
Keep the other files beside it; on Colab, upload them in the Files panel.
The notebook's first cell installs the book's library from the .whl file if it is missing.

Write your name in the notebook. Before you hand it in, restart the kernel and run all the cells.
Hand in the .ipynb file alone.
"""


def release(course: Course, name: str) -> Path:
    if name not in course.assignments():
        raise CourseError(f"There is no {name}. Choose from {', '.join(course.assignments())}.")
    assignment = source.read(origin := course.assignments()[name])
    _refuse_new_parts_after_grading(course, assignment)
    if failure := solutions.run(assignment, origin.parent, course.seed)[1]:
        raise CourseError(f"{failure}\n{name} was not released, because its own solution fails.")
    data = data_files.find(assignment, origin.parent)
    _store_data(course.master(name), {file: origin.parent / file for file in data})
    master = versions.master(assignment, course.seed)
    _register_given_cells(course, name, master)
    versions.write(master, course.master(name))
    engine.convert(GenerateAssignment, course, name, ".", {})
    for file in (file for file, is_shown in data.items() if not is_shown):
        (course.released(name).parent / file).unlink(missing_ok=True)
    worked = versions.solution(assignment, course.seed)
    versions.write(worked, course.root / "solutions" / f"{name}.ipynb")
    (course.root / "inbox" / name).mkdir(parents=True, exist_ok=True)

    content, (wheel_name, wheel) = io.BytesIO(), _wheel()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(course.released(name), f"{name}/{name}.ipynb")
        for file in (file for file, is_shown in data.items() if is_shown):
            archive.write(origin.parent / file, f"{name}/{file}")
        archive.writestr(f"{name}/{wheel_name}", wheel)
        archive.writestr(f"{name}/README.txt", _READ_ME.format(name=name))
    path = course.root / "release" / f"{name}.zip"
    files.replace(path, content.getvalue())
    return path


def _store_data(master: Path, data: dict[str, Path]) -> None:
    """nbgrader copies whatever lies beside the master into each folder that it grades in."""
    for file, path in data.items():
        files.replace(master.parent / file, path.read_bytes())


def _refuse_new_parts_after_grading(course: Course, assignment: source.Assignment) -> None:
    """The gradebook ties marks to parts, so those must stay once it holds a submission."""
    with engine.gradebook(course) as book:
        try:
            stored = book.find_notebook(assignment.name, assignment.name)
        except MissingEntry:
            return
        before = {cell.name for cell in [*stored.grade_cells, *stored.solution_cells]}
        cells = [cell.metadata.nbgrader for cell in versions.master(assignment).cells]
        now = {cell.grade_id for cell in cells if cell.grade or cell.solution}
        if stored.submissions and before != now:
            raise CourseError(
                f"{assignment.name} has graded submissions, so no part can be added, removed or "
                f"renamed ({', '.join(sorted(before ^ now))}). Release it under a new name."
            )


def _register_given_cells(course: Course, name: str, master: NotebookNode) -> None:
    """Let text and given code change after grading, which nbgrader refuses. They hold no marks."""
    kinds = {cell.metadata.nbgrader.grade_id: cell.cell_type for cell in master.cells}
    del kinds[versions.NAME_CELL]  # neither locked nor a solution, so nbgrader does not store it
    with engine.gradebook(course) as book:
        try:
            stored = book.find_notebook(name, name)
        except MissingEntry:
            return
        for cell in list(stored.source_cells):
            if kinds.pop(cell.name, None) is None:
                book.db.delete(cell)
        book.db.commit()
        for label, kind in kinds.items():
            book.add_source_cell(label, name, name, cell_type=kind)


@cache
def _wheel() -> tuple[str, bytes]:
    """Build the library's wheel from a copy, with no network and no litter in the checkout."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ignored = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(ROOT / "bnn_lite", folder / "bnn_lite", ignore=ignored)
        for file in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copyfile(ROOT / file, folder / file)
        program = "from setuptools import build_meta; build_meta.build_wheel('dist')"
        result = subprocess.run(
            [sys.executable, "-c", program], cwd=folder, capture_output=True, check=False
        )
        if result.returncode:
            raise CourseError(f"The wheel did not build:\n{result.stderr.decode(errors='replace')}")
        wheel = next((folder / "dist").glob("*.whl"))
        return wheel.name, wheel.read_bytes()
