"""The commands that come before any work is sent."""

import secrets
from argparse import Namespace
from pathlib import Path

from tools import ROOT, clutter, files
from tools.course import CourseError
from tools.course.assignments import source
from tools.course.commands import opening, update
from tools.course.intake import records
from tools.course.store import folder, tables
from tools.course.store.folder import Course


def create(given: Namespace) -> None:
    course = make_folder(given.folder, given.seed)
    print(f"The course is in {course.root}, with the seed {course.seed}.")
    print(f"Next, write an assignment from {course.root / 'private' / source.TEMPLATE.name},")
    print(f"or release one whose solutions are public: {', '.join(source.public())}.")


def make_folder(root: Path, seed: int | None = None) -> Course:
    """Make a course folder, or complete one that exists without changing what it holds."""
    root = root.resolve()
    if root.is_relative_to(ROOT) and not root.is_relative_to(ROOT / "work"):
        raise CourseError(
            "A course holds solutions and students' work, so keep it out of the repository. "
            "Try ../my-course."
        )
    if not (root / folder.SETTINGS).exists():
        history = root / folder.HISTORY
        if root.is_file() or any(p != history or p.stat().st_size for p in clutter.find(root, "*")):
            raise CourseError(f"{root} holds other files. Choose a new or empty folder.")
        files.replace(history, b"")
        drawn = secrets.randbelow(10**6) if seed is None else seed
        tables.write_json(root / folder.SETTINGS, {"format": folder.FORMAT, "seed": drawn})
    course = opening.load(root)
    if seed not in (None, course.seed):
        raise CourseError(f"{root} already has the seed {course.seed}. Use a new folder.")
    (root / "inbox").mkdir(exist_ok=True)
    if not (template := root / "private" / source.TEMPLATE.name).exists():
        files.replace(template, source.TEMPLATE.read_bytes())
    return course


@opening.in_a_course
def release(course: Course, given: Namespace) -> None:
    from tools.course.grading import release  # slow to load

    if (name := given.assignment) in course.history.items_by_hand():
        raise CourseError(f"{name} is an item that is marked by hand. Rename the source.")
    update.read_sheets(course)
    path, remarks = release.release(course, name)
    print(f"Give students {path}", *remarks, sep="\n")
    print(f"Put what they send in {course.root / 'inbox' / name}")
    if records.load(course, name):
        update.export(course)
        print("If the checks have changed, the totals are empty until you run `grade` again.")


def solve(given: Namespace) -> int:
    from tools.course.assignments import solutions  # slow to load

    return solutions.solve(given.assignment, given.seed, given.output)
