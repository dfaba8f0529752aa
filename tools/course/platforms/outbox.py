"""The files in `handback/NAME/`. They are deleted once outdated, and nothing beside them is."""

from contextlib import suppress
from pathlib import Path

from tools import files
from tools.course.intake import records
from tools.course.marks.given import Marks
from tools.course.marks.results import Result
from tools.course.pages import feedback
from tools.course.store import tables
from tools.course.store.folder import Course

_LIST = ".made.json"


def folder(course: Course, assignment: str) -> Path:
    return course.root / "handback" / assignment


def write(given: Marks, outcome: dict[str, Result], contents: dict[str, bytes]) -> list[Path]:
    """The list goes first, so that no file of ours is ever left off it."""
    _clear(place := folder(given.course, given.assignment))
    tables.write_json(place / _LIST, {"from": _digest(given, outcome), "files": list(contents)})
    for name, content in contents.items():
        files.replace(place / name, content)
    return [place / name for name in contents]


def withdraw_if_outdated(given: Marks, outcome: dict[str, Result]) -> None:
    place = folder(given.course, given.assignment)
    if (place / _LIST).exists() and tables.read_json(place / _LIST)["from"] != _digest(
        given, outcome
    ):
        _clear(place)
        print(f"{given.assignment} has changed since it was handed back. Run `handback` again.")


def _digest(given: Marks, outcome: dict[str, Result]) -> str:
    pages = [(s, feedback.digest(given, s, r)) for s, r in outcome.items() if r.has_a_page]
    return records.digest(ascii(pages).encode())


def _clear(place: Path) -> None:
    if (place / _LIST).exists():
        for name in [*tables.read_json(place / _LIST)["files"], _LIST]:
            (place / Path(name).name).unlink(missing_ok=True)
        with suppress(OSError):  # it holds something of the lecturer's
            place.rmdir()
