"""Find the table in a file or a data frame, and return its cells as text, by line number."""

import io
import os
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from bnn_lite.spreadsheets import Sheet, Stored, TableError, read_sheets
from bnn_lite.tables.names import find, tidy
from bnn_lite.tables.notes import Notes

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
_LINES_SEARCHED = 300


def read_cells(
    source: Source,
    wanted: Collection[str],
    sheet: str | None,
    skip_lines: Collection[int],
    encoding: str | None,
    notes: Notes,
) -> tuple[pd.DataFrame, str]:
    """Return the cells under the `wanted` headings' line, and their separator, if there is one."""
    if isinstance(source, pd.DataFrame):
        texts = [list(map(_as_text, row)) for row in source.itertuples(index=False, name=None)]
        cells = pd.DataFrame(texts, np.arange(len(texts)) + 2, dtype=object)
        return _named(cells[~cells.index.isin(skip_lines)], list(map(str, source)), notes), ""
    if not (path := Path(source).expanduser()).is_file():
        raise TableError(f"There is no file at {path.resolve()}. Check the path.")
    sheets = read_sheets(path, wanted, _LINES_SEARCHED, encoding=encoding, skip_lines=skip_lines)
    found = _chosen(sheets, sheet)
    rows = ((n, row) for n, row in found.rows if "".join(row).strip())
    top, separator = found.top, found.separator
    if not found.has_headings:
        start = [(separator or ", ").join(row)[:200] for _, row in islice(rows, 4)]
        raise TableError(
            f"No line has the heading {' or '.join(map(repr, wanted))}. Check its spelling, or "
            "set ENCODING if the headings are garbled. "
            + ("The file begins:\n" + "\n".join(start) if start else "The file is empty.")
        )
    text = f"Encoding: {found.encoding} (if letters look wrong, set ENCODING). Separator: "
    notes.remarks.append(f"{text}{separator!r}." if separator else f"Sheet: {found.name!r}.")
    notes.remarks.append(f"The headings are on line {top}.")
    above = [next(rows)]
    while above[-1][0] < top:
        above.append(next(rows))
    *title, headings = (row for _, row in above)
    _check_title(title, top, notes)
    if separator and len(headings) == 1:  # nothing is separated, so a comma is part of its cell
        cells, separator = _even({n: [separator.join(row)] for n, row in rows}, headings, notes), ""
    elif (cells := _regular(found, len(headings))) is None:
        _check_quotation_marks(below := dict(rows), separator, len(headings), notes)
        cells = _even(below, headings, notes)
    return _named(cells, headings, notes), separator


def _as_text(cell: object) -> str:
    text = "" if pd.isna(cell) is True else str(cell)
    return Stored(text.removesuffix(".0")) if pd.api.types.is_float(cell) else text


def _chosen(sheets: list[Sheet], name: str | None) -> Sheet:
    named = {tidy(sheet.name): sheet for sheet in sheets}
    if name is not None and not sheets[0].separator:
        if (chosen := find(name, named)) is None:
            raise TableError(f"SHEET is {name!r}, but the workbook has {list(named)}.")
        return named[chosen]
    if len(fitting := [title for title in named if named[title].has_headings]) > 1:
        raise TableError(f"The headings are on the sheets {fitting}. Set SHEET.", sheet=fitting[0])
    return named[fitting[0]] if fitting else sheets[0]


def _check_title(above: list[list[str]], top: int, notes: Notes) -> None:
    counts = [sum(bool(re.match(r"[+-]?\d", cell)) for cell in row) for row in above]
    if sum(count > 1 for count in counts) > 2:
        notes.problem(
            f"There seems to be another table above the headings on line {top}. Save one table "
            f"to a file, or set SKIP_LINES = range({top}) to leave it out.",
            skip_lines=range(1, top),
        )
    elif above:
        notes.remarks.append(f"Left out, as a title: all that is above line {top}.")


def _regular(sheet: Sheet, width: int) -> pd.DataFrame | None:
    """Let pandas, which is much faster, split text in which every line is plainly one full row."""
    separator, lines = sheet.separator, sheet.lines[sheet.top :]
    blank = separator + " \t\r\n"
    used = [n for n, line in enumerate(lines) if line.lstrip(blank)]
    text = "".join(lines[n] for n in used).replace("\r", "\n")  # pandas skips the empty lines
    if '"' in text or {lines[n].count(separator) for n in used} != {width - 1}:
        return None
    options = {"header": None, "dtype": object, "na_filter": False, "skipinitialspace": True}
    cells = pd.read_csv(io.BytesIO(text.encode()), sep=separator, **options)
    return cells.set_axis(np.array(used) + sheet.top + 1)


def _check_quotation_marks(
    rows: dict[int, list[str]], separator: str, width: int, notes: Notes
) -> None:
    for n, row in rows.items() if separator else ():
        if any(("\n" in c or "\r" in c) and c.count(separator) >= width - 1 for c in row):
            notes.problem(
                f"A quotation mark on line {n} makes one cell of the lines after it. Remove the "
                "mark, or add the line to SKIP_LINES.",
                skip_lines=[n],
            )


def _even(rows: dict[int, list[str]], headings: list[str], notes: Notes) -> pd.DataFrame:
    """Return the rows that have a cell for each heading, and no more."""
    width, least = len(headings), max(j + 1 for j, name in enumerate(headings) if name.strip())
    if uneven := [n for n, row in rows.items() if len(row) < least or "".join(row[width:]).strip()]:
        notes.problem(
            f"Line {uneven[0]} has {len(rows[uneven[0]])} cells for {width} headings (uneven lines:"
            f" {len(uneven)}). If it is not data, add it to SKIP_LINES. If commas are both "
            "separator and decimal mark, save the file with semicolons. If the rows begin with "
            "names, give that column a heading.",
            skip_lines=uneven if len(uneven) < len(rows) / 2 else [],
        )
    padded = [(row + [""] * width)[:width] for row in rows.values()]
    return pd.DataFrame(padded, list(rows), dtype=object).drop(index=uneven)


def _named(cells: pd.DataFrame, headings: list[str], notes: Notes) -> pd.DataFrame:
    if cells.empty:
        notes.refuse_if_any()
        raise TableError("There are no rows under the headings.")
    names = [tidy(heading) or f"column {j + 1}" for j, heading in enumerate(headings)]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise TableError(f"The headings {twice} are repeated. Rename them.")
    used = [bool(h.strip() or "".join(cells.iloc[:, j]).strip()) for j, h in enumerate(headings)]
    return cells.set_axis(names, axis=1).loc[:, used]
