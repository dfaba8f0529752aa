"""The course folder: where things are in it, and how it is made."""

import hashlib
import json
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from tools import ROOT, clutter
from tools.course import CourseError
from tools.course.assignments import source
from tools.course.store.tables import read_json, write_json

FORMAT = 1
_SETTINGS = "course.json"


@dataclass(frozen=True)
class Course:
    root: Path
    seed: int

    @property
    def lock(self) -> BaseFileLock:
        """Whoever changes the folder holds this. A thread that holds it may take it again."""
        return FileLock(self.root / ".lock", is_singleton=True)

    def assignments(self) -> dict[str, Path]:
        """Return the sources. A private one takes the place of a public one of the same name."""
        private = clutter.find(self.root / "private", "*.md")
        return source.public() | {path.stem: path for path in private if path.stem != "template"}

    def master(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def checks_digest(self, assignment: str) -> str:
        """Sum up the released notebook, its hidden checks and its data files."""
        master = self.master(assignment)
        data = [path for path in clutter.find(master.parent, "**/*") if path != master]
        digest = hashlib.sha256()
        for path in filter(Path.is_file, [master, *data]):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:12]

    def released(self, assignment: str) -> Path:
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def stage(self, stage: str, student: str, assignment: str) -> Path:
        """Return a student's notebook in nbgrader's `submitted` or `autograded` folder."""
        return self.root / stage / student / assignment / f"{assignment}.ipynb"

    def all_released(self) -> list[str]:
        return sorted(path.stem for path in clutter.find(self.root / "release", "*.zip"))

    def require_released(self, assignment: str) -> None:
        if assignment not in self.all_released():
            known = ", ".join(self.all_released()) or "nothing"
            raise CourseError(f"{assignment} has not been released. Released so far: {known}.")


def create(root: Path, seed: int | None = None) -> Course:
    """Make a course folder, or complete one that exists without changing what it holds."""
    root = _usable(root)
    if root.is_relative_to(ROOT) and not root.is_relative_to(ROOT / "work"):
        raise CourseError(
            "A course holds solutions and students' work, so keep it out of the repository. "
            "Try ../my-course."
        )
    if not (root / _SETTINGS).exists():
        if root.is_file() or clutter.find(root, "*"):
            raise CourseError(f"{root} holds other files. Choose a new or empty folder.")
        drawn = secrets.randbelow(10**6) if seed is None else seed
        write_json(root / _SETTINGS, {"format": FORMAT, "seed": drawn})
    course = load(root)
    if seed not in (None, course.seed):
        raise CourseError(f"{root} already has the seed {course.seed}. Use a new folder.")
    for name in ("inbox", "private"):
        (root / name).mkdir(exist_ok=True)
    if not (template := root / "private" / source.TEMPLATE.name).exists():
        shutil.copyfile(source.TEMPLATE, template)
    return course


def load(root: Path) -> Course:
    path = _usable(root) / _SETTINGS
    if not path.is_file():
        raise CourseError(f"{path.parent} is not a course folder. Make one with `course create`.")
    settings = read_json(path)
    if settings.get("format") != FORMAT:
        raise CourseError(
            f"{path} has format {json.dumps(settings.get('format'))}, and this checkout reads "
            f"format {FORMAT}. Use the version of the book that made it."
        )
    if not isinstance(seed := settings.get("seed"), int) or seed < 0:
        raise CourseError(f"{path} needs a seed that is a whole number from 0 up.")
    return Course(path.parent, seed)


def _usable(root: Path) -> Path:
    root = root.resolve()
    if set("[*?%") & set(str(root)):
        raise CourseError(f"nbgrader cannot work in {root}: choose a path without [, *, ? or %.")
    return root
