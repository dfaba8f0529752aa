"""Decide what a column holds, read it, and say what is wrong with it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bnn_lite.tables import dates
from bnn_lite.tables.amounts import as_numbers, written
from bnn_lite.tables.layout import DAYS, TRUTH
from bnn_lite.tables.names import category_key, folded
from bnn_lite.tables.notes import Notes

WORDS = "words"
_TRUTHS = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0}
_SAMPLED, _MOST_CATEGORIES, _MOST_STRAYS = 100, 20, 10


def kind_of(column: pd.Series) -> str:
    """Return DAYS, TRUTH, WORDS or, for numbers, nothing. A few stray cells do not change it."""
    sample = _sample(column)
    if sample.map(dates.is_date).mean() > 0.5:
        return DAYS
    if sample.map(folded).isin(["true", "false"]).mean() > 0.5:
        return TRUTH
    # Counting each value just once finds the measurements in a column that is mostly "ND".
    return "" if _are_numbers(sample) or _are_numbers(_sample(column.drop_duplicates())) else WORDS


def _sample(column: pd.Series) -> pd.Series:
    return column.sample(min(len(column), _SAMPLED), random_state=np.random.default_rng(0))


def _are_numbers(cells: pd.Series) -> bool:
    return cells.map(lambda cell: bool(written(cell) or re.match(r"\W*\d", cell))).mean() >= 0.5


def is_category(column: pd.Series, n_rows: int, notes: Notes) -> bool:
    """Decide about a column of words that no setting names."""
    name, count = column.name, len({category_key(cell, False) for cell in column.unique()})
    if count > len(column) / 2 or (count == 1 and len(column) == n_rows):
        notes.remarks.append(
            f"Left out, as words that are all alike or seldom repeat: {name!r}. To use it, name "
            "it in CATEGORIES or as GROUP."
        )
    elif 1 < count <= _MOST_CATEGORIES and len(column) >= n_rows / 2:
        notes.remarks.append(f"{name!r} is read as categories. If it is no input, IGNORE it.")
        return True
    else:
        notes.problem(
            f"Column {name!r} holds words, such as {column.iloc[0]!r}: {count} different, in "
            f"{len(column)} of {n_rows} rows. Add it to IGNORE or CATEGORIES.",
            ignore=[name],
        )
    return False


@dataclass(frozen=True)
class Reader:
    decimal: str
    day_first: bool | None
    notes: Notes

    def read(self, column: pd.Series, kind: str, can_ignore: bool = False) -> tuple[pd.Series, str]:
        """Return the column's numbers and their unit, and note the cells that are not numbers."""
        units, wanted = {kind: ""}, f"a number with the decimal mark {self.decimal!r}"
        if kind == DAYS:
            numbers = dates.as_days(column, self.day_first, self.notes)
            wanted = "a date in the column's order of day and month, or like 2024-01-31"
        elif kind == TRUTH:
            numbers, wanted = column.map(lambda c: _TRUTHS.get(folded(c), np.nan)), "TRUE or FALSE"
        else:
            numbers, units = as_numbers(column, self.decimal)
        advice = (
            " If the column is not numeric, add it to IGNORE or CATEGORIES." if can_ignore else ""
        )
        ignoring: dict[str, Any] = {"ignore": [column.name]} if can_ignore else {}
        if len(strays := column[numbers.isna()]):
            place = f"{strays.iloc[0].strip()!r} on line {strays.index[0]}"
            remedy = ignoring if len(strays) > _MOST_STRAYS else {}
            self.notes.problem(
                f"Column {column.name!r} holds {place}, which is not {wanted} (such cells: "
                f"{len(strays)}). Mend it, or add the line to SKIP_LINES.{advice}",
                **(remedy or {"skip_lines": strays.index.tolist()}),
            )
        if len(units) > 1:
            self.notes.problem(
                f"Column {column.name!r} holds {' and '.join(list(units.values())[:2])}. Write "
                f"all its numbers in the same unit.{advice}",
                **ignoring,
            )
        return numbers, next(iter(units), "")


def check_for_codes(name: str, numbers: pd.Series, may_be_serial: bool, notes: Notes) -> None:
    """Point out numbers that are probably not amounts."""
    for code in sorted({1 - 10**power for power in range(3, 10)} & {*numbers[numbers <= -999]}):
        notes.remarks.append(f"If '{code:.0f}' in {name!r} marks a gap, add it to MISSING.")
    is_whole = len(numbers) > 1 and (numbers == numbers.round()).all()
    if is_whole and re.search("(?i)dat[eu]|day", name) and numbers.between(30_000, 60_000).all():
        notes.remarks.append(f"If {name!r} holds dates, format it as dates and save it again.")
    if not may_be_serial:
        return
    by_name = re.search(r"(^|[\W_])((?i:id|index|no|nr))$|[a-z]I[Dd]$", name)
    is_code = is_whole and numbers.is_unique
    in_order = is_code and (numbers.is_monotonic_increasing or np.ptp(numbers) < 1.1 * len(numbers))
    if by_name or in_order:
        notes.problem(
            f"Column {name!r} looks like a serial number, which could give away the order of the "
            "rows. Add it to IGNORE, or to KEEP to use it.",
            ignore=[name],
        )
    elif is_code or (is_whole and numbers.between(19000101, 21001231).all()):
        notes.remarks.append(f"If {name!r} holds codes or dates, not amounts, add it to IGNORE.")
