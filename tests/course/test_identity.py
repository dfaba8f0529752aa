"""Whose each file is, with a roster and without. Nothing here runs a notebook."""

import copy
import os
import shutil

import openpyxl
import pytest

from tests.course import platforms
from tests.course.support import cell, grade_sheet, graded_course, handout, run, write_csv
from tools.course import CourseError
from tools.course.assignments import versions
from tools.course.intake import arrivals, receiving, records
from tools.course.people import class_lists
from tools.course.store import dates

CLASS = [
    ["Name", "Student ID", "Username"],
    ["Ada King", "20261234", "ada_king"],
    ["Bo King", "20265678", "bo_king"],
    ["Sam Lee", "20260001", "sl1"],
    ["Sam Lee", "20260002", "sl2"],
    ["Zoë Núñez", "00123456", "zn"],
]
ADA, BO, SAM_1, SAM_2 = "ada-king", "bo-king", "sam-lee-20260001", "sam-lee-20260002"
ATTEMPT = "attempt_2026-01-31-23-59-59_hw1.ipynb"


@pytest.fixture
def course(tmp_path):
    course = graded_course(tmp_path)
    for name in ("received", "inbox", "marks", "feedback"):
        shutil.rmtree(course.root / name)
    course.history.path.write_bytes(b"")
    return course


@pytest.fixture
def enrolled(course, tmp_path):
    assert run("roster", course.root, write_csv(tmp_path / "class.csv", CLASS)) == 0
    return course


def send(course, files, modified=None):
    """Take each file's typed name. Return whose the course finds it, and what it passes over."""
    blank, inbox = handout(course, "hw1"), course.root / "inbox" / "hw1"
    shutil.rmtree(inbox, ignore_errors=True)
    for path, typed in files.items():
        notebook = copy.deepcopy(blank)
        cell(notebook, "student").source = f"STUDENT = {typed!r}"
        cell(notebook, "curves").source = path
        versions.write(notebook, inbox / path)
        if path.endswith(".yml"):
            (inbox / path).write_text(typed, encoding="utf-8")
        if modified:
            os.utime(inbox / path, (modified, modified))
    left = dict(receiving.receive(course, "hw1", [inbox]))
    owners = {a.path: a.owner(course.history) for a in arrivals.load(course, "hw1")}
    return [owners[path] for path in files if path in owners], left


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Ada King/hw1 (2).ipynb": "Bo", "Ada King/hw1.ipynb": "Bo"}, [ADA, ADA]),
        ({"hw1_Bo King (1).ipynb": "", "Copy of HW1-s123.ipynb": ""}, [BO, "s123"]),
        ({"hw1 (2).ipynb": "", "hw1-1.ipynb": "", "late/bo.ipynb": ""}, ["", "", "bo"]),
        ({"mine.ipynb": "Ada King"}, [ADA]),
        ({"week 3/s 1a/hw1.ipynb": "", "week 3/s 2a/hw1.ipynb": ""}, ["s-1a", "s-2a"]),
        ({"Ada New/hw1.ipynb": "", "Ada Old/hw1.ipynb": ""}, ["ada-new", "ada-old"]),
        ({f"Homework 1_ada_king_{ATTEMPT}": "", f"HW_1_bo_king_{ATTEMPT}": ""}, [ADA, BO]),
        ({"homework_1_20261234_Cy.ipynb": "Cy", "homework_1_20265678_D.ipynb": "Di"}, ["cy", "di"]),
        ({"lab_1_20261234_a.ipynb": "Cy", "lab_1_20265678_b.ipynb": "Di"}, ["cy", "di"]),
        ({"stat_451_2026_s1/Ada King_7_assignsubmission_file/a.ipynb": ""}, [ADA]),
        ({"STAT_451_2026_S1/kingada_LATE_77_90210_hw1-2.ipynb": ""}, ["kingada"]),
        ({"Ada King_7_assignsubmission_file_hw1.ipynb": "Bo"}, [ADA]),
        (
            {
                "Ada King_7_assignsubmission_file/a.ipynb": "",
                "Ada_7_assignsubmission_file_/a.ipynb": "",
            },
            [ADA, ADA],
        ),
        ({"leesam_7_9001_a.ipynb": "", "leesam_8_9002_a.ipynb": ""}, ["leesam-7", "leesam-8"]),
        (
            {"anon_12345_9001_a.ipynb": "Ada", "LATE_anon_aB3xY_9002_a.ipynb": "Bo"},
            ["anon-12345", "anon-ab3xy"],
        ),
        ({"group1_101_55501_hw1.ipynb": "Ada"}, ["group1"]),
        (
            {
                "12-45 - Ada King - Dec 7, 2024 915 PM/a.ipynb": "",
                "12-45 - Ada King - Dec 8, 2024 115 AM - a.ipynb": "",
            },
            [ADA, ADA],
        ),
        ({"submission_9001/hw1.ipynb": "Ada King", "submission_9002/hw1.ipynb": ""}, [ADA, ""]),
        (
            {
                "export/submission_9001/hw1.ipynb": "",
                "export/submission_metadata.yml": (
                    "submission_9001:\n  :submitters:\n  - :name: Bo King\n    :sid: '5'\n"
                    "  :created_at: 2026-01-31 23:59:59.000000000 Z\n"
                ),
            },
            [BO],
        ),
    ],
)
def test_without_a_roster_no_two_students_are_merged(course, files, expected):
    assert send(course, files)[0] == expected


@pytest.mark.parametrize(
    ("path", "typed", "expected"),
    [
        ("hw1.ipynb", "KING, Ada", ADA),
        ("homework_1_20265678_B.ipynb", "", BO),
        ("Sam Lee/hw1.ipynb", "20260002", SAM_2),
        ("kingada_77_90210_hw1.ipynb", "", ADA),
        (f"Homework 1_sl1_{ATTEMPT}", "Sam Lee", SAM_1),
        ("Participant_9_assignsubmission_file/a.ipynb", "Ada King", "participant-9"),
        ("Sam Lee_9_assignsubmission_file/a.ipynb", "", ""),
        ("Sam Lee/hw1.ipynb", "", ""),
        ("hw1.ipynb", "Ada", ""),
        ("Ada King Smith.ipynb", "", ""),
        ("Bo King/hw1.ipynb", "Ada King", ""),
        ("Cy Young/hw1.ipynb", "Ada King", ""),
    ],
)
def test_with_a_roster_a_file_is_matched_or_listed(enrolled, path, typed, expected):
    owners, left = send(enrolled, {path: typed})
    assert owners == [expected]
    assert bool(expected) != ("settle" in left.get(path, ""))


def test_a_doubt_is_settled_once_and_can_be_undone(enrolled):
    _, left = send(enrolled, {"leesam_8_9002_a.ipynb": ""})
    code = left["leesam_8_9002_a.ipynb"].split("settle ")[1].split()[0]
    assert send(enrolled, {"Ada King.ipynb": ""})[1] == left  # it is not forgotten
    assert run("settle", enrolled.root, code, "Sam Lee") == 1
    assert run("settle", enrolled.root, code, "sl2") == 0
    assert send(enrolled, {"leesam_8_9007_b.ipynb": ""}) == ([SAM_2], {})
    (event,) = [event for event in enrolled.history.events if code in event.what]
    assert run("undo", enrolled.root, event.number) == 0
    assert grade_sheet(enrolled)[SAM_2]["hw1 status"] == "no submission"


def test_moodles_number_must_belong_to_the_name(course, tmp_path):
    sheet = platforms.moodle_sheet([(7, "Ada King", "a@example.org", "")])
    assert run("roster", course.root, write_csv(tmp_path / "m.csv", sheet)) == 0
    assert send(course, {"Team 1_7_assignsubmission_file/a.ipynb": ""})[0] == [""]


def test_a_download_that_is_not_unpacked_in_full_is_listed_and_is_no_student(course, tmp_path):
    notebook = versions.text(handout(course, "hw1"))
    members = {"Ada/hw1.ipynb": notebook, "Bo/hw1.ipynb": notebook, "Bo/venv/a.py": ""}
    left = receiving.receive(course, "hw1", [platforms.zip_up(tmp_path / "ML 101.zip", members)])
    assert list(dict(left)) == ["ML 101.zip"] and list(records.load(course, "hw1")) == ["ada", "bo"]


def test_two_spellings_are_pointed_out_and_can_be_merged(course, capsys):
    send(course, {"a.ipynb": "Ada King", "b.ipynb": "King, Ada"})
    assert run("export", course.root) == 0
    assert "`settle king-ada ada-king`" in capsys.readouterr().out
    assert run("settle", course.root, "king-ada", ADA) == 0
    assert list(grade_sheet(course)) == [ADA]


def test_a_folders_name_used_again_by_somebody_else_is_listed(course):
    send(course, {"week 3/a.ipynb": "Ada"})
    assert send(course, {"week 3/b.ipynb": "Bo"})[0] == [""]


def test_an_older_notebook_replaces_nothing_but_can_be_chosen(course):
    def counts():
        return records.load(course, "hw1")["ada"].counted.path

    send(course, {"new.ipynb": "Ada"}, modified=2e9)
    _, left = send(course, {"old.ipynb": "Ada"}, modified=1e9)
    assert counts() == "new.ipynb" and "choose" in left["old.ipynb"]
    assert run("choose", course.root, "hw1", "Ada", "old.ipynb") == 0
    send(course, {"new.ipynb": "Ada"}, modified=2e9)
    assert counts() == "old.ipynb"
    assert run("undo", course.root, len(course.history.events)) == 0
    assert counts() == "new.ipynb"


def test_a_roster_that_comes_late_keeps_the_marks(tmp_path):
    course = graded_course(tmp_path)
    assert run("roster", course.root, write_csv(tmp_path / "c.csv", [["Muller, Zoe"], ["Cy"]])) == 0
    sheet = grade_sheet(course)
    assert sheet["zoe-muller-fd719c"]["hw1 total"] == "15.5"
    assert (sheet["student-a"]["hw1 total"], sheet["student-a"]["ids"]) == (
        "20",
        "not on the roster",
    )
    assert sheet["cy"]["hw1 status"] == "no submission"


def test_namesakes_on_a_second_list_are_not_guessed(enrolled, tmp_path, capsys):
    sheet = platforms.moodle_sheet([(n, "Sam Lee", f"{n}@example.org", "") for n in (7, 8)])
    path = write_csv(tmp_path / "m.csv", sheet)
    capsys.readouterr()
    assert run("roster", enrolled.root, path) == 0
    code = capsys.readouterr().out.split("settle ")[1].split()[0]
    assert run("settle", enrolled.root, code, SAM_2) == run("roster", enrolled.root, path) == 0
    assert send(enrolled, {"Sam Lee_8_assignsubmission_file/a.ipynb": ""})[0] == [SAM_1]


def worksheet(course, *rows):
    return write_csv(course.root.parent / "m.csv", platforms.moodle_sheet(rows, "20.00"))


def test_a_worksheet_corrects_a_match_that_rested_on_a_name(course):
    rows = [(n, "Sam Lee", f"sl{n}@example.org", "") for n in (1, 7, 8)]
    run("roster", course.root, worksheet(course, rows[0]))
    assert send(course, {"Sam Lee_8_assignsubmission_file/a.ipynb": ""})[0] == ["sam-lee"]
    assert run("roster", course.root, worksheet(course, *rows)) == 0
    sheet = grade_sheet(course)
    assert sheet["sam-lee"]["hw1 status"] == "no submission" != sheet["sam-lee-sl8"]["hw1 status"]


def test_a_file_settled_against_the_worksheet_goes_to_neither_student(course, capsys):
    rows = [(n, "Sam Lee", f"sl{n}@example.org", "") for n in (7, 8)]
    listed = [["name", "email"], *(row[1:3] for row in rows)]
    run("roster", course.root, write_csv(course.root.parent / "c.csv", listed))
    paths = {n: f"Sam Lee_{n}_assignsubmission_file/a.ipynb" for n in (7, 8)}
    send(course, dict.fromkeys(paths.values(), ""))
    for n, path in paths.items():
        run("settle", course.root, path, f"sl{15 - n}@example.org")
    assert run("handback", course.root, "hw1", worksheet(course, *rows)) == 0
    assert "may be sam-lee-sl7 or sam-lee-sl8" in capsys.readouterr().out
    assert grade_sheet(course)["sam-lee-sl7"]["ids"] == "sl7@example.org"


def test_a_groups_mark_does_not_go_to_the_participant_of_its_number(course):
    download = {"Team 1_7_assignsubmission_file/a.pdf": "%PDF"}
    run("grade", course.root, "hw1", platforms.zip_up(course.root.parent / "a.zip", download))
    run("adjust", course.root, "hw1", "team-1", "12", "on paper")
    for name, expected in {"Ada King": {}, "Team 1": {7: 12}}.items():
        assert run("handback", course.root, "hw1", worksheet(course, (7, name, "", ""))) == 0
        assert platforms.moodle_takes_grades(course.root / "handback/hw1/m.csv") == expected


def test_another_classs_sheet_enrols_nobody(enrolled, capsys):
    assert run("handback", enrolled.root, "hw1", worksheet(enrolled, (1, "Cy", "c@x", ""))) == 1
    assert "another" in capsys.readouterr().err and "cy" not in grade_sheet(enrolled)


def test_a_worksheet_dates_only_the_upload_that_it_knew(course, monkeypatch):
    def on(day, typed=None, uploaded=None):
        monkeypatch.setattr(dates, "now", lambda: f"2020-03-{day:02}T12:00:00")
        if typed:
            send(course, {"Ada King_7_assignsubmission_file/a.ipynb": typed})
        row = 7, "Ada King", "a@example.org", f"{uploaded} March 2020, 9:00 AM"
        assert run("roster", course.root, worksheet(course, row)) == 0
        return grade_sheet(course)["ada-king"]["hw1 notes"]

    run("deadline", course.root, "hw1", "2020-03-03", "--per-day", "10")
    assert on(2, "Ada", uploaded=1) == "run `grade` again"
    assert "when was it sent?" in on(6, "Ada King", uploaded=1)
    assert "2 days late" in on(7, uploaded=5)
    assert "2 days late" in on(8, uploaded=1)
    assert "later upload" in (notes := on(10, uploaded=9)) and "days late" not in notes


def test_a_canvas_student_may_sign_in_two_ways(course):
    files = {"kingada_77_9001_a.ipynb": "Ada", "kingada_77_9002_a.ipynb": "Ada King"}
    assert send(course, files)[0] == ["kingada"] * 2


def test_a_path_that_two_files_had_settles_neither(course):
    send(course, {"hw1.ipynb": "Ada"})
    send(course, {"hw1.ipynb": "Bo"})
    assert run("settle", course.root, "hw1.ipynb", "Bo") == 1


def test_undoing_a_students_only_notebook_does_not_lose_it(course):
    send(course, {"a.ipynb": "Ada"})
    assert run("undo", course.root, 1) == 0 and records.load(course, "hw1")["ada"].current


def entries(path):
    return [(entry.name, entry.keys) for entry in class_lists.read(path).entries]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_list_is_read_however_it_was_saved(tmp_path, encoding, separator):
    untidy = [
        ["Class of 2027"],
        [],
        [f" {heading.upper()}" for heading in CLASS[0]],
        *CLASS[1:],
        [""],
    ]
    saved = write_csv(tmp_path / "b.csv", untidy, encoding, delimiter=separator)
    assert entries(saved) == entries(write_csv(tmp_path / "a.csv", CLASS))
    assert entries(saved)[-1] == ("Zoë Núñez", ("number:123456", "login:zn"))


def test_a_worksheet_with_a_row_of_totals_is_still_moodles(tmp_path):
    rows = [*platforms.moodle_sheet([(7, "Ada King", "", "")]), [" "], ["Total"]]
    assert entries(write_csv(tmp_path / "m.csv", rows))[0] == ("Ada King", ("moodle:7",))


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in CLASS:
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save(tmp_path / "a.xlsx")
    assert entries(tmp_path / "a.xlsx") == entries(write_csv(tmp_path / "a.csv", CLASS))


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Ada King <a@example.org>\n", ("email:a@example.org",)),
        ("name,id\nAda King,007.0\n---,\n", ("number:7",)),
        ("Name,ID,Section\nAda King,7,A\n", ("number:7",)),
        ("20261234\tAda King\n", ("number:20261234",)),
        ("Last Name,First Name,Username\nKing,Ada,ak\n", ("login:ak",)),
        ("OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#7,King,Ada,#\n", ("number:7",)),
        (
            "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale\n"
            'Participant101,Ada King,a@example.org,Remis,,"5,00"\n',
            ("email:a@example.org", "moodle:101"),
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\n"
            'Teilnehmer/in101,Ada King,a@example.org,Abgegeben,,"5,00"\n',
            ("email:a@example.org", "moodle:101"),
        ),
    ],
)
def test_other_lists_are_read(tmp_path, text, keys):
    (tmp_path / "list.txt").write_text(text, encoding="utf-8")
    assert entries(tmp_path / "list.txt") == [("Ada King", keys)]


def test_namesakes_without_ids_are_refused(course, tmp_path, capsys):
    assert run("roster", course.root, write_csv(tmp_path / "c.csv", [["Sam Lee"]] * 2)) == 1
    assert "an id of its own" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-13 17:00",
        "2027-02-13 17",
        "2027-02-13T17",
        "2027-02-13 17h",
        "13 Feb 2027 5pm",
        "13/02/2027 17:00",
        "Feb 13, 2027, 5:00 PM",
    ],
)
def test_a_date_is_read_however_it_is_spelt(text):
    assert dates.read(text) == "2027-02-13T17:00:00"


@pytest.mark.parametrize("text", ["01/02/2027", "13 February", "Friday", "17:00", "soon"])
def test_a_doubtful_date_is_refused(text):
    with pytest.raises(CourseError, match="Write it as"):
        dates.read(text)
