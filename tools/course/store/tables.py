"""Read and write JSON, and tables that spreadsheets will open."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer

from tools import files
from tools.course import CourseError

# A spreadsheet would take these as a formula, or as a number and drop its leading zeros.
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n']|0\d+$")
_ROWS_ABOVE_HEADINGS = 10


@dataclass(frozen=True)
class Grid:
    """A file's cells, untouched. `top` is the row that holds the most of the expected headings."""

    cells: list[list[str]]
    separator: str
    top: int


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, str]]
    separator: str = ","


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged: {error}.") from None


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    files.replace(path, (json.dumps(content, indent=1) + "\n").encode())


def write_table(
    path: Path, columns: list[str], rows: Iterable[Mapping[str, object]], separator: str = ","
) -> None:
    """Write CSV with the byte-order mark that Excel needs, and with no text that it would run."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_field, columns))
    writer.writerows([_field(row.get(column, "")) for column in columns] for row in rows)
    files.replace(path, buffer.getvalue().encode("utf-8-sig", errors="replace"))


def heading(cell: str) -> str:
    return " ".join(cell.casefold().replace("_", " ").split())


def read_grid(path: Path, headings: Collection[str] = ()) -> Grid:
    """Read a workbook or a CSV file. The separator is the one that reveals the headings."""
    readings = {",": _workbook(path)} if zipfile.is_zipfile(path) else _separated(path)

    def likeness(choice: tuple[str, int]) -> tuple[int, int]:
        row = readings[choice[0]][choice[1]]
        return len(set(map(heading, row)) & set(headings)), sum(map(bool, row))

    choices = [
        (separator, top)
        for top in range(_ROWS_ABOVE_HEADINGS)
        for separator, cells in readings.items()
        if top < len(cells)
    ]
    if not choices:
        raise CourseError(f"{path} is empty.")
    separator, top = max(choices, key=likeness)
    return Grid(readings[separator], separator, top)


def read_table(path: Path, headings: Collection[str] = ()) -> Table:
    """Read the rows under the headings. Those in `headings` are known in any letter case."""
    grid = read_grid(path, headings)
    columns = [heading(c) if heading(c) in headings else c for c in grid.cells[grid.top]]
    if twice := [column for column in headings if columns.count(column) > 1]:
        raise CourseError(f"{path} has two columns called {twice[0]}.")
    rows = []
    for number, cells in enumerate(grid.cells[grid.top + 1 :], start=grid.top + 2):
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise CourseError(f"{path}, row {number}: there are more cells than headings.")
        if any(cell.strip() for cell in cells):
            padded = map(_unguarded, cells + [""] * len(columns))
            rows.append(dict(zip(columns, padded, strict=False)))
    return Table(rows, grid.separator)


def _separated(path: Path) -> dict[str, list[list[str]]]:
    raw = path.read_bytes()
    text = charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise CourseError(f"{path} is not text in a known encoding. Save it as CSV UTF-8.")
    csv.field_size_limit(max(csv.field_size_limit(), len(raw)))  # a wrong separator joins cells
    return {
        separator: list(csv.reader(io.StringIO(str(text), newline=""), delimiter=separator))
        for separator in ",;\t|"
    }


def _workbook(path: Path) -> list[list[str]]:
    import openpyxl  # slow to load, and seldom needed

    try:
        sheet = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True).worksheets[0]
    except (KeyError, OSError, ValueError):
        raise CourseError(f"{path} is neither a CSV file nor an Excel workbook.") from None
    return [["" if cell is None else str(cell) for cell in row] for row in sheet.values]


def _field(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text[1:]) else text
