"""Papers as they are printed, and maths as it is drawn."""

import argparse
import json
import shutil
import subprocess

import pytest

from tools.course.pages import rendering
from tools.exams import arguments, commands

NAMES = ["Ada King", 'Bo "}</style> Li\\', "Zoë Ray"]


def show(tab, text):
    styles = rendering.templates_beside(rendering.__file__).globals["maths_css"]
    tab.set_content(f"<!doctype html><style>{styles}</style>{rendering.markdown(text)}")


def boxes(tab, symbol):
    return [found.bounding_box() for found in tab.get_by_text(symbol, exact=True).all()]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
@pytest.mark.parametrize("kind", ["paper", "scheme"])
def test_each_printed_page_has_its_name_its_code_and_its_own_number(kind, tab, tmp_path):
    (listed := tmp_path / "class.csv").write_text("\n".join(["name", *NAMES]), encoding="utf-8")
    arguments.add_to(parser := argparse.ArgumentParser())
    words = tmp_path / "exam", "--marks", 60, "--seed", "a", "--students", listed
    assert commands.run(parser.parse_args(map(str, words))) == 0
    code = json.loads((tmp_path / "exam" / "exam.json").read_text(encoding="utf-8"))["code"]
    tab.goto((tmp_path / "exam" / f"{kind}.html").as_uri())
    printed = tab.pdf(prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", "-", "-"], input=printed).decode()
    pages = text.split("\f")[:-1]
    own = [[page for page in pages if f"Candidate: {name}" in page] for name in NAMES]
    assert [page for copy in own for page in copy] == pages
    for copy in own:
        assert len(copy) > 1
        for number, page in enumerate(copy, 1):
            assert f"Page {number}\n" in page and code in page
            assert ("End of paper" in page) == (kind == "paper" and number == len(copy))


@pytest.mark.parametrize("environment", ["align", "aligned", "split"])
def test_equals_signs_line_up_and_a_tag_stands_at_the_right(environment, tab):
    lines = r"a + b &= c \\ d &= e + f + g \tag{1}"
    show(tab, rf"$$\begin{{{environment}}}{lines}\end{{{environment}}}$$")
    first, second = boxes(tab, "=")
    assert first["x"] == pytest.approx(second["x"], abs=1) and first["y"] < second["y"]
    assert boxes(tab, "(1)")[0]["x"] > 0.9 * tab.viewport_size["width"]


def test_a_norm_has_equal_bars(tab):
    show(tab, r"$\lVert u\rVert^2 + \frac{a}{b}$")
    left, right = boxes(tab, "‖")
    assert left["height"] == pytest.approx(right["height"], abs=1)
