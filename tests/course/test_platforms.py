"""What a platform's sheet says is read, and only this assignment's marks go back."""

import shutil
import zipfile

import pytest

from tests.course import platforms
from tests.course.support import (
    answering,
    grade_sheet,
    hand_in,
    quiz_course,
    run,
    save_rows,
    table,
    write_csv,
)
from tools.course.commands import opening

NAMES = {101: "Ada One", 102: "Bo Two", 103: "Cy Three", 104: "Di Four"}
DUE, SENT = "Sunday, 1 March 2020, 5:00 PM", "Tuesday, 3 March 2020, 4:00 PM"
LATER = "Wednesday, 4 March 2020, 5:00 PM"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The first three have earned 5 points. The last has sent nothing."""
    course = quiz_course(tmp_path_factory.mktemp("course"))
    for number, name in list(NAMES.items())[:3]:
        path = f"{name}_{number}_assignsubmission_file/quiz.ipynb"
        hand_in(course, "quiz", path, answering(course, "quiz"))
    assert run("grade", course.root, "quiz") == 0
    save_rows(sheet := course.sheet("quiz"), [row | {"points": "2"} for row in table(sheet)])
    assert run("export", course.root) == 0
    return course.root


@pytest.fixture
def course(marked, tmp_path):
    return opening.load(shutil.copytree(marked, tmp_path / "course"))


def worksheet(course, changes, renamed=None):
    """Take the cells that differ from the usual, by participant and heading."""
    people = [(n, name, f"{n}@example.org", SENT * (n < 104)) for n, name in NAMES.items()]
    headings, *rows = platforms.moodle_sheet(people)
    headings = [*headings[:4], "Due date", *headings[4:]]
    for number, row in zip(NAMES, rows, strict=True):
        row.insert(4, DUE)
        for heading, value in changes.get(number, {}).items():
            row[headings.index(heading)] = value
    headings = [(renamed or {}).get(heading, heading) for heading in headings]
    path = write_csv(course.root.parent / "m.csv", [headings, *rows])
    assert run("roster", course.root, path) == 0
    assert run("deadline", course.root, "quiz", "2020-03-01 17:00", "--per-day", 10) == 0
    return path


def handed_back(course, path):
    assert run("handback", course.root, "quiz", path) == 0
    return platforms.moodle_takes_grades(course.root / "handback/quiz/m.csv")


def test_moodles_extensions_and_overrides_count(course):
    extended = {"Status": f"Submitted for grading - Extension granted until: {LATER} - Graded"}
    path = worksheet(course, {101: extended, 102: {"Due date": LATER}})
    assert [row["quiz total"] for row in grade_sheet(course).values()] == ["5", "5", "4", ""]
    assert handed_back(course, path) == {101: 5, 102: 5, 103: 4}


def test_the_extension_of_a_partner_who_sent_nothing_counts(course):
    path = worksheet(course, {104: {"Status": f"No submission - Extension granted until: {LATER}"}})
    assert run("pair", course.root, "quiz", "Cy Three", "Di Four") == 0
    assert handed_back(course, path) == {101: 4, 102: 4, 103: 5, 104: 5}


@pytest.mark.parametrize(
    "status",
    ["Extension granted until: 4 March", "Verlängertes Abgabeende bis: 4. März 2020, 17:00"],
)
def test_an_extension_that_cannot_be_read_holds_the_total_back(course, status):
    path = worksheet(course, {101: {"Status": status}})
    assert handed_back(course, path) == {102: 4, 103: 4}
    assert run("extend", course.root, "quiz", "Ada One", "2020-03-04 17:00") == 0
    assert handed_back(course, path)[101] == 5


def test_a_draft_waits_and_a_locked_grade_is_left(course, capsys):
    changes = {101: {"Status": "Draft (not submitted)"}, 102: {"Grade can be changed": "No"}}
    assert handed_back(course, path := worksheet(course, changes)) == {103: 4}
    report = capsys.readouterr().out
    assert "draft" in report and "locked" in report
    assert run("sent", course.root, "quiz", "2020-03-01 12:00", "Ada One") == 0
    assert handed_back(course, path) == {101: 5, 103: 4}


def test_a_scale_takes_only_its_own_items(course, capsys):
    def on_the_scale(items):
        changes = {number: {"Maximum Grade": items} for number in NAMES}
        return worksheet(course, changes, {"Maximum Grade": "Scale"})

    assert run("handback", course.root, "quiz", on_the_scale("Fail\nPass\nMerit")) == 1
    assert (
        "Fail, Pass, Merit" in capsys.readouterr().err and not (course.root / "handback").exists()
    )
    assert handed_back(course, on_the_scale("3\n4\n5")) == {101: 4, 102: 4, 103: 4}


def test_canvas_gets_one_column_and_keeps_its_excusals(course, tmp_path):
    people = [(name, number, f"{number}@example.org") for number, name in NAMES.items()]
    rows = platforms.canvas_sheet(people, {"Midterm (11)": "50.00", "quiz (12)": "5.00"})
    rows[4][6] = "EX"
    assert run("roster", course.root, path := write_csv(tmp_path / "c.csv", rows)) == 0
    assert run("handback", course.root, "quiz", path) == 0
    headings, *returned = platforms.cells(course.root / "handback/quiz/c.csv")
    assert headings == [*platforms.CANVAS, "quiz (12)"]
    assert {row[1]: row[5] for row in returned if row[1]} == {"101": "5", "102": "EX", "103": "5"}
    excused = grade_sheet(course)["bo-two"]
    assert (excused["quiz status"], excused["quiz total"]) == ("excused", "")
    rows[4][6] = ""
    assert run("handback", course.root, "quiz", write_csv(path, rows)) == 0
    assert grade_sheet(course)["bo-two"]["quiz total"] == "5"


def test_another_platforms_sheet_goes_back_without_its_other_marks(course, tmp_path):
    headings = ["OrgDefinedId", "Last Name", "First Name", "Midterm Points Grade"]
    headings += ["quiz Points Grade <Numeric MaxPoints:5>", "End-of-Line Indicator"]
    path = write_csv(tmp_path / "b.csv", [headings, ["#7", "One", "Ada", "31", "", "#"]])
    assert run("roster", course.root, path) == run("handback", course.root, "quiz", path) == 0
    assert platforms.cells(course.root / "handback/quiz/b.csv")[1] == ["#7", "One", "Ada", "5", "#"]


def test_a_hand_back_deletes_only_its_own_files(course):
    handed_back(course, path := worksheet(course, {}))
    with zipfile.ZipFile((folder := course.root / "handback/quiz") / "feedback.zip") as archive:
        archive.extractall(folder / "feedback")
    (folder / "notes.csv").write_text("mine", encoding="utf-8")
    handed_back(course, path)
    assert run("adjust", course.root, "quiz", "Ada One", "-1", "viva") == 0
    assert sorted(path.name for path in folder.iterdir()) == ["feedback", "notes.csv"]


def test_the_zip_shows_the_hidden_checks_only_when_told_itself(course):
    path = worksheet(course, {})
    assert run("feedback", course.root, "quiz", "--show-hidden") == 0
    for flags in ([], ["--show-hidden"]):
        assert run("handback", course.root, "quiz", path, *flags) == 0
        pages = platforms.moodle_takes_files(course.root / "handback/quiz/feedback.zip")
        assert ("still squared" in pages[101]) == bool(flags)
