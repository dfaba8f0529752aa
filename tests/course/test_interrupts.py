"""Ctrl-C, a kill and a full disk lose no mark, count against no student, and leave nothing."""

import errno
import os
import shutil
import signal
import time

import psutil
import pytest

from tests.book.test_build import start
from tests.course import platforms
from tests.course.support import (
    answering,
    grade_sheet,
    graded_course,
    hand_in,
    quiz_course,
    run,
    write_csv,
)
from tools import ROOT, files
from tools.course.assignments import source
from tools.course.intake import records
from tools.course.marks.given import Mark, Marks

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs process groups")
STALLING = "import os, time\nos.mkdir({!r})\ntime.sleep(300)"


def wait_for(condition, process=None):
    deadline = time.monotonic() + 60
    while not condition():
        assert process is None or process.poll() is None, process.communicate()[0]
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_solution_can_be_stopped(tmp_path):
    text, mark = source.TEMPLATE.read_text(encoding="utf-8"), tmp_path / "running"
    text = text.replace("SEED = 0", f"{STALLING.format(str(mark))}\nSEED = 0")
    (tmp_path / "quiz.md").write_text(text, encoding="utf-8")
    with start(ROOT, "course", "solve", tmp_path / "quiz.md") as process:
        wait_for(mark.exists, process)
        os.killpg(process.pid, signal.SIGINT)
        log = process.communicate(timeout=60)[0]
    assert process.returncode == 130 and "Stopped" in log and "Traceback" not in log, log


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_grading_gives_no_grade_and_leaves_nothing(how, tmp_path, monkeypatch):
    course = quiz_course(tmp_path / "course")
    hand_in(course, "quiz", "ada.ipynb", answering(course, "quiz", first=STALLING.format("here")))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with start(ROOT, "course", "grade", course.root, "quiz") as process:
        wait_for(lambda: list(scratch.glob("*/*/here")), process)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, how))
        log = process.communicate(timeout=20)[0]
    assert "Traceback" not in log and (how == "SIGKILL" or process.returncode == 130), log
    assert len(children) >= 2 and not list(scratch.iterdir())
    wait_for(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))
    assert records.load(course, "quiz")["ada"].status == "not graded"


def total(course):
    return grade_sheet(course)["student-b"]["hw1 total"]


def test_half_a_line_in_the_history_is_dropped(tmp_path):
    course = graded_course(tmp_path)
    assert run("adjust", course.root, "hw1", "student-b", "1", "kept") == 0
    with course.history.path.open("ab") as stream:
        stream.write(b'{"number": 99, "time": "20')
    assert (
        run("history", course.root) == run("export", course.root) == 0 and total(course) == "12.5"
    )
    assert run("adjust", course.root, "hw1", "student-b", "2", "next") == 0
    assert run("export", course.root) == 0 and total(course) == "13.5"


def test_a_full_disk_records_all_of_a_change_or_none(tmp_path, monkeypatch, capsys):
    course = graded_course(tmp_path)
    before = course.history.path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert run("adjust", course.root, "hw1", "student-b", "1", "lost") == 1
    assert "No space" in capsys.readouterr().err and course.history.path.read_bytes() == before
    assert not list(course.root.rglob("*.partial"))


def test_a_missing_history_is_not_an_unmarked_class(tmp_path, capsys):
    (course := graded_course(tmp_path)).history.path.unlink()
    assert run("export", course.root) == 1 and "Restore it" in capsys.readouterr().err


def test_everything_else_comes_back_from_the_history(tmp_path):
    course = graded_course(tmp_path)
    assert run("feedback", course.root, "hw1") == 0
    before = (course.root / "grades.csv").read_bytes(), course.sheet("hw1").read_bytes()
    for name in ("marks", "feedback", "autograded"):
        shutil.rmtree(course.root / name)
    assert run("export", course.root) == 0 and course.feedback("hw1", "student-b").exists()
    assert (course.root / "grades.csv").read_bytes() == before[0]
    assert sorted(course.sheet("hw1").read_bytes().splitlines()) == sorted(before[1].splitlines())


def test_a_kill_at_any_write_leaves_no_stale_sheet_or_hand_back(tmp_path, monkeypatch):
    replacing, n_stopped = files.replacing, 0
    while True:
        course, writes = graded_course(tmp_path / str(n_stopped)), iter(range(n_stopped))
        listed = write_csv(tmp_path / "c.csv", [["name", "hw1"], ["student-b", ""]])
        assert (
            run("roster", course.root, listed) == run("handback", course.root, "hw1", listed) == 0
        )
        assert platforms.cells(returned := course.root / "handback/hw1/c.csv")[1][1] == "11.5"
        given = Marks(course, "hw1")
        given.give(
            {("student-b", "curves"): Mark(3, "", given.get("student-b", "curves").version)}, ""
        )

        def stopping(*arguments, writes=writes):
            if next(writes, None) is None:
                raise KeyboardInterrupt
            return replacing(*arguments)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(files, "replacing", stopping)
                run("export", course.root)
            break
        except KeyboardInterrupt:
            n_stopped += 1
        assert run("export", course.root) == 0 and total(course) == "14" and not returned.exists()
    assert n_stopped >= 3


def test_a_read_only_course_shows_its_history_and_refuses_changes(tmp_path, monkeypatch, capsys):
    course = graded_course(tmp_path)
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not stop root
    assert run("history", course.root) == 0
    assert run("export", course.root) == 1 and "read-only" in capsys.readouterr().err
