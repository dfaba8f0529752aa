"""A marks sheet saved as Unicode, or by Excel on a Western computer, keeps its words."""

import pytest

from tests.course.support import graded_course
from tools.course.marks import given as marks
from tools.course.marks import sheets
from tools.course.store import tables

OLD = "The right rule, but no numbers."


@pytest.fixture
def course(tmp_path):
    return graded_course(tmp_path)


def rows(course):
    return tables.read_table(marks.sheet(course, "hw1")).rows


def save_as(course, encoding, comment, column="comment"):
    """Keep one student's rows, as the other's comment has letters that few encodings hold."""
    sheet = marks.sheet(course, "hw1")
    kept = [row for row in rows(course) if row["student"] == "student-b"]
    next(row for row in kept if row["comment"] == OLD)[column] = comment
    tables.write_table(sheet, list(dict.fromkeys([*kept[0], column])), kept)
    sheet.write_bytes(sheet.read_bytes().decode("utf-8-sig").encode(encoding, errors="replace"))


def comments(course):
    sheets.synchronise(course, "hw1")
    return [row["comment"] for row in rows(course)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read(encoding, course):
    save_as(course, encoding, comment := "Да, très bien: ∂²/∂ν² ≥ 0 ✓ 李")
    assert comment in comments(course)


def test_a_western_sheet_keeps_its_names_answers_and_earlier_comments(course):
    save_as(course, "utf-8", "Très bien")
    assert "Très bien" in comments(course)
    sheet, before = marks.sheet(course, "hw1"), rows(course)
    tables.write_table(sheet, list(before[0]), before)
    sheet.write_bytes(sheet.read_bytes().decode("utf-8-sig").encode("cp1252", errors="replace"))
    assert "Zoë Müller" in [row["name"] for row in rows(course)]
    sheets.synchronise(course, "hw1")
    assert any("ν" in row["comment"] for row in before)
    assert rows(course) == before


@pytest.mark.parametrize("comment", ["Très bien, à revoir", "Größe – 5 m², ±1°", "Explicação: não"])
def test_a_western_comment_is_read_as_excel_on_windows_saves_it(comment, course):
    save_as(course, "cp1252", comment, "comment")
    sheets.synchronise(course, "hw1")
    marks.sheet(course, "hw1").unlink()
    sheets.synchronise(course, "hw1")
    assert comment in [row["comment"] for row in rows(course)]
