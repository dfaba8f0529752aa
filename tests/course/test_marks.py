"""No edit of the sheet, and no second command, changes a mark in silence."""

import subprocess
import sys
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from tests.course.support import grade_sheet, graded_course, page, run, save_rows, table, write_csv
from tools import ROOT
from tools.course import CourseError
from tools.course.commands.marking_server import MarkingServer
from tools.course.marks import given as marks
from tools.course.pages import marking, rendering
from tools.course.store.history import History


@pytest.fixture
def course(tmp_path):
    course = graded_course(tmp_path)
    assert run("export", course.root) == 0
    return course


def edit(course, part, student="student-b", **values):
    """Change a row, or with no values delete it, and export."""
    rows = table(sheet := marks.sheet(course, "hw1"))
    (row,) = [row for row in rows if (row["student"], row["part"]) == (student, part)]
    row |= values
    save_rows(sheet, [other for other in rows if values or other is not row])
    return run("export", course.root)


def total(course, student="student-b"):
    return grade_sheet(course)[student]["hw1 total"]


@pytest.mark.parametrize("is_from_the_first_edition", [False, True])
@pytest.mark.parametrize(("keep", "expected"), [("recorded", "13.5"), ("sheet", "11.5")])
def test_a_stale_sheet_is_a_conflict(tmp_path, capsys, is_from_the_first_edition, keep, expected):
    course = graded_course(tmp_path)
    if not is_from_the_first_edition:
        run("export", course.root)
    earlier = (sheet := marks.sheet(course, "hw1")).read_bytes()
    run("export", course.root)
    assert edit(course, "symmetry", points="4") == 0
    sheet.write_bytes(earlier)
    assert run("export", course.root) == 1
    assert "the sheet has 2 " in capsys.readouterr().err and total(course) == "13.5"
    assert run("resolve", course.root, "hw1", keep) == run("export", course.root) == 0
    assert total(course) == expected


def test_an_edit_that_a_first_edition_sheet_still_holds_is_taken(tmp_path):
    course = graded_course(tmp_path)
    assert edit(course, "symmetry", points="4") == 0 and total(course) == "13.5"


def test_two_markers_copies_are_merged(course):
    for student in ("student-a", "student-b"):
        edit(course, "curves", student, points="", comment="")
    assert total(course) == ""
    shared = (sheet := marks.sheet(course, "hw1")).read_bytes()
    edit(course, "curves", "student-a", points="1")
    sheet.write_bytes(shared)
    assert edit(course, "curves", points="3") == 0
    assert (total(course, "student-a"), total(course)) == ("18", "14")


@pytest.mark.parametrize("values", [{}, {"points": ""}])
def test_an_override_is_withdrawn_by_deleting_or_emptying_its_row(course, values):
    assert edit(course, "quadratic", **values) == run("export", course.root) == 0
    assert total(course) == "10.5"
    assert run("undo", course.root, len(History(course).events)) == 0
    assert total(course) == "11.5"


def test_part_of_a_sheet_withdraws_nothing(course):
    sheet = marks.sheet(course, "hw1")
    save_rows(sheet, [row for row in table(sheet) if row["part"] == "curves"])
    assert run("export", course.root) == 0 and total(course) == "11.5"


def test_every_change_is_listed_and_only_the_latest_can_be_undone(course, capsys):
    edit(course, "curves", points="1")
    edit(course, "curves", points="2")
    capsys.readouterr()
    assert run("history", course.root, "hw1", "--student", "student-b") == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if "curves" in line]
    assert [line.split('"points": ')[1][:3] for line in lines] == ["0.5", "1.0", "2.0"]
    assert run("undo", course.root, lines[1].split()[0]) == 1
    assert run("undo", course.root, lines[2].split()[0]) == 0 and total(course) == "12"


def test_feedback_follows_the_marks_and_opens_with_them(course):
    edit(course, "quadratic", points="2", comment="Right up to a *sign*: $-x^2$.")
    html = page(course, "hw1", "student-b")
    rows = {row.td.text: " ".join(row.text.split()) for row in html.select("#summary tr")[1:]}
    assert len(rows) == 8 and "Score: 12.5" in html.text
    assert "2 / 2" in rows["quadratic"] and "overruled the check, which gave 0" in rows["quadratic"]
    assert "0 / 3" in rows["leave-one-out"] and len(rows["leave-one-out"]) > 40
    assert html.select("#summary math") and not html.select("script, link, [src^=http]")


def test_an_unknown_time_holds_a_total_back_until_it_is_given(course):
    assert run("deadline", course.root, "hw1", "2020-03-02", "--per-day", "30") == 0
    assert total(course) == "" and "when" in grade_sheet(course)["student-b"]["hw1 notes"]
    assert run("sent", course.root, "hw1", "2020-03-04 00:01", "student-b") == 0
    assert run("sent", course.root, "hw1", "2020-03-02 23:59") == 0
    assert (total(course, "student-a"), total(course)) == ("20", "0")


def test_a_deadline_that_moves_keeps_its_rule_and_overtakes_an_extension(course):
    run("deadline", course.root, "hw1", "2020-03-02", "--per-day", "10")
    run("extend", course.root, "hw1", "student-a", "2020-03-04")
    run("deadline", course.root, "hw1", "2020-03-09")
    run("sent", course.root, "hw1", "2020-03-10")
    assert (total(course, "student-a"), total(course)) == ("18", "9.5")
    assert run("extend", course.root, "hw1", "student-a", "2020-03-08") == 1


def capstone(course, **points):
    run("add", course.root, "capstone", 40)
    rows = table(sheet := marks.sheet(course, "capstone"))
    save_rows(sheet, [row | {"points": points.get(row["student"][-1], "")} for row in rows])
    run("deadline", course.root, "capstone", "2020-03-02", "--per-day", "10")


def test_a_pairs_capstone_is_dated_through_either_partner(course):
    capstone(course, a="30")
    run("pair", course.root, "capstone", "student-a", "student-b")
    run("sent", course.root, "capstone", "2020-03-03", "student-b")
    assert [row["capstone total"] for row in grade_sheet(course).values()] == ["26", "26", ""]


def test_a_merged_row_brings_its_decisions(course):
    capstone(course, b="30")
    run("extend", course.root, "capstone", "student-b", "2020-03-03")
    run("sent", course.root, "capstone", "2020-03-04", "student-b")
    run("pair", course.root, "capstone", "student-b", "Zoe Muller")
    assert run("settle", course.root, "student-b", "student-a") == run("export", course.root) == 0
    assert [row["capstone total"] for row in grade_sheet(course).values()] == ["26", "26"]


def test_marks_typed_for_a_row_that_has_gone_are_not_dropped(course, capsys):
    edit(course, "curves", points="")
    shared = (sheet := marks.sheet(course, "hw1")).read_bytes()
    run("settle", course.root, "student-b", "-")
    sheet.write_bytes(shared)
    assert edit(course, "curves", points="1") == 1 and "student-b" in capsys.readouterr().err


def test_a_student_without_work_can_be_given_0_and_the_hand_back_follows(course, tmp_path):
    listed = write_csv(tmp_path / "c.csv", [["name", "hw1"], ["Cy", ""]])
    run("roster", course.root, listed)
    assert run("sent", course.root, "hw1", "2020-03-03", "cy") == 1
    run("adjust", course.root, "hw1", "cy", "0", "nothing came")
    run("handback", course.root, "hw1", listed)
    assert table(returned := course.root / "handback/hw1/c.csv") == [{"name": "Cy", "hw1": "0"}]
    run("adjust", course.root, "hw1", "cy", "9", "on paper")
    assert not returned.exists() and "on paper" in page(course, "hw1", "cy").text


def test_an_override_may_be_typed_over_a_copy_of_another_row(course):
    rows = table(sheet := marks.sheet(course, "hw1"))
    save_rows(sheet, [*rows, rows[0] | {"part": "quadratic", "points": "1"}])
    run("export", course.root)
    row = grade_sheet(course)[rows[0]["student"]]
    assert (row["hw1 total"], row["hw1 notes"]) == ("19", "")


def test_two_markers_overrides_of_one_check_conflict(course):
    rows = table(sheet := marks.sheet(course, "hw1"))
    for points, status in [("1", 0), ("0", 1)]:
        save_rows(sheet, [*rows, {"student": "student-a", "part": "quadratic", "points": points}])
        assert run("export", course.root) == status


def test_a_lost_gradebook_is_not_a_class_of_zeros(course, capsys):
    (course.root / "gradebook.db").unlink()
    assert run("export", course.root) == 1 and "gradebook.db" in capsys.readouterr().err


def test_the_marking_page_refuses_a_mark_for_work_that_has_left_it(course):
    run("settle", course.root, "student-b", "-")
    typed = {"shown student-b": '["", "", "v"]', "points student-b": "1", "comment student-b": ""}
    with pytest.raises(CourseError, match="student-b has left"):
        marking.save(course, "hw1", "curves", typed)


def test_the_marking_page_says_that_it_saved_when_only_the_export_fails(course):
    edit(course, "curves", points="1", comment="")
    capstone(course, a="many")
    typed = {"shown student-b": '["1", "", "v"]', "points student-b": "2", "comment student-b": ""}
    with MarkingServer(course, "hw1") as server:
        threading.Thread(target=server.handle_request).start()
        browser = HTTPConnection("127.0.0.1", server.server_port)
        browser.request("POST", f"/{server.secret}/curves", urlencode(typed))
        assert b"Your marks are saved" in browser.getresponse().read()
    marks.sheet(course, "capstone").unlink()
    assert run("export", course.root) == 0 and total(course) == "13"


def test_a_second_command_waits_for_the_first(course):
    words = ["adjust", str(course.root), "hw1", "student-b", "1", "bonus"]
    program = "import sys; from tests.course.support import run; sys.exit(run(*sys.argv[1:]))"
    with course.lock:
        second = subprocess.Popen(
            [sys.executable, "-c", program, *words], cwd=ROOT, stdout=subprocess.PIPE, text=True
        )
        assert "Waiting" in second.stdout.readline()
        edit(course, "curves", points="1.5")
    second.communicate()
    assert second.returncode == 0 and total(course) == "13.5"


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        r"$\text{<script>x</script>}$",
        r"$\href{javascript:x}{y}$",
        "[y](javascript:x)",
        "![y](https://example.org/y.png)",
        r"$\frac{<script>$",
    ],
)
def test_a_students_text_neither_runs_nor_fetches(text):
    html = rendering.markdown(text)
    assert not any(part in html for part in ("<script", "href=", "src="))
