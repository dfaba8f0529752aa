"""Make submissions as students would, from the notebook in the released zip."""

import argparse
import csv
import re
import shutil
import zipfile

import nbformat
from bs4 import BeautifulSoup

from tools import ROOT, dispatch, files
from tools.course.assignments import versions
from tools.course.commands import arguments, opening
from tools.course.commands.preparing import make_folder
from tools.course.grading import release

COURSES = ROOT / "tests/data/courses"


def run(*words):
    parser = argparse.ArgumentParser()
    arguments.add_to(parser)
    return dispatch.run(parser.parse_args(map(str, words)))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


def save_rows(path, rows):
    write_csv(path, [list(rows[0]), *([row.get(c, "") for c in rows[0]] for row in rows)])


def grade_sheet(course):
    return {row["student"]: row for row in table(course.root / "grades.csv")}


def unpacked(name, path):
    shutil.unpack_archive(COURSES / f"{name}.tar.gz", path, filter="data")
    return path / name


def graded_course(path):
    """Give a course whose hw1 has been graded and marked, without running a notebook."""
    course = opening.load(unpacked("course-format-1", path))
    (course.root / "backup-of-format-1.zip").unlink()
    assert run("export", course.root) == 0
    return course


def new_course(path, seed, name):
    course = make_folder(path, seed)
    release.release(course, name)
    return course


def handout(course, name):
    with zipfile.ZipFile(course.root / "release" / f"{name}.zip") as archive:
        return nbformat.reads(archive.read(f"{name}/{name}.ipynb").decode(), as_version=4)


def cell(notebook, label):
    (found,) = [
        c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == label
    ]
    return found


def solved(course, name):
    notebook, master = handout(course, name), nbformat.read(course.master(name), as_version=4)
    for own, model in zip(notebook.cells, master.cells, strict=True):
        if own.metadata.nbgrader.solution:
            own.source = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", model.source)
    return notebook


def answering(course, name, code=None, first="", last="", written="Its slope is bounded."):
    """Give a solved copy of the template, with other code for its answer, or cells around it."""
    notebook = solved(course, name)
    answer = cell(notebook, "answer-huber")
    answer.source, cell(notebook, "outliers").source = code or answer.source, written
    notebook.cells.insert(notebook.cells.index(answer), nbformat.v4.new_code_cell(first))
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    return notebook


def quiz_course(path, edit=str, data=None):
    """Release the template, changed by `edit`, as the private assignment `quiz`."""
    course = make_folder(path, 0)
    text = edit((course.root / "private/template.md").read_text(encoding="utf-8"))
    for name, content in {"quiz.md": text, **(data or {})}.items():
        files.replace(course.root / "private" / name, content.encode())
    assert run("release", course.root, "quiz") == 0
    return course


def hand_in(course, name, path, notebook):
    versions.write(notebook, course.root / "inbox" / name / path)


def page(course, name, student):
    path = course.feedback(name, student)
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def feedback_on(html, check):
    """Return the text of the outputs under one check."""
    block = html.find("a", attrs={"name": check}).find_parent(class_="code_cell")
    return " ".join(output.text for output in block.select(".output_area"))


def secrets(assignment):
    """Return the lines of solutions, hidden checks and model answers that occur nowhere else."""
    region = re.compile(r"### BEGIN [A-Z ]+\n(.*?)### END [A-Z ]+", re.DOTALL)
    hidden, shown = [], []
    for part in assignment.cells:
        hidden += [part.source] if part.role == "written" else region.findall(part.source)
        shown += [] if part.role == "written" else [region.sub("", part.source)]
    shown = squeezed("".join(shown))
    lines = {squeezed(line) for text in hidden for line in text.splitlines()}
    return {line for line in lines if len(line) > 25 and line not in shown}


def squeezed(text):
    return "".join(text.split())
