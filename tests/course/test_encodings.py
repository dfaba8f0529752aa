"""A marks sheet saved as Unicode, or by Excel on a Western computer, keeps its words."""

import pytest

from tests.course.support import graded_course, run
from tools.course.store import tables

OLD = "The right rule, but no numbers."


@pytest.fixture
def course(tmp_path):
    return graded_course(tmp_path)


def rows(course):
    return tables.read_table(course.sheet("hw1")).rows


def save_as(course, encoding, comment, column="comment"):
    """Keep one student's rows, as the other's comment has letters that few encodings hold."""
    sheet = course.sheet("hw1")
    kept = [row for row in rows(course) if row["student"] == "student-b"]
    next(row for row in kept if row["comment"] == OLD)[column] = comment
    tables.write_table(sheet, list(dict.fromkeys([*kept[0], column])), kept)
    sheet.write_bytes(sheet.read_bytes().decode("utf-8-sig").encode(encoding, errors="replace"))


def comments(course):
    assert run("export", course.root) == 0
    return [row["comment"] for row in rows(course)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read(encoding, course):
    save_as(course, encoding, comment := "Да, très bien: ∂²/∂ν² ≥ 0 ✓ 李")
    assert comment in comments(course)


def test_a_western_sheet_keeps_its_names_answers_and_earlier_comments(course):
    save_as(course, "utf-8", "Très bien")
    assert "Très bien" in comments(course)
    sheet, before = course.sheet("hw1"), rows(course)
    tables.write_table(sheet, list(before[0]), before)
    sheet.write_bytes(sheet.read_bytes().decode("utf-8-sig").encode("cp1252", errors="replace"))
    assert "Zoë Müller" in [row["name"] for row in rows(course)]
    assert run("export", course.root) == 0
    assert any("ν" in row["comment"] for row in before)
    assert rows(course) == before


@pytest.mark.parametrize("comment", ["Très bien, à revoir", "Größe – 5 m², ±1°", "Explicação: não"])
def test_a_western_comment_is_read_as_excel_on_windows_saves_it(comment, course):
    save_as(course, "cp1252", comment, "comment")
    assert run("export", course.root) == 0
    course.sheet("hw1").unlink()
    assert run("export", course.root) == 0
    assert comment in [row["comment"] for row in rows(course)]


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1251", "Хорошо"),
        ("cp1251", "Да"),
        ("cp1253", "Σωστά"),
        ("cp1250", "Błąd w znaku"),
        ("gbk", "很好"),
        ("cp1252", "Хорошо"),  # which Excel turns into question marks
        ("utf-8-sig", "Très bien".encode().decode("cp1252")),
        ("utf-8-sig", "#NAME?"),  # what Excel makes of a comment that starts with a minus
    ],
)
def test_a_garbled_comment_is_refused(encoding, comment, course, capsys):
    before = course.history.path.read_bytes()
    save_as(course, encoding, comment)
    assert run("export", course.root) == 1 and "garbled" in capsys.readouterr().err
    assert course.history.path.read_bytes() == before


def test_a_comment_that_could_be_western_is_shown_as_it_was_read(course, capsys):
    save_as(course, "cp1250", "dobře")
    assert run("export", course.root) == 0 and "dobøe" in capsys.readouterr().out


def test_a_garbled_class_list_is_refused(course, tmp_path, capsys):
    (path := tmp_path / "class.csv").write_bytes("name,id\nИван Петров,1\n".encode("cp1251"))
    assert run("roster", course.root, path) == 1 and "CSV UTF-8" in capsys.readouterr().err
