"""A course folder made by a release keeps every mark and comment."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.course.support import page
from tools.course.assignments import versions
from tools.course.commands import update
from tools.course.grading import engine, release
from tools.course.grading import runs as grading
from tools.course.intake import records, repair
from tools.course.marks import given as marks
from tools.course.marks import results
from tools.course.store import folder, tables

RELEASE = Path(__file__).parent / "53ff620"
EXPECTED = json.loads((RELEASE / "course-format-1.json").read_text(encoding="utf-8"))
NAME, STUDENTS = EXPECTED["assignment"], EXPECTED["students"]


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(RELEASE / "course-format-1.tar.gz", tmp_path, filter="data")
    for stale in ("grades.csv", "feedback/*/*/*.html"):
        for path in (tmp_path / EXPECTED["folder"]).glob(stale):
            path.unlink()
    return folder.load(tmp_path / EXPECTED["folder"])


def assert_intact(course):
    grades = {row["student"]: row for row in tables.read_table(update.export(course)).rows}
    sheet = {
        (r["student"], r["part"]): r for r in tables.read_table(marks.sheet(course, NAME)).rows
    }
    assert grades.keys() == STUDENTS.keys()
    for student, expected in STUDENTS.items():
        row, scores = grades[student], results.scores(course, NAME, student)
        assert (row["name"], row[f"{NAME} status"]) == (expected["name"], expected["status"])
        assert float(row[f"{NAME} out of"]) == EXPECTED["out_of"]
        for field in ("automatic", "written", "total"):
            assert float(row[f"{NAME} {field}"]) == expected[field]
        assert (scores.checks, scores.written) == (expected["checks"], expected["marks"])
        for part, comment in expected["comments"].items():
            row = sheet[student, part]
            assert (float(row["points"]), row["comment"]) == (expected["marks"][part], comment)
            assert not row["review"]
        with engine.gradebook(course) as book:
            for part, override in expected["overrides"].items():
                grade = book.find_grade(part, NAME, NAME, student)
                assert grade.auto_score == override["checked"]
                assert grade.manual_score == override["points"]


def test_it_exports(course):
    assert course.seed == EXPECTED["seed"]
    assert_intact(course)


def test_the_gradebook_restores_a_lost_sheet(course):
    marks.sheet(course, NAME).unlink()
    assert_intact(course)


@pytest.mark.slow
@pytest.mark.parametrize("released_again", [False, True])
def test_it_regrades_and_gives_feedback(course, released_again):
    if released_again:  # the students' notebooks then hold an older set-up cell than the course's
        release.release(course, NAME)
    shutil.rmtree(course.root / "autograded")
    assert grading.grade(course, NAME, [], timeout=120, again=True) == []
    assert_intact(course)
    for record in records.load(course, NAME).values():
        assert not [note for note in record.notes if "given cell was edited" in note]

    assert len(update.write_feedback(course, NAME)) == len(STUDENTS)
    for student, expected in STUDENTS.items():
        text = " ".join(page(course, NAME, student).text.split())
        assert f"Score: {expected['total']} / {EXPECTED['out_of']:.1f}" in text
        for comment in expected["comments"].values():
            assert " ".join(comment.split()) in text


def test_the_earlier_set_up_cell_gives_way_to_todays_unless_it_was_edited(course):
    todays = versions.student(course.assignments()[NAME])
    sent = repair.parse((course.root / "inbox" / NAME / "student-a.ipynb").read_bytes())
    assert sent[0].source != todays.cells[0].source
    assert repair.repair(sent, todays).notebook.cells[0] == todays.cells[0]
    sent[0] = replace(sent[0], source=f"{sent[0].source}\nimport scipy")
    assert repair.repair(sent, todays).notebook.cells[0].source.endswith("import scipy")
