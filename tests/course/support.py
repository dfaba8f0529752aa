"""Make submissions as students would, from the notebook in the released zip."""

import argparse
import csv
import re
import shutil
import zipfile

import nbformat
from bs4 import BeautifulSoup

from tools import ROOT
from tools.course.assignments import versions
from tools.course.commands import arguments
from tools.course.commands import dispatch as commands
from tools.course.grading import release
from tools.course.store import folder


def run(*words):
    parser = argparse.ArgumentParser()
    arguments.add_to(parser)
    return commands.run(parser.parse_args(map(str, words)))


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


def graded_course(path):
    """Unpack a course whose hw1 has been graded and marked, which needs no kernel."""
    archive = ROOT / "tests/released/53ff620/course-format-1.tar.gz"
    shutil.unpack_archive(archive, path, filter="data")
    return folder.load(path / "course-format-1")


def new_course(path, seed, name):
    course = folder.create(path, seed)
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


def hand_in(course, name, path, notebook):
    versions.write(notebook, course.root / "inbox" / name / path)


def page(course, name, student):
    path = course.stage("feedback", student, name).with_suffix(".html")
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
