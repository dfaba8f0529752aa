"""Write and run the worked solutions."""

import shutil
import tempfile
import time
from pathlib import Path

from nbformat import NotebookNode

from tools import ROOT
from tools.book import execution
from tools.course import CourseError
from tools.course.assignments import data_files, source, versions

FOLDER = ROOT / "_build" / "solutions"


def write_all() -> None:
    """Write the public assignments' solutions where nbval and ruff read them."""
    for old in FOLDER.glob("*.ipynb"):
        old.unlink()
    for name, path in source.public().items():
        versions.write(versions.solution(source.read(path)), FOLDER / f"{name}.ipynb")


def run(assignment: source.Assignment, folder: Path, seed: int) -> tuple[NotebookNode, str]:
    """Run the solution beside only the files that grading will have. Return it and any failure."""
    with tempfile.TemporaryDirectory() as name:
        for file in data_files.find(assignment, folder):
            (Path(name) / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, Path(name) / file)
        notebook, _, failure = execution.run(versions.master(assignment, seed), Path(name))
    if "FileNotFoundError" in failure:
        failure += "\nA data file is shipped if it lies beside the source, which names it in full."
    return notebook, failure


def solve(assignment: str, seed: int, output: Path | None) -> int:
    """Run one solution with all its checks, and print what it prints."""
    path = source.public().get(assignment, Path(assignment))
    if not path.is_file():
        raise CourseError(
            f"{assignment} is neither a file nor one of {', '.join(source.public())}."
        )
    read = source.read(path)
    start = time.perf_counter()
    notebook, failure = run(read, path.parent, seed)
    for cell in notebook.cells:
        for result in cell.get("outputs", []):
            print(result.get("text", ""), end="")
    if output:
        versions.write(notebook, output)
    automatic, by_hand = (sum(read.points(role).values()) for role in ("check", "written"))
    print(
        failure
        or f"{read.name} passes with seed {seed} in {time.perf_counter() - start:.1f} s: "
        f"{automatic:g} automatic points, and {by_hand:g} to mark by hand."
    )
    return int(bool(failure))


if __name__ == "__main__":
    write_all()
