"""Read numbers as people write them, and never guess whether 1,234 is large or small."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from babel.numbers import is_currency

from bnn_lite.spreadsheets import Stored, TableError
from bnn_lite.tables.notes import Notes

_OTHER = {".": ",", ",": "."}
_DIGITS = {  # with the mark for decimals; thousands may be grouped, but never before an exponent
    mark: re.compile(
        rf"\d*([{mark}]\d*)?([eE].+)?|[1-9]\d{{0,2}}([{other} '])\d{{3}}(\3\d{{3}})*([{mark}]\d*)?"
    )
    for mark, other in _OTHER.items()
}
_SHAPE = str.maketrans("23456789", "11111111")
_PLAIN = str.maketrans("−–－．，％’", "---.,%'")
_MONEY = r"[A-Z]{0,2}[$¢£¥\u20a0-\u20c0]"
_AMOUNT = re.compile(
    rf"(?P<sign>[+-]?)(?:(?P<before>{_MONEY}|[A-Z]{{3}}(?= )) ?(?P<late_sign>[+-]?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d))*(?:[eE][+-]?\d+)?)"
    rf" ?(?P<after>%|{_MONEY}|(?:°|[^\W\d_²³¹¼½¾\u2070-\u215f])[^\s,]{{0,9}})?"
)


class Written(NamedTuple):
    sign: int
    digits: str
    unit: str


@lru_cache(maxsize=4096)
def written(cell: str) -> Written | None:
    """Take a cell apart, if it has the form of a number with perhaps a currency or a unit."""
    text = " ".join(cell.translate(_PLAIN).split())
    # Brackets make money negative. Around other numbers they can mean anything.
    if re.search(_MONEY, text) and (debt := re.fullmatch(r"([^\d(-]*)\((.+)\)([^\d]*)", text)):
        text = "-" + "".join(debt.groups())
    if not (parts := _AMOUNT.fullmatch(text)):
        return None
    signs, before = parts["sign"] + (parts["late_sign"] or ""), parts["before"] or ""
    if len(signs) > 1 or (before and not _is_money(before)):
        return None
    unit = f"{before} {parts['after'] or ''}".strip()
    return Written(-1 if signs == "-" else 1, parts["digits"], unit)


def value(cell: str, decimal: str) -> float:
    """Return the cell's number, or NaN if it holds none."""
    mark = "." if isinstance(cell, Stored) else decimal
    if not (parts := written(cell)) or not _DIGITS[mark].fullmatch(parts.digits):
        return math.nan
    return parts.sign * float(re.sub(f"[{_OTHER[mark]} ']", "", parts.digits).replace(",", "."))


def decimal_mark(cells: pd.DataFrame, separator: str, given: str | None, notes: Notes) -> str:
    """Decide from numbers such as 0,5 or 12.25. On its own, 1,234 settles nothing."""
    if given not in (None, ".", ","):
        raise TableError('DECIMAL must be None, "." or ",".')
    if given:
        return given
    sure: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    groups_thousands = False
    for name, column in cells.items():
        for line, cell, digits, marks in _evidence(column):
            place = f"{cell.strip()!r} in {name!r} on line {line}"
            if len(marks) == 1:
                sure.setdefault(marks[0], place)
                groups_thousands |= _OTHER[marks[0]] in digits
            elif marks and (found := re.search("[.,]", digits)):
                doubtful.setdefault(found[0], place)
    if not sure and (not doubtful or (separator == "," and "," not in doubtful)):
        return "."
    likeliest = next(iter(sure or doubtful))
    if len(sure) != 1 or not (groups_thousands or doubtful.keys() <= sure.keys()):
        notes.problem(
            f"A comma or a point could mark decimals or thousands, as in "
            f'{" and ".join((doubtful | sure).values())}. Set DECIMAL to "." or ",".',
            decimal=likeliest,
        )
    return likeliest


def as_numbers(column: pd.Series, decimal: str) -> tuple[pd.Series, dict[str, str]]:
    """Return a column's numbers, NaN where there is none, and a place where each unit is used."""
    cells = column.to_numpy().tolist()
    text = "\0".join(cells)
    if "_" not in text and _OTHER[decimal] not in text:  # then Python reads a number as people do
        with suppress(ValueError):
            pointed = cells if decimal == "." else text.replace(",", ".").split("\0")
            numbers = pd.Series(np.fromiter(map(float, pointed), float), column.index)
            return numbers.where(np.isfinite), {}
    units: dict[str, str] = {}
    for line, cell in column.items():
        if (parts := written(cell)) and parts.unit not in units:
            units[parts.unit] = f"{cell.strip()!r} on line {line}"
    if any(map(_is_money, units)):
        units.pop("", None)  # accounts often show the sign on the first row alone
    return column.map(lambda cell: value(cell, decimal)).astype(float).where(np.isfinite), units


def _evidence(column: pd.Series) -> Iterator[tuple[int, str, str, list[str]]]:
    """Yield the line, cell, digits and possible decimal marks of each new shape of number."""
    text, shapes = "".join(column.to_numpy().tolist()), set()
    present = {mark for mark in ".," if mark in text}
    for line, cell in column.items() if present else ():
        if isinstance(cell, Stored) or (shape := cell.translate(_SHAPE)) in shapes:
            continue
        shapes.add(shape)
        if parts := written(cell):
            marks = [mark for mark in ".," if _DIGITS[mark].fullmatch(parts.digits)]
            yield line, cell, parts.digits, marks
            if set(marks) == present and len(marks) == 1:
                return  # the column's only mark is a decimal mark, so the rest can add nothing


def _is_money(unit: str) -> bool:
    return bool(re.fullmatch(_MONEY, unit)) or (len(unit) == 3 and is_currency(unit))
