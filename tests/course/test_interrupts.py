"""Ctrl-C stops a command quietly, and is never counted against a student."""

import os
import shutil
import signal
import time

import pytest
from nbformat.v4 import new_code_cell

from tests.book.test_build import start
from tests.course.support import hand_in, solved
from tools import ROOT
from tools.course.assignments import source
from tools.course.grading import release
from tools.course.intake import records
from tools.course.store import folder

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs process groups")


def stalling(mark):
    return f"import os, time\nos.mkdir({str(mark)!r})\ntime.sleep(300)"


def interrupt(mark, *words):
    with start(ROOT, "course", *words) as process:
        while not mark.exists():
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        log = process.communicate(timeout=60)[0]
    assert process.returncode == 130 and "Stopped" in log and "Traceback" not in log, log


def test_a_solution_can_be_stopped(tmp_path):
    text, mark = source.TEMPLATE.read_text(encoding="utf-8"), tmp_path / "running"
    text = text.replace("SEED = 0", f"{stalling(mark)}\nSEED = 0")
    (tmp_path / "quiz.md").write_text(text, encoding="utf-8")
    interrupt(mark, "solve", tmp_path / "quiz.md")


def test_a_stopped_grading_gives_no_grade(tmp_path):
    course, mark = folder.create(tmp_path / "course", 0), tmp_path / "running"
    shutil.copy(source.TEMPLATE, course.root / "private" / "quiz.md")
    release.release(course, "quiz")
    notebook = solved(course, "quiz")
    notebook.cells.insert(3, new_code_cell(stalling(mark)))
    hand_in(course, "quiz", "ada.ipynb", notebook)
    interrupt(mark, "grade", course.root, "quiz")
    assert records.load(course, "quiz")["ada"].status is records.Status.NOT_GRADED
