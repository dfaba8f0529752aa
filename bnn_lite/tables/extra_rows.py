"""Recognise rows that are not data: units under the headings, and totals at the foot."""

import re
from collections.abc import Iterable

import pandas as pd

from bnn_lite.tables.amounts import as_numbers, written
from bnn_lite.tables.names import filled, folded, tidy
from bnn_lite.tables.notes import Notes

_LAST = 3  # rows at the foot that may be totals
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal|somme|suma|summa):?")
_MEAN = re.compile(r"(mean|average|avg\.?|mittelwert|moyenne|media):?")
_DIGIT_OF_A_VALUE = re.compile(r"(?<![\w^/])(?<![^\W\d]-)(?<!\^-)\d(?!/[^\W\d])")  # not m2 or 1/s


def row_of_units(cells: pd.DataFrame, missing: Iterable[object]) -> dict[str, str]:
    """Return the first row's words, if it has words above numbers and nothing like data."""
    units, rest = filled(cells.iloc[0], missing).map(tidy).to_dict(), cells.iloc[1:]
    is_data = (
        any(map(_DIGIT_OF_A_VALUE.search, units.values()))
        or not any(written(cell) for name in units for cell in rest[name].iloc[:5])
        or any(folded(unit) in map(folded, rest[name]) for name, unit in units.items())
    )
    return {} if is_data else units


def without_units(cells: pd.DataFrame, units: dict[str, str], notes: Notes) -> pd.DataFrame:
    if units:
        notes.remarks.append(f"Left out, as units: line {cells.index[0]}, {list(units.values())}.")
    return cells.iloc[1:] if units else cells


def without_totals(
    cells: pd.DataFrame, amounts: list[str], decimal: str, notes: Notes
) -> pd.DataFrame:
    """Take off last rows that both say that they are a sum or a mean, and are."""
    for line in cells.index[2:][-_LAST:]:
        for kind, word in ("sum", _TOTAL), ("mean", _MEAN):
            if amounts and line in cells.index and _label(cells, line, word):
                numbers = cells.loc[:line, amounts].apply(lambda c: as_numbers(c, decimal)[0])
                if _agreeing(numbers, 0.05)[kind] > numbers.loc[line].count() / 2:
                    notes.remarks.append(
                        f"Left out, as the {kind} of the rows above it: line {line}."
                    )
                    cells = cells.drop(index=line)
    return cells


def check_for_totals(cells: pd.DataFrame, numbers: pd.DataFrame, notes: Notes) -> None:
    """Object to a last row that only says that it is a total, or only adds up like one."""
    advice = "Add it to SKIP_LINES or, if it is data, move it to the top."
    for line in numbers.index[-_LAST:]:
        least = max(2, 0.75 * numbers.shape[1])
        kinds = [kind for kind, n in _agreeing(numbers.loc[:line], 0.002).items() if n >= least]
        if kinds or (label := _label(cells, line, _TOTAL)):
            fault = f"looks like the {kinds[0]}" if kinds else f"says {label!r}, but is not the sum"
            notes.problem(f"Line {line} {fault} of the rows above it. {advice}", skip_lines=[line])
            numbers = numbers.drop(index=line)


def _label(cells: pd.DataFrame, line: int, word: re.Pattern[str]) -> str | None:
    """Find the word on this line, unless it is a category that other lines have too."""
    for name, cell in cells.loc[line].items():
        if word.fullmatch(key := folded(cell)) and list(map(folded, cells[name])).count(key) == 1:
            return cell.strip()
    return None


def _agreeing(numbers: pd.DataFrame, tolerance: float) -> dict[str, int]:
    """Count the columns whose last row is the sum of the others, and those where it is the mean."""
    above, last = numbers.iloc[:-1], numbers.iloc[-1]
    margin, expected = tolerance * above.std(), {"sum": above.sum(), "mean": above.mean()}
    return {kind: int((abs(last - value) < margin).sum()) for kind, value in expected.items()}
