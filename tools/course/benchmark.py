"""Time the grading of a class. Run `python -m tools.course.benchmark` inside `.venv`."""

import os
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

from tools import environment
from tools.course.assignments import source, versions
from tools.course.grading import release
from tools.course.grading import runs as grading
from tools.course.intake import records
from tools.course.marks import results
from tools.course.store import folder


@dataclass(frozen=True)
class Timing:
    """Seconds, and the one-minute load average. On Windows, `cpu` leaves out the kernels."""

    wall: float
    cpu: float
    load_before: float
    load_after: float


def grade_a_class(assignment: str = "hw1", n_students: int = 30) -> Timing:
    """Grade complete, correct notebooks, from the inbox to the grade sheet."""
    with tempfile.TemporaryDirectory() as name:
        course = folder.create(Path(name), seed=0)
        release.release(course, assignment)
        worked = nbformat.read(course.master(assignment), as_version=4)
        handout = nbformat.read(course.released(assignment), as_version=4)
        for own, model in zip(handout.cells, worked.cells, strict=True):
            if own.metadata.nbgrader.solution:
                own.source = model.source
        for number in range(n_students):
            versions.write(handout, course.root / "inbox" / assignment / f"student{number}.ipynb")

        load, cpu, start = psutil.getloadavg()[0], sum(os.times()[:4]), time.perf_counter()
        grading.grade(course, assignment, [])
        wall, cpu = time.perf_counter() - start, sum(os.times()[:4]) - cpu

        full = source.read(course.assignments()[assignment]).points("check")
        students = records.load(course, assignment)
        earned = [results.scores(course, assignment, student).checks for student in students]
        if earned != [full] * n_students:
            raise RuntimeError("A correct submission did not get full marks.")
        return Timing(wall, cpu, load, psutil.getloadavg()[0])


if __name__ == "__main__":
    os.environ.update(environment.ONE_THREAD)
    print(grade_a_class())
