"""Time the course's commands as a lecturer types them, here and in any other checkouts given.

Run `.venv/bin/python -m tools.course.benchmark [CHECKOUT ...]`.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools import ROOT
from tools.course.assignments import cells

_ASSIGNMENT, _STUDENTS, _REPEATS = "hw1", 30, 5
_QUICK = [["history"], ["export"], ["roster"], ["deadline", _ASSIGNMENT, "2100-01-01"]]


def time_commands(checkout: Path) -> dict[str, float]:
    """Return wall seconds: of one `grade` of correct notebooks, and the others' medians."""
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        _run(checkout, course, "create", "--seed", "0")
        _run(checkout, course, "release", _ASSIGNMENT)
        full = _hand_in(course)
        seconds = {f"grade, {_STUDENTS} notebooks": _run(checkout, course, "grade", _ASSIGNMENT)}
        with (course / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            earned = [float(row[f"{_ASSIGNMENT} automatic"]) for row in csv.DictReader(stream)]
        if earned != [full] * _STUDENTS:
            raise RuntimeError("A correct submission did not get full marks.")
        for words in _QUICK:
            times = [_run(checkout, course, *words) for _ in range(_REPEATS)]
            seconds[words[0]] = statistics.median(times)
    return seconds


def _run(checkout: Path, course: Path, action: str, *words: str) -> float:
    command = [sys.executable, "-m", "tools", "course", action, str(course), *words]
    variables = {name: value for name, value in os.environ.items() if name != "BNN_LITE_PREPARED"}
    start = time.perf_counter()
    subprocess.run(command, cwd=checkout, env=variables, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _hand_in(course: Path) -> float:
    """Send the model answers under each student's name. Return the checks' points."""
    name = Path(_ASSIGNMENT, f"{_ASSIGNMENT}.ipynb")
    master = cells.read(course / "source" / name)
    notebook = json.loads((course / "release" / name).read_bytes())
    for own, model in zip(notebook["cells"], master, strict=True):
        if cells.role(own) in ("answer", "written"):
            own["source"] = model["source"]
    for number in range(_STUDENTS):
        notebook["metadata"]["copy"] = number
        path = course / "inbox" / _ASSIGNMENT / f"student{number}.ipynb"
        path.write_text(json.dumps(notebook), encoding="utf-8")
    return sum(cells.points(cell) for cell in master if cells.role(cell) == "check")


if __name__ == "__main__":
    here, others = time_commands(ROOT), {p: time_commands(Path(p)) for p in sys.argv[1:]}
    for command, seconds in here.items():
        ratios = [
            f"{seconds / t[command]:.2f} of {p} ({t[command]:.2f} s)" for p, t in others.items()
        ]
        print(f"{command:<22}{seconds:6.2f} s", *ratios, sep="  ")
