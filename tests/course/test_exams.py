"""The bank's form, and the `exam` command as a lecturer uses it."""

import argparse
import json
import os
import random
import re
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tools import ROOT
from tools.course.people import roster
from tools.course.store import folder
from tools.exams import arguments, commands, selection, typesetting
from tools.exams.bank import BANK
from tools.exams.drawing import Draw, Unsuitable
from tools.exams.filling import fill

NUMBER = re.compile(r"\d+(?:\.\d+)?")
UNSIGHTLY = re.compile(r"[-+] *\{?-|-0(\.0*)?(?![.\d])|\de[-+]\d|\b(nan|inf)\b|\d{7}|@|np\.")


def texts(version):
    return [version.wording, *(step.text for part in version.parts for step in part.steps)]


def exam(*words):
    parser = argparse.ArgumentParser()
    arguments.add_to(parser)
    return commands.run(parser.parse_args(map(str, words)))


def contents(path):
    return {str(p.relative_to(path)): p.read_bytes() for p in path.rglob("*") if p.is_file()}


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_every_chapter_has_questions():
    chapters = {int(path.name[:2]) for path in (ROOT / "book").glob("[0-9][0-9]-*.md")}
    assert {question.chapter for question in BANK.values()} == chapters
    assert len(BANK) >= 44


@pytest.mark.parametrize("name", BANK)
def test_seeds_change_the_numbers_and_leave_a_sound_question(name):
    versions = [BANK[name].version(str(seed)) for seed in range(8)]
    assert len({version.wording for version in versions}) >= 6
    assert len({tuple(part.marks for part in version.parts) for version in versions}) == 1
    for version in versions:
        assert not UNSIGHTLY.search(" ".join(texts(version)).replace("|---", ""))
        printed = set(map(float, NUMBER.findall(version.wording)))
        for key, value in version.given.items():
            assert set(np.abs(value).flat) <= printed, f"{key} is not printed as it is used"
        assert not {version.given.get(key) for key in ("alpha", "beta", "sigma")} & {0, 1}
        assert not set(version.given) & set(version.answers)
    parts = versions[0].parts
    assert len(parts) >= 3 and all(part.steps for part in parts)
    assert "".join(part.label for part in parts) == "abcde"[: len(parts)]


@pytest.mark.parametrize("name", BANK)
def test_suitable_numbers_are_common_and_every_answer_is_shown(name):
    source, found = random.Random(0), 0
    for _ in range(200):
        try:
            text = BANK[name].recipe(draw := Draw(source))
        except Unsuitable:
            continue
        assert set(draw.answers) <= set(re.findall(r"@(\w+)", text))
        if (found := found + 1) == 5:
            break
    assert found == 5


@pytest.mark.parametrize("name", BANK)
def test_all_the_maths_is_typeset(name):
    html = typesetting.html("\n\n".join(texts(BANK[name].version("a"))))
    assert "<math" in html
    assert not re.findall(r"<code>|\\\w*|\$|<p>\|", html)


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("x + @a", -3.0, "x - 3"),
        ("x - @a", -3.0, "x - (-3)"),
        ("x + @a^2", -3.0, "x + (-3)^2"),
        (r"2 \times @a", -0.5, r"2 \times (-0.5)"),
        ("@a", -0.0, "0"),
        ("@a", 0.1 + 0.2, "0.3"),
        ("@a", 0.12345, "0.1235"),
        ("@a", 0.99996, "1.0000"),
        ("@a", 12345.6, "12350"),
        ("@a", 12345, "12345"),
        ("| $@a$ |", [1, -2], "| ${1}$ | ${-2}$ |"),
    ],
)
def test_numbers_are_written_as_a_person_would(text, value, expected):
    assert fill(text, {}, {"a": value}) == expected


def test_a_near_tie_or_a_vanishing_answer_is_drawn_again():
    draw = Draw(random.Random(0))
    with pytest.raises(Unsuitable):
        draw.decide("winner", {"A": 1.0, "B": 1.01, "C": 0})
    with pytest.raises(Unsuitable):
        draw.find(gradient=[2, 1e-17])
    with pytest.raises(Unsuitable):
        draw.round_up(7.001)


@pytest.mark.parametrize("marks", [8, 25, 60, 100, 200])
def test_a_total_is_met_exactly_and_spread_over_the_chapters(marks):
    for seed in "abc":
        chosen = selection.worth(marks, list(BANK.values()), seed)
        assert sum(question.marks for question in chosen) == marks
        assert len({question.chapter for question in chosen}) == len(chosen)


def test_a_paper_stands_alone_and_holds_no_secret(tmp_path):
    assert exam(tmp_path, "--chapters", "25", "--seed", "swordfish") == 0
    paper, scheme = page(tmp_path / "paper.html"), page(tmp_path / "scheme.html")
    total = sum(question.marks for question in BANK.values() if question.chapter == 25)
    assert sum(int(mark.text.strip("[]")) for mark in paper.select(".marks")) == total
    assert sum(int(mark.text) for mark in scheme.select(".step .marks")) == total
    assert [str(part) for part in paper.select(".asked")] == list(map(str, scheme.select(".asked")))
    assert not paper.select(".step") and "0.8413" in paper.select_one(".gaussian").text
    for document in (paper, scheme):
        assert "swordfish" not in str(document)
        assert not document.select("script, link, [src], [href]")


def test_a_seed_repeats_an_exam_and_another_gives_a_resit(tmp_path):
    exam(tmp_path / "first", "--questions", "adam,softmax")
    first = contents(tmp_path / "first")
    seed = json.loads(first["exam.json"])["seed"]
    exam(tmp_path / "again", "--questions", "adam,softmax", "--seed", seed)
    exam(tmp_path / "resit", "--questions", "adam,softmax")
    assert exam(tmp_path / "first") == 0
    assert contents(tmp_path / "first") == contents(tmp_path / "again") == first
    assert contents(tmp_path / "resit")["paper.html"] != first["paper.html"]


def test_a_folder_never_loses_its_exam(tmp_path, capsys):
    (listed := tmp_path / "class.csv").write_text("name\nAda King\n", encoding="utf-8")
    exam(out := tmp_path / "exam", "--questions", "adam", "--seed", "a")
    before = contents(out)
    for change in (["--seed", "b"], ["--questions", "softmax"], ["--students", listed]):
        assert exam(out, *change) == 1
    assert contents(out) == before
    older = json.loads(before["exam.json"]) | {"numbers": "from another bank"}
    (out / "exam.json").write_text(json.dumps(older), encoding="utf-8")
    assert exam(out) == 1
    assert "The bank has changed" in capsys.readouterr().err
    assert exam(tmp_path) == 1
    assert exam(ROOT / "book" / "exam") == 1


def test_a_student_keeps_their_paper_when_the_list_changes(tmp_path):
    hostile = "<b>$x$ ../O'Néil</b>"
    rows = ["Ada King,101", "Ada King,102", f"{hostile},103"]
    for name, listed in {"early": rows, "late": ["Bo Li,100", *rows[::-1]]}.items():
        (path := tmp_path / f"{name}.csv").write_text("\n".join(["name,id", *listed]), "utf-8")
        options = "--questions", "adam,momentum", "--seed", "a", "--title", hostile
        assert exam(tmp_path / name, *options, "--students", path) == 0
    for kind in ("papers", "schemes"):
        early, late = contents(tmp_path / "early" / kind), contents(tmp_path / "late" / kind)
        assert len(early) == 3 and len(late) == 4 and early.items() <= late.items()
    papers, schemes = (page(tmp_path / "late" / f"{kind}.html") for kind in ("paper", "scheme"))
    openings = [article.select(".opening math") for article in papers.select("article")]
    assert len(set(map(str, openings))) == 4
    assert openings == [article.select(".opening math") for article in schemes.select("article")]
    assert hostile in [name.text for name in papers.select(".candidate b")]
    assert papers.h1.text == hostile
    assert exam(tmp_path / "late") == 1  # it would replace their papers by a common one


def test_a_course_folder_gives_its_roster(tmp_path, capsys):
    course = folder.create(tmp_path / "course")
    options = tmp_path / "exam", "--questions", "adam", "--students", course.root
    assert exam(*options) == 1
    assert "no roster" in capsys.readouterr().err
    people = roster.Roster()
    students = {people.add("Ada King"), people.add("Ada King")}
    roster.save(course, people)
    assert exam(*options) == 0
    assert {path.stem for path in (tmp_path / "exam" / "papers").iterdir()} == students


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--questions sofmax", "Is it softmax?"),
        ("--questions adam,adam", "named twice"),
        ("--chapters 20-26", "no Chapter 26"),
        ("--chapters 1 --marks 100", "The nearest is 18"),
        ("--marks 0", "cannot make 0 marks"),
        ("--students absent.csv", "no class list"),
        ("--students namesakes.csv", "lists Ada King twice"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "namesakes.csv").write_text("name\nAda King\nAda King\n", encoding="utf-8")
    assert exam("out", *options.split()) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_arguments_need_only_the_standard_library(tmp_path):
    command = [sys.executable, "-S", "-m", "tools", "exam", "--help"]
    variables = os.environ | {"PYTHONPATH": str(ROOT)}
    shown = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert "--students" in shown.stdout, shown.stderr
