"""Read a second table in the way that a model's own table was read."""

from typing import NamedTuple

import pandas as pd

from bnn_lite.spreadsheets import TableError
from bnn_lite.tables.amounts import decimal_mark
from bnn_lite.tables.columns import Reader
from bnn_lite.tables.extra_rows import row_of_units, without_totals, without_units
from bnn_lite.tables.layout import DAYS, TRUTH, Layout
from bnn_lite.tables.names import category_key, filled, find, tidy
from bnn_lite.tables.notes import Notes


class NewRows(NamedTuple):
    cells: pd.DataFrame  # all that the file holds
    values: pd.DataFrame  # under the model's headings, with NaN for faults
    headings: dict[str, str]  # the file's, by the model's
    faults: dict[int, list[str]]
    has_unseen: pd.Series


def read_new_rows(
    cells: pd.DataFrame,
    separator: str,
    layout: Layout,
    decimal: str | None,
    day_first: bool | None,
    notes: Notes,
) -> NewRows:
    headings = _headings([*layout["units"], *layout["categories"]], list(cells))
    fitted = {headings[n]: unit for n, unit in layout["units"].items() if unit not in (DAYS, TRUTH)}
    row = row_of_units(cells, layout["missing"])
    # A word such as "tbd" is no unit. One in brackets is, and so is one that can be checked.
    is_unit = [bool(fitted[h]) or row[h][0] in "([" for h in fitted if h in row]
    row = row if is_unit and all(is_unit) else {}
    cells = without_units(cells, row, notes)
    reader = Reader(decimal_mark(cells[list(fitted)], separator, decimal, notes), day_first, notes)
    cells = without_totals(cells, list(fitted), reader.decimal, notes)

    values, has_unseen = {}, pd.Series(False, cells.index)
    faults: dict[int, list[str]] = {line: [] for line in cells.index}
    for name, heading in headings.items():
        column = filled(cells[heading], layout["missing"])
        if name in layout["categories"]:
            values[name] = _known(cells[heading], layout["categories"][name], layout["match_case"])
        elif column.empty:
            values[name] = column.astype(float)
        else:
            values[name], unit = reader.read(column, layout["units"][name])
            if heading in fitted:
                _check_unit(heading, unit, row.get(heading, ""), fitted[heading], notes)
        for line in cells.index.difference(values[name].dropna().index):
            if line in column.index:
                faults[line].append(f"{column[line]!r} was never seen in {heading!r}")
                has_unseen[line] = True
            else:
                faults[line].append(f"{heading!r} is missing")
    notes.refuse_if_any()
    return NewRows(cells, pd.DataFrame(values, cells.index), headings, faults, has_unseen)


def _headings(inputs: list[str], present: list[str]) -> dict[str, str]:
    # t must not stand in for T where the model has both.
    found = {n: find(n, [h for h in present if h == n or h not in inputs]) or "" for n in inputs}
    if absent := [name for name in inputs if not found[name]]:
        raise TableError(
            f"The model needs the columns {absent}, but the headings are {present}. "
            "If they are garbled, set ENCODING."
        )
    return found


def _known(column: pd.Series, categories: list[str], match_case: bool) -> pd.Series:
    """An exact spelling comes first, for a saved model may keep apart what would now be one."""
    alike = {category_key(category, match_case): category for category in categories}
    return column.map(
        lambda c: tidy(c) if tidy(c) in categories else alike.get(category_key(c, match_case))
    )


def _check_unit(name: str, beside: str, above: str, fitted: str, notes: Notes) -> None:
    """A bare number may have any unit but per cent, where it could be 12 or 0.12."""
    new, old = (beside or above).strip("()[]"), fitted.strip("()[]")
    if new != old and ((new and old) or "%" in (beside, fitted)):
        notes.problem(
            f"Column {name!r} is in {new or 'plain numbers'}, but the model was fitted to "
            f"{old or 'plain numbers'}. Write the numbers as they were written then."
        )
