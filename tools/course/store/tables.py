"""Read and write JSON, and tables that spreadsheets will open."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bnn_lite.spreadsheets import TableError, heading, read_sheets
from tools import files
from tools.course import CourseError

# A spreadsheet would take these as a formula, or as a number and drop its leading zeros.
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n']|0\d+$")
_ROWS_ABOVE_HEADINGS = 10
# Read as Western European, other alphabets become runs of accents, or signs inside words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{3}|(?<!\w)[À-ÿ]{2}(?!\w)|[^\W\d_][¡-¿][^\W\d_]|(?<!\S)\?\?")
_DAMAGED = re.compile(r"[ÃÐÑÎÏ][\xa0-¿€‚ƒ„…†‡‰ŒœŸ]|â€|\ufffd|^#(NAME\?|VALUE!|REF!|ERROR!)$|^Err:5")


@dataclass(frozen=True)
class Grid:
    """A file's cells, untouched. `top` is the row that holds the most of the expected headings."""

    cells: list[list[str]]
    separator: str
    top: int
    is_unicode: bool


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, str]]
    separator: str = ","
    is_unicode: bool = True


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged: {error}.") from None


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    files.replace(path, (json.dumps(content, indent=1) + "\n").encode())


def write_table(path: Path, columns: list[str], rows: Iterable[Mapping[str, object]]) -> None:
    files.replace(path, as_csv(columns, rows))


def as_csv(columns: list[str], rows: Iterable[Mapping[str, object]], separator: str = ",") -> bytes:
    """Give it the byte-order mark that Excel needs, and no text that Excel would run."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_field, columns))
    writer.writerows([_field(row.get(column, "")) for column in columns] for row in rows)
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def require_legible(text: str, is_unicode: bool, where: str) -> None:
    """Refuse text that a spreadsheet has garbled, or that we would."""
    if _DAMAGED.search(text):
        raise CourseError(f"{where}: a spreadsheet has garbled {text[:60]!r}. Type it again.")
    if not is_unicode and _NOT_WESTERN.search(text):
        raise CourseError(
            f"{where}: {text[:60]!r} looks garbled, as the file is not Unicode. "
            'Save it as "CSV UTF-8".'
        )


def read_grid(path: Path, headings: Collection[str] = ()) -> Grid:
    """Read a CSV file, or a workbook's first sheet."""
    try:
        sheet = read_sheets(path, headings, _ROWS_ABOVE_HEADINGS, verbatim=True)[0]
    except TableError as error:
        if error.settings:  # only text can be mended by a setting, and the course has none
            raise CourseError(
                f'{path} is not text in a known encoding. Save it as "CSV UTF-8".'
            ) from None
        raise CourseError(f"{path} is neither a CSV file nor an Excel workbook.") from None
    if not (rows := dict(sheet.rows)):
        raise CourseError(f"{path} is empty.")
    cells, top = list(rows.values()), list(rows).index(sheet.top)
    shows_unicode = sheet.encoding.startswith("utf") and not path.read_bytes().isascii()
    return Grid(cells, sheet.separator or ",", top, shows_unicode or not sheet.separator)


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
    return Table(rows, grid.separator, grid.is_unicode)


def _field(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text[1:]) else text
