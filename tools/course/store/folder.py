"""The course folder: where things are in it, and how it is opened."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from tools import clutter
from tools.course import CourseError
from tools.course.store.history import History
from tools.course.store.tables import read_json

FORMAT = 2
SETTINGS, HISTORY = "course.json", "history.jsonl"


class Course:
    def __init__(self, root: Path, seed: int, format: int = FORMAT) -> None:
        self.root, self.seed, self.format = root, seed, format
        self._history = History(root / HISTORY)

    @property
    def history(self) -> History:
        self._history.refresh()
        return self._history

    @property
    def lock(self) -> BaseFileLock:
        """Whoever changes the folder holds this. A thread that holds it may take it again."""
        return FileLock(self.root / ".lock", is_singleton=True)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Hold the lock, and say so if that means waiting."""
        if not os.access(self.root, os.W_OK):
            raise CourseError(f"{self.root} is read-only, and this command has to write there.")
        lock = self.lock
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Another command is at work in this course. Waiting for it ...", flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def master(self, assignment: str) -> Path:
        """The notebook with the solutions and the hidden checks. All the data lies beside it."""
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def released(self, assignment: str) -> Path:
        """The students' notebook. Their data lies beside it."""
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def graded(self, assignment: str, student: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback(self, assignment: str, student: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"

    def sheet(self, assignment: str) -> Path:
        return self.root / "marks" / f"{assignment}.csv"

    def checks_digest(self, assignment: str) -> str:
        """Sum up the released notebook, its hidden checks and its data files."""
        master, digest = self.master(assignment), hashlib.sha256()
        for path in filter(Path.is_file, [master, *data_beside(master).values()]):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:12]

    def all_released(self) -> list[str]:
        return sorted(path.stem for path in clutter.find(self.root / "release", "*.zip"))

    def items(self) -> list[str]:
        """Name everything that has marks."""
        return [*self.all_released(), *self.history.items_by_hand()]

    def require_released(self, assignment: str) -> None:
        if assignment not in self.all_released():
            known = ", ".join(self.all_released()) or "nothing"
            raise CourseError(f"{assignment} has not been released. Released so far: {known}.")


def data_beside(notebook: Path) -> dict[str, Path]:
    paths = (path for path in clutter.find(notebook.parent, "**/*") if path != notebook)
    return {p.relative_to(notebook.parent).as_posix(): p for p in paths if p.is_file()}


def load(root: Path) -> Course:
    """Open a folder of this format or an earlier one, which `commands.migrate` then upgrades."""
    path = root.resolve() / SETTINGS
    if not path.is_file():
        raise CourseError(f"{path.parent} is not a course folder. Make one with `course create`.")
    settings = read_json(path)
    if settings.get("format") not in range(1, FORMAT + 1):
        raise CourseError(
            f"{path} has format {json.dumps(settings.get('format'))}, and this checkout reads "
            f"formats up to {FORMAT}. Update the book."
        )
    if not isinstance(seed := settings.get("seed"), int) or seed < 0:
        raise CourseError(f"{path} needs a seed that is a whole number from 0 up.")
    return Course(path.parent, seed, settings["format"])
