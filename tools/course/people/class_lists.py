"""Read a class list: a learning platform's export as downloaded, or a plain list."""

import re
from dataclasses import dataclass
from pathlib import Path

from tools.course import CourseError
from tools.course.people import names
from tools.course.store import tables

_MEANINGS = {
    "name": "name|full name|student|student name",
    "first": "first name|firstname|given name|forename",
    "last": "last name|lastname|surname|family name",
    "email": "email|e-mail|email address|e-mail address",
    "login": "username|user name|login|sis login id",
    "number": "id|id number|student id|student number|number|sid|sis user id|orgdefinedid",
    "moodle": "identifier",
    "sent": "last modified (submission)",
    "status": "status",
    "due": "due date",
}
_HEADINGS = {text: meaning for meaning, texts in _MEANINGS.items() for text in texts.split("|")}
_PARTICIPANT = re.compile(r"\D{5,}?(\d+)|[^\x00-\x7f]+ ?(\d+)")
_WORKSHEET_COLUMNS = 6
_CANVAS = (["student", "id"], ["lastname", "firstname", "id"])
# Canvas's rows of maxima and of posting policies.
_NOT_STUDENTS = re.compile(r"points possible|student, test|\W*")


@dataclass(frozen=True)
class Entry:
    """One student's row. A key is a kind and a value, such as `email:ada@example.org`.

    `sent`, `status` and `due` are the texts in those columns of Moodle's worksheet.
    """

    row: int
    name: str
    keys: tuple[str, ...]
    sent: str = ""
    status: str = ""
    due: str = ""

    @property
    def account(self) -> str:
        """The key by which the platform names this student's files, if the list gives it."""
        return next((key for key in self.keys if key.startswith(("moodle:", "canvas:"))), "")


@dataclass(frozen=True)
class ClassList:
    grid: tables.Grid
    platform: str
    entries: list[Entry]


def read(path: Path) -> ClassList:
    grid = tables.read_grid(path, _HEADINGS)
    columns = _columns(grid)
    if columns:
        rows = range(grid.top + 1, len(grid.cells))
        found = [_entry(row, grid.cells[row], columns) for row in rows]
    else:
        found = [_typed_line(row, cells) for row, cells in enumerate(grid.cells)]
    entries = [
        entry
        for entry in found
        if not _NOT_STUDENTS.fullmatch(entry.name.casefold()) or (entry.keys and not entry.name)
    ]
    if not entries:
        raise CourseError(f"{path} lists nobody. It needs a column headed `name`.")
    if not columns and max(len(entry.keys) for entry in entries) > 3:
        raise CourseError(f"{path} has no heading that I know. Head the names' column `name`.")
    for entry in entries:
        tables.require_legible(entry.name, grid.is_unicode, f"{path}, row {entry.row + 1}")
    platform = next((kind for kind in ("moodle", "canvas") if kind in columns), "")
    return ClassList(grid, platform, entries)


def names_a_student(heading: str) -> bool:
    return tables.heading(heading) in _HEADINGS


def key(kind: str, value: str) -> str:
    """Drop what Brightspace adds to an id, and the zeros that a spreadsheet adds or takes away."""
    value = value.strip().lstrip("#'").casefold()
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", value)
    return f"{kind}:{number[1] if number else value}"


def _columns(grid: tables.Grid) -> dict[str, int]:
    headings, *rows = (row for row in grid.cells[grid.top :] if "".join(row).strip())
    known = [tables.heading(cell) for cell in headings]
    if "section" in known and any(known[: len(start)] == start for start in _CANVAS):
        known[known.index("id")] = "canvas"
    meanings = [{**_HEADINGS, "canvas": "canvas"}.get(heading) for heading in known]
    columns = {meaning: meanings.index(meaning) for meaning in meanings if meaning}
    numbered = 2 * sum(bool(_PARTICIPANT.fullmatch(row[0])) for row in rows) >= max(len(rows), 1)
    if not numbered and "moodle" in columns:
        columns["number"] = columns.pop("moodle")
    elif numbered and not {"name", "last"} & set(columns) and len(headings) >= _WORKSHEET_COLUMNS:
        # Moodle translates its worksheet's headings, but keeps their order.
        emails = [index for index, cell in enumerate(rows[0]) if "@" in cell][:1]
        if not emails:
            return {"moodle": 0}
        return {"moodle": 0, "name": 1, "email": emails[0], "status": emails[0] + 1}
    return columns


def _entry(row: int, cells: list[str], columns: dict[str, int]) -> Entry:
    said = {kind: "".join(cells[index : index + 1]).strip() for kind, index in columns.items()}
    name = said.pop("name", "") or f"{said.get('first', '')} {said.get('last', '')}"
    if participant := _PARTICIPANT.fullmatch(said.get("moodle", "")):
        said["moodle"] = participant[1] or participant[2]
    kinds = [kind for kind in ("number", "login", "email", "moodle", "canvas") if said.get(kind)]
    keys = tuple(key(kind, said[kind]) for kind in kinds)
    return Entry(row, names.tidy(name), keys, *(said.get(k, "") for k in ("sent", "status", "due")))


def _typed_line(row: int, cells: list[str]) -> Entry:
    """With no headings, an address has an @, an id has a digit, and the rest is the name."""
    parts = re.findall(r"[^\s,;<>()]+", " ".join(cells))
    ids = [part for part in parts if re.search(r"[@\d]", part)]
    keys = tuple(key("email" if "@" in part else "number", part) for part in ids)
    return Entry(row, names.tidy(" ".join(part for part in parts if part not in ids)), keys)
