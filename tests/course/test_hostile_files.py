"""One student's file neither stops nor stalls a command for the class."""

import json
import time

import pytest

from tests.course.support import answering, cell, grade_sheet, hand_in, page, quiz_course, run
from tools import files
from tools.course.grading.judge import Judge
from tools.course.intake import repair
from tools.course.marks.given import Marks
from tools.course.pages import marking, rendering
from tools.course.sandbox.boxes import Boxes

BAD_TAG = "<img src='&#" + "9" * 5000 + ";'>"


def test_odd_answers_and_attachments_stop_no_command(tmp_path):
    course = quiz_course(tmp_path)
    for name, text in {"tag": BAD_TAG, "long": "![" * 250_000, "plain": "Fine."}.items():
        hand_in(course, "quiz", f"{name}.ipynb", answering(course, "quiz", written=text))
    deep = answering(course, "quiz")
    cell(deep, "outliers").attachments = {"a": {"image/png": "DEEP"}}
    text = json.dumps(deep).replace('"DEEP"', "[" * 600 + "]" * 600)
    files.replace(course.root / "inbox/quiz/deep.ipynb", text.encode())
    for words in (["grade", "quiz"], ["feedback", "quiz"], ["adjust", "quiz", "tag", 1, "Why"]):
        assert run(words[0], course.root, *words[1:]) == 0
    assert [row["quiz automatic"] for row in grade_sheet(course).values()] == ["3"] * 4
    assert BAD_TAG in page(course, "quiz", "tag").text
    assert b"Fine." in marking.question(Marks(course, "quiz"), "outliers")


def test_an_unforeseen_error_costs_one_notebook(tmp_path, monkeypatch):
    def failing(real, word):
        def function(*arguments):
            if word in str(arguments):
                raise RecursionError
            return real(*arguments)

        return function

    course = quiz_course(tmp_path)
    for name in ("reading", "running", "showing", "sound"):
        hand_in(course, "quiz", f"{name}.ipynb", answering(course, "quiz", written=f"@{name}"))
    monkeypatch.setattr(repair, "repair", failing(repair.repair, "@reading"))
    monkeypatch.setattr(Judge, "judge", failing(Judge.judge, "@running"))
    filters = rendering._templates().filters
    monkeypatch.setitem(filters, "markdown", failing(rendering.markdown, "@showing"))
    rendering._templates().cache.clear()
    assert run("grade", course.root, "quiz") == run("feedback", course.root, "quiz") == 0
    rows = grade_sheet(course)
    for name in ("reading", "running"):
        assert (rows[name]["quiz status"], rows[name]["quiz total"]) == ("not graded", "")
        assert "RecursionError" in rows[name]["quiz notes"]
    assert "3 / 3" in page(course, "quiz", "showing").text
    assert "@sound" in page(course, "quiz", "sound").text


def test_a_full_scratch_disk_is_not_the_students_zero(tmp_path, monkeypatch):
    course, full = quiz_course(tmp_path), "raise OSError(28, 'No space left on device')"
    hand_in(course, "quiz", "ada.ipynb", answering(course, "quiz", first=full))
    for is_short, status in [(True, "not graded"), (False, "graded")]:
        monkeypatch.setattr(Boxes, "is_short_of_disk", lambda _, said=is_short: said)
        assert run("grade", course.root, "quiz") == 0
        assert grade_sheet(course)["ada"]["quiz status"] == status


@pytest.mark.parametrize(
    "text",
    [
        "![" * 250_000,
        "![" * 25_000,
        "![](attachment:a)" * 2500,
        "[a] " * 6000 + "\n\n[a]: " + "b" * 25_000,
        "|a" * 800 + "\n" + "|-" * 800 + "\na" * 800,
    ],
    ids=["long", "slow", "repeated picture", "repeated address", "table"],
)
def test_a_text_takes_bounded_time_and_room(text):
    start = time.process_time()
    shown = rendering.markdown(text, {"a": {"image/png": "A" * 10**6}})
    assert time.process_time() - start < 5 and len(shown) < 10**6 and text[:6] in shown


def test_the_pieces_of_a_page_share_one_allowance():
    allowance = rendering.Allowance(seconds=1e-9)
    assert "<em>" in rendering.markdown("*a*", None, allowance)
    assert "*a*" in rendering.markdown("*a*", None, allowance)
    assert "<math" not in rendering.output({"text/latex": "x^2"}, allowance)


def test_a_pasted_picture_does_not_count_as_long_text():
    address = "data:image/png;base64," + "A" * 10**6
    assert rendering.markdown(f'![]({address}) <img src="{address}">').count(address) == 2
