"""What a check can and cannot be upset by."""

import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.course.support import cell, grade_sheet, hand_in, handout, run, save_rows, solved, table
from tools.course.assignments import source
from tools.course.commands.preparing import make_folder

GIVEN = """SEED = 0
from scipy import stats


def spread(values):
    return stats.iqr(values) + len(values)


shown = np.loadtxt("data/shown.txt")
"""
HIDDEN = """### BEGIN HIDDEN TESTS
assert spread(shown) == 4 and stats.norm.cdf(0) == 0.5 and sum([1, 2]) == 3
assert np.loadtxt("secret.txt") == 7
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_folder(tmp_path_factory.mktemp("course"), 0)
    private, text = course.root / "private", source.TEMPLATE.read_text(encoding="utf-8")
    text = text.replace("SEED = 0\n", GIVEN).replace("### BEGIN HIDDEN TESTS\n", HIDDEN)
    (private / "data").mkdir()
    contents = {"quiz.md": text, "data/shown.txt": "1 2 3", "secret.txt": "7", "other.txt": "8"}
    for name, content in contents.items():
        (private / name).write_text(content, encoding="utf-8")
    assert run("release", course.root, "quiz") == 0

    clashing, lost = solved(course, "quiz"), solved(course, "quiz")
    cell(clashing, "answer-huber").source += (
        "\nstats = {'factor': 1.0}\nsum = len = shown = spread = expect = SEED = None\n"
        "own = huber_risk\nhuber_risk = lambda e: stats['factor'] * own(e)"
    )
    forgetful = solved(course, "quiz")
    cell(
        forgetful, "answer-huber"
    ).source += (
        "\nown = huber_risk\nhuber_risk = lambda e: 2 * stats.norm.cdf(0) * own(e)\nstats = {}"
    )
    hand_in(course, "quiz", "forgetful.ipynb", forgetful)
    lost.cells.remove(cell(lost, "answer-huber"))
    cell(lost, "outliers").source = "YOUR ANSWER HERE"
    lost.cells[3:3] = [new_markdown_cell("My answer, far away."), new_code_cell("risk = abs")]
    retyped = handout(course, "quiz")
    answer = cell(solved(course, "quiz"), "answer-huber").source
    retyped.cells.append(new_code_cell(answer.removeprefix("# Answer: huber")))
    hand_in(course, "quiz", "retyped.ipynb", retyped)
    hand_in(course, "quiz", "blank.ipynb", handout(course, "quiz"))
    hand_in(course, "quiz", "clashing.ipynb", clashing)
    hand_in(course, "quiz", "lost.ipynb", lost)
    assert run("grade", course.root, "quiz") == 0
    return course


def test_data_is_shipped_unless_only_a_hidden_check_names_it(course):
    with zipfile.ZipFile(course.root / "release" / "quiz.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".txt")]
    assert sorted(names) == ["quiz/README.txt", "quiz/data/shown.txt"]


def test_a_students_variables_break_neither_the_checks_nor_their_own_answer(course):
    assert grade_sheet(course)["clashing"]["quiz automatic"] == "3"
    assert grade_sheet(course)["forgetful"]["quiz automatic"] == "3"


def test_an_answer_that_is_not_found_awaits_a_person(course):
    row = grade_sheet(course)["lost"]
    assert row["quiz total"] == "" and "to mark: huber, outliers" in row["quiz notes"]
    rows = [row for row in table(course.sheet("quiz")) if row["student"] == "lost"]
    assert [row["points"] for row in rows] == ["", ""] and "far away" in rows[1]["answer"]


def test_a_function_that_is_written_away_from_its_untouched_stub_counts(course):
    assert grade_sheet(course)["retyped"]["quiz automatic"] == "3"


def test_a_partners_blank_notebook_is_not_the_pairs_work(course):
    assert run("pair", course.root, "quiz", "blank", "retyped") == 0
    assert grade_sheet(course)["blank"]["quiz automatic"] == "3"
    assert run("unpair", course.root, "quiz", "blank") == 0


def test_a_mark_follows_a_notebook_that_is_settled_as_anothers(course):
    rows = table(sheet := course.sheet("quiz"))
    save_rows(sheet, [r | {"points": "1.5"} if r["student"] == "clashing" else r for r in rows])
    for right, wrong in [("cy", "clashing"), ("clashing", "cy")]:
        assert run("settle", course.root, "clashing.ipynb", right, "--new") == 0
        assert run("grade", course.root, "quiz") == 0
        totals = grade_sheet(course)
        assert totals[right]["quiz total"] == "4.5" and wrong not in totals
