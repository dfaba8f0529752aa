"""A whole course, with a private assignment made from the template."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from tests.course.support import cell, feedback_on, hand_in, handout, page, run, solved, table
from tools import ROOT
from tools.course import CourseError
from tools.course.assignments import versions
from tools.course.commands.preparing import make_folder
from tools.course.intake import records
from tools.course.store import folder, tables

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> *Ø* $x$'


def grades(course):
    return {row["name"]: row for row in table(course.root / "grades.csv")}


def enter_mark(course, **values):
    rows = tables.read_table(course.sheet("quiz")).rows
    rows[0] |= values
    tables.write_table(course.sheet("quiz"), list(rows[0]), rows)


@pytest.fixture
def course(tmp_path):
    root = tmp_path / "cours d'été [2026] 100%"
    assert run("create", root, "--seed", 7) == 0
    shutil.copy(root / "private" / "template.md", root / "private" / "quiz.md")
    assert run("release", root, "quiz") == 0
    return folder.load(root)


def test_each_messy_submission_is_graded_or_listed_with_its_reason(course):
    def submission(before=""):
        notebook = solved(course, "quiz")
        notebook.cells.insert(3, new_code_cell(before))
        return notebook

    colab = submission("import math")
    colab.metadata.kernelspec.name = "conda-env-ml-py"
    colab.cells.remove(cell(colab, "huber"))
    looping, crashing, nosy = submission(), submission("import os; os._exit(1)"), submission()
    cell(looping, "answer-huber").source = "def huber_risk(e):\n    while True: print('x' * 99)"
    cell(nosy, "answer-huber").source += (
        "\nown = huber_risk\ndef huber_risk(e):\n"
        "    if len(e) > 2:\n        print('seen', e * 0 + 417); raise ValueError(e * 0 + 417)\n"
        "    return own(e)"
    )
    cell(nosy, "student").source = cell(nosy, "student").source.replace('""', repr(HOSTILE))
    cell(nosy, "outliers").source = "<script>alert(2)</script>"
    with zipfile.ZipFile(course.root / "inbox" / "quiz" / "ML 101.zip", "w") as archive:
        for who, text in {
            "Zoë Núñez_11": versions.text(colab),
            "Sam Lee_12": versions.text(looping),
            "Sam Lee_13": versions.text(crashing),
            "Cy_14": versions.text(colab)[:500],
        }.items():
            archive.writestr(f"{who}_assignsubmission_file_/quiz (2).ipynb", text)
    hand_in(course, "quiz", "quiz (1).ipynb", nosy)
    hand_in(course, "quiz", "quiz (3).ipynb", submission())

    assert run("grade", course.root, "quiz", "--timeout", 3) == 0
    rows = grades(course)
    assert {name: (row["quiz status"], row["quiz automatic"]) for name, row in rows.items()} == {
        "Zoë Núñez": ("graded", "3"),
        "Sam Lee 12": ("timed out", "0"),
        "Sam Lee 13": ("crashed", "3"),
        "Cy": ("not graded", ""),
        f"'{HOSTILE}": ("graded", "0"),
    }
    assert "timed out in the check huber" in rows["Sam Lee 12"]["quiz notes"]
    assert "corrupt" in rows["Cy"]["quiz notes"]
    left = {r["file"]: r["reason"] for r in table(course.root / "marks" / "quiz-passed-over.csv")}
    assert len(left) == 2 and "whose it is" in left["quiz (3).ipynb"]

    assert run("feedback", course.root, "quiz") == 0
    student = rows[f"'{HOSTILE}"]["student"]
    html = page(course, "quiz", student)
    assert f"Feedback for {HOSTILE}" in html.text
    assert not [tag for tag in html.select("script") if "alert(" in tag.text]
    assert "other inputs" in feedback_on(html, "huber")
    assert "417" not in " ".join(output.text for output in html.select(".output_area, #summary"))
    assert "still squared" not in html.text
    assert "endless loop" in feedback_on(page(course, "quiz", "sam-lee-12"), "huber")
    assert run("feedback", course.root, "quiz", "--show-hidden") == 0
    assert "still squared" in page(course, "quiz", student).text


def test_running_any_command_again_loses_no_submission_or_mark(course, capsys):
    first = solved(course, "quiz")
    hand_in(course, "quiz", "Ada/quiz.ipynb", first)
    assert run("grade", course.root, "quiz") == 0
    assert grades(course)["Ada"]["quiz total"] == ""
    enter_mark(course, points="20")
    assert run("export", course.root) == 1
    assert "not a number from 0 to 2" in capsys.readouterr().err
    enter_mark(course, points="1,5", comment="- Good, très bien")

    shutil.rmtree(course.root / "inbox")
    for words in (["create"], ["release", "quiz"], ["grade", "quiz", "--again"]):
        assert run(words[0], course.root, *words[1:]) == 0
    course.sheet("quiz").unlink()
    assert run("feedback", course.root, "quiz") == run("export", course.root) == 0
    assert grades(course)["Ada"]["quiz total"] == "4.5"
    assert "Good, très bien" in page(course, "quiz", "ada").text

    second = solved(course, "quiz")
    cell(second, "outliers").source = "Second thoughts."
    hand_in(course, "quiz", "Ada/quiz.ipynb", second)
    assert run("grade", course.root, "quiz") == 0
    hand_in(course, "quiz", "Ada/quiz.ipynb", first)  # an old download, given again
    hand_in(course, "quiz", "Ada/quiz (2).ipynb", handout(course, "quiz"))
    assert run("grade", course.root, "quiz") == 0
    (row,) = table(course.sheet("quiz"))
    assert (row["points"], row["answer"]) == ("1.5", "Second thoughts.") and row["review"]
    assert "resubmitted" in grades(course)["Ada"]["quiz notes"]
    assert len(list((course.root / "received" / "quiz").rglob("*.ipynb"))) == 3

    path = course.root / "private" / "quiz.md"
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(":check: huber", ":check: loss"), encoding="utf-8")
    assert run("release", course.root, "quiz") == 1
    path.write_text(text.replace("0.125", "0.5"), encoding="utf-8")
    assert run("release", course.root, "quiz") == 1
    assert "its own solution fails" in capsys.readouterr().err
    stricter = text.replace("return np.mean(", "return 4 * np.mean(").replace("0.125", "0.5")
    path.write_text(stricter.replace("wanted = np", "wanted = 4 * np"), encoding="utf-8")
    assert run("release", course.root, "quiz") == 0
    assert grades(course)["Ada"]["quiz total"] == ""
    assert run("grade", course.root, "quiz") == 0
    assert grades(course)["Ada"]["quiz automatic"] == "0"


def test_a_question_or_given_code_can_be_mended_after_grading(course):
    hand_in(course, "quiz", "Ada/quiz.ipynb", solved(course, "quiz"))
    assert run("grade", course.root, "quiz") == 0
    enter_mark(course, points="2")
    assert run("export", course.root) == 0
    before = table(course.sheet("quiz"))
    path = course.root / "private" / "quiz.md"
    text = path.read_text(encoding="utf-8").replace("one wild", "a wild")
    path.write_text(text.replace("size=20", "size=30"), encoding="utf-8")
    assert run("release", course.root, "quiz") == run("grade", course.root, "quiz") == 0
    assert grades(course)["Ada"]["quiz total"] == "5"
    assert "another release" in grades(course)["Ada"]["quiz notes"]
    assert table(course.sheet("quiz")) == before  # the old question has not joined it
    graded = course.graded("quiz", "ada").read_text(encoding="utf-8")
    assert "size=30" in graded and "size=20" not in graded


def test_checks_that_never_ran_earn_nothing(course):
    notebook = solved(course, "quiz")
    notebook.cells[3:3] = [new_code_cell(f"import os; os._exit({n})") for n in range(4)]
    hand_in(course, "quiz", "ada.ipynb", notebook)
    assert run("grade", course.root, "quiz") == 0
    assert grades(course)["ada"]["quiz automatic"] == "0"
    assert records.load(course, "quiz")["ada"].status == "crashed"

    with zipfile.ZipFile(course.root / "release" / "quiz.zip") as archive:
        assert sorted(name.rpartition(".")[2] for name in archive.namelist()) == [
            "ipynb",
            "txt",
            "whl",
        ]
    assert not [
        c for c in handout(course, "quiz").cells if "squared." in c.source or "np.where" in c.source
    ]


def test_a_folder_that_is_unsafe_or_of_another_format_is_refused(tmp_path):
    course = make_folder(tmp_path / "course", 3)
    for root, seed, message in [
        (ROOT / "my-course", 0, "out of the repository"),
        (tmp_path, 0, "holds other files"),
        (course.root, 4, "already has the seed 3"),
    ]:
        with pytest.raises(CourseError, match=message):
            make_folder(root, seed)
    tables.write_json(course.root / "course.json", {"format": 3})
    with pytest.raises(CourseError, match="has format 3"):
        folder.load(course.root)


def test_paths_start_from_where_the_command_was_typed(tmp_path):
    variables = {k: v for k, v in os.environ.items() if k != "BNN_LITE_PREPARED"}
    command = [sys.executable, "-m", "tools", "course", "create", "here"]
    subprocess.run(command, cwd=tmp_path, env=variables | {"PYTHONPATH": str(ROOT)}, check=True)
    assert (tmp_path / "here" / "course.json").exists()
