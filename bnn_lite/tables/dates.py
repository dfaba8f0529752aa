"""Read dates, and never guess whether 01/02/2024 is in January or in February."""

import re

import pandas as pd

from bnn_lite.spreadsheets import TableError
from bnn_lite.tables.notes import Notes

_CLOCK = r"(?:(?:,? |T)\d{1,2}:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR_LAST = re.compile(rf"(\d{{1,2}})[./-](\d{{1,2}})[./-](\d{{4}}|\d\d){_CLOCK}")
# pandas would also take "May" or "10:30" for a date, and invent the rest.
_PLAIN = re.compile(
    r"(?:\d{4}[./-]\d{1,2}[./-]\d{1,2}|\d{4}[/-]\d{1,2}|\d{1,2}/\d{4}"
    rf"|(?:{_DAY}[ /-]{_MONTH}|{_MONTH} {_DAY}),?[ /-](?:\d{{4}}|\d\d)|{_MONTH}[ -]\d{{4}})"
    + _CLOCK,
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell.strip()) or _YEAR_LAST.fullmatch(cell.strip()))


def as_days(column: pd.Series, day_first: bool | None, notes: Notes) -> pd.Series:
    """Return the days since the start of 1970, or NaN where there is no date."""
    if day_first not in (None, True, False):
        raise TableError("DAY_FIRST must be None, True or False.")
    texts = column.map(str.strip)
    found = {n: parts for n, text in texts.items() if (parts := _YEAR_LAST.fullmatch(text))}
    if day_first is None:
        day_first = _is_day_first(str(column.name), found, notes)
    for line, parts in found.items():
        day, month = (parts[1], parts[2]) if day_first else (parts[2], parts[1])
        # In a form that pandas cannot turn round, as it would if the month were above 12.
        year = parts[3] if len(parts[3]) == 4 else pd.to_datetime(parts[3], format="%y").year
        texts[line] = f"{year}-{month:0>2}-{day:0>2}{parts.string[parts.end(3) :]}"
        texts[line] = texts[line] if 1 <= int(month) <= 12 else ""
    dates = texts.where(texts.map(is_date))
    dates = pd.to_datetime(dates, format="mixed", utc=True, errors="coerce")
    return (dates - pd.Timestamp(0, tz="UTC").as_unit("s")) / pd.Timedelta(days=1)


def _is_day_first(name: str, found: dict[int, re.Match[str]], notes: Notes) -> bool:
    for parts in found.values():
        if len(parts[3]) == 4 and max(int(parts[1]), int(parts[2])) > 12:
            return int(parts[1]) > 12
    for line, parts in found.items():
        if int(parts[1]) != int(parts[2]) or len(parts[3]) == 2:
            notes.problem(
                f"Column {name!r} holds {parts[0]!r} on line {line}, which can be read as more "
                "than one date. Set DAY_FIRST = True for day, month, year, or False for month, "
                "day, year.",
                day_first=True,
            )
            break
    return True
