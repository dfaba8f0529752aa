"""Turn a CSV file or a workbook into rows of text, and find its headings.

The course's commands use this too, and must start quickly, so it imports nothing slow at the top.
"""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

Rows = Iterator[tuple[int, list[str]]]  # each with its line's number


class TableError(ValueError):
    """A table cannot be read as it is. `settings` holds the arguments that would get past it."""

    def __init__(self, message: str, **settings: Any) -> None:
        super().__init__(message)
        self.settings, self.as_arguments = settings, False

    def __str__(self) -> str:
        lines = [f"{name.upper()} = {value!r}" for name, value in self.settings.items()]
        if self.as_arguments:  # for a call that the page's settings do not reach
            lines = [f"{name}={value!r}," for name, value in self.settings.items()]
        place = "the call" if self.as_arguments else "the settings"
        advice = ["", f"If these are right, paste them into {place}:", *lines] if lines else []
        return "\n".join([self.args[0], *advice])


class Stored(str):
    """A number that was held as a number. Its decimal mark is a point, beyond doubt."""


class Sheet(NamedTuple):
    rows: Rows  # split only as they are asked for
    top: int  # the line most like the headings
    has_headings: bool
    name: str = ""
    separator: str = ""
    encoding: str = ""
    lines: Sequence[str] = ()


def heading(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").split())


def read_sheets(
    path: Path,
    headings: Collection[str],
    depth: int,
    *,
    verbatim: bool = False,
    encoding: str | None = None,
    skip_lines: Collection[int] = (),
) -> list[Sheet]:
    """Read each sheet, and seek its headings in the first `depth` rows. A CSV file is one sheet.

    `verbatim` keeps the spaces after a separator, and ignores a workbook's number formats.
    """
    raw, skipped, sheets = path.read_bytes(), set(skip_lines), []
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("This workbook is an old .xls, or has a password. Save a plain .xlsx.")
    if raw.startswith(b"PK\x03\x04"):
        for sheet in _worksheets(raw):
            kept = (item for item in enumerate(sheet.rows, start=1) if item[0] not in skipped)
            rows = {n: [_as_text(cell, verbatim) for cell in row] for n, row in kept}
            found, _, top = _likeliest(islice(rows.items(), depth), headings)
            sheets.append(Sheet(iter(rows.items()), -top, found > 0, sheet.title))
        return sheets

    text, encoding = _decoded(raw, encoding)
    undivided = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # beats StringIO
    lines = ["\n" if n in skipped else line for n, line in enumerate(undivided, start=1)]
    if "\0" in text and (nulls := [n for n, line in enumerate(lines, start=1) if "\0" in line]):
        if len(nulls) > len(lines) / 2:
            raise TableError("The file looks like UTF-16. Set ENCODING.", encoding="utf-16-le")
        raise TableError(f"Line {nulls[0]} holds a null character. Remove it.", skip_lines=nulls)
    csv.field_size_limit(max(csv.field_size_limit(), len(raw)))  # a wrong separator joins cells
    ranks = {s: _likeliest(islice(_split(lines, s, verbatim), depth), headings) for s in ",;\t|"}
    separator = max(ranks, key=lambda s: ranks[s])  # the one that reveals the headings
    found, _, top = ranks[separator]
    split = _split(lines, separator, verbatim)
    return [Sheet(split, -top, found > 0, "", separator, encoding, lines)]


def _likeliest(rows: Rows, headings: Collection[str]) -> tuple[int, ...]:
    """Rank rows by how many of the headings they hold, then by how full and how early they are."""
    wanted = set(map(heading, headings))
    keyed = ((n, [key for key in map(heading, row) if key]) for n, row in rows)
    return max(((len(wanted & set(keys)), len(keys), -n) for n, keys in keyed), default=(0, 0, 0))


def _decoded(raw: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except (UnicodeError, LookupError) as error:
            raise TableError(f"ENCODING = {encoding!r} does not read this file: {error}") from None
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", str(decoded.original_encoding)


def _split(lines: list[str], separator: str, verbatim: bool) -> Rows:
    reader, first = csv.reader(lines, delimiter=separator, skipinitialspace=not verbatim), 1
    for row in reader:
        yield first, row
        first = reader.line_num + 1  # a quoted cell can span several lines


def _worksheets(raw: bytes) -> list[Any]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and such, which are not read
            return openpyxl.load_workbook(io.BytesIO(raw), data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise TableError("This is not a readable workbook. Save it as .xlsx or CSV.") from None


def _as_text(cell: Any, verbatim: bool) -> str:
    """Write a workbook's cell as a CSV file would hold it, but with all its digits."""
    if cell.value is None:
        return ""
    if verbatim:
        return str(cell.value)
    if type(cell.value) not in (int, float):
        return str(cell.value).removesuffix(" 00:00:00") if cell.is_date else str(cell.value)
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
        return Stored(f"{100 * cell.value:.15g}%")
    width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
    return Stored(str(cell.value).removesuffix(".0").zfill(width))
