"""No edit of the sheet, and no second command, changes a mark in silence."""

import subprocess
import sys

import pytest

from tests.course.support import grade_sheet, graded_course, page, run, save_rows, table, write_csv
from tools import ROOT
from tools.course.store import tables


@pytest.fixture
def course(tmp_path):
    return graded_course(tmp_path)


def edit(course, part, student="student-b", **values):
    """Change a row, or with no values delete it, and export."""
    rows = table(sheet := course.sheet("hw1"))
    (row,) = [row for row in rows if (row["student"], row["part"]) == (student, part)]
    row |= values
    save_rows(sheet, [other for other in rows if values or other is not row])
    return run("export", course.root)


def total(course, student="student-b"):
    return grade_sheet(course)[student]["hw1 total"]


@pytest.mark.parametrize(("keep", "expected"), [("recorded", "13.5"), ("sheet", "11.5")])
def test_a_stale_sheet_is_a_conflict(course, capsys, keep, expected):
    earlier = (sheet := course.sheet("hw1")).read_bytes()
    assert edit(course, "symmetry", points="4") == 0
    sheet.write_bytes(earlier)
    assert run("export", course.root) == 1
    assert "the sheet has 2 " in capsys.readouterr().err and total(course) == "13.5"
    assert run("resolve", course.root, "hw1", keep) == run("export", course.root) == 0
    assert total(course) == expected


def test_two_markers_copies_are_merged(course):
    for student in ("student-a", "student-b"):
        edit(course, "curves", student, points="", comment="")
    assert total(course) == ""
    shared = (sheet := course.sheet("hw1")).read_bytes()
    edit(course, "curves", "student-a", points="1")
    sheet.write_bytes(shared)
    assert edit(course, "curves", points="3") == 0
    assert (total(course, "student-a"), total(course)) == ("18", "14")


@pytest.mark.parametrize("values", [{}, {"points": ""}])
def test_an_override_is_withdrawn_by_deleting_or_emptying_its_row(course, values):
    assert edit(course, "quadratic", **values) == run("export", course.root) == 0
    assert total(course) == "10.5"
    assert run("undo", course.root, len(course.history.events)) == 0
    assert total(course) == "11.5"


def test_part_of_a_sheet_withdraws_nothing(course):
    sheet = course.sheet("hw1")
    save_rows(sheet, [row for row in table(sheet) if row["part"] == "curves"])
    assert run("export", course.root) == 0 and total(course) == "11.5"


def test_every_change_is_listed_and_only_the_latest_can_be_undone(course, capsys):
    edit(course, "curves", points="1")
    edit(course, "curves", points="2")
    capsys.readouterr()
    assert run("history", course.root, "hw1", "--student", "student-b") == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if "for curves" in line]
    assert [line.split('"points": ')[1][:3] for line in lines] == ["0.5", "1.0", "2.0"]
    assert run("undo", course.root, lines[1].split()[0]) == 1
    assert run("undo", course.root, lines[2].split()[0]) == 0 and total(course) == "12"


def test_feedback_follows_the_marks_and_opens_with_them(course):
    edit(course, "quadratic", points="2", comment="-1 for 2*a*b\n-1 for t*u: $-x^2$.")
    html = page(course, "hw1", "student-b")
    rows = {row.td.text: " ".join(row.text.split()) for row in html.select("#summary tr")[1:]}
    assert len(rows) == 8 and "Score: 12.5" in html.text
    assert "2 / 2" in rows["quadratic"] and "overruled the check, which gave 0" in rows["quadratic"]
    assert "0 / 3" in rows["leave-one-out"] and len(rows["leave-one-out"]) > 40
    assert "-1 for 2*a*b -1 for t*u" in rows["quadratic"]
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
    rows = table(sheet := course.sheet("capstone"))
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
    shared = (sheet := course.sheet("hw1")).read_bytes()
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
    rows = table(sheet := course.sheet("hw1"))
    save_rows(sheet, [*rows, rows[0] | {"part": "quadratic", "points": "1"}])
    run("export", course.root)
    row = grade_sheet(course)[rows[0]["student"]]
    assert (row["hw1 total"], row["hw1 notes"]) == ("19", "")


def test_two_markers_overrides_of_one_check_conflict(course):
    rows = table(sheet := course.sheet("hw1"))
    for points, status in [("1", 0), ("0", 1)]:
        save_rows(sheet, [*rows, {"student": "student-a", "part": "quadratic", "points": points}])
        assert run("export", course.root) == status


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


def test_a_sheet_saved_while_a_command_runs_is_read_and_not_overwritten(course, monkeypatch):
    rows, as_csv = table(sheet := course.sheet("hw1")), tables.as_csv

    def saving_meanwhile(*arguments):
        monkeypatch.setattr(tables, "as_csv", as_csv)
        save_rows(sheet, [r | {"points": "0"} if r["part"] == "curves" else r for r in rows])
        return as_csv(*arguments)

    monkeypatch.setattr(tables, "as_csv", saving_meanwhile)
    assert edit(course, "symmetry", "student-a", comment="Typed first.") == 1  # stale by then
    assert [row["points"] for row in table(sheet) if row["part"] == "curves"] == ["0"] * 3
    assert run("resolve", course.root, "hw1", "recorded") == 0
    assert (total(course, "student-a"), total(course)) == ("17", "11")


def test_a_sheet_with_no_revision_fills_gaps_but_replaces_no_mark(course):
    edit(course, "curves", points="")
    for part, status in [("symmetry", 1), ("quadratic", 1), ("step", 0)]:
        write_csv(course.sheet("hw1"), [["student", "part", "points"], ["student-b", part, "0"]])
        assert run("export", course.root) == status


def test_a_mark_for_a_pairs_second_copy_is_said_not_to_count(course, capsys):
    run("pair", course.root, "hw1", "student-a", "student-b")
    assert edit(course, "curves", points="0") == 0 and total(course) == "20"
    assert "student-a's work counts" in capsys.readouterr().out
    reviews = {row["student"]: row["review"] for row in table(course.sheet("hw1"))}
    assert "does not count" in reviews["student-b"] and not reviews["student-a"]


@pytest.mark.parametrize("name", ["private/data.csv", "inbox/a.csv", "../class.csv", "a.txt"])
def test_the_grades_replace_no_other_file(course, name):
    (path := course.root / name).write_text("name,id\nAda,1\n", encoding="utf-8")
    assert run("export", course.root, "--output", path) == 1
    assert path.read_text(encoding="utf-8") == "name,id\nAda,1\n"
    for _ in range(2):
        assert run("export", course.root, "--output", course.root.parent / "all.csv") == 0
