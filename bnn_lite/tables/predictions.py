"""Predict a file of new rows, and show and save the result with the reader's text unchanged."""

import html
import io
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bnn_lite.spreadsheets import Stored, TableError
from bnn_lite.tables.files import Source, read_cells
from bnn_lite.tables.layout import Layout, encoded
from bnn_lite.tables.new_rows import NewRows, read_new_rows
from bnn_lite.tables.notes import Notes

_ROWS_SHOWN = 20
_PLAIN_NUMBER = re.compile(r"\s*-?(0|[1-9]\d*)([.,]\d+)?\s*")


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """What `predict_table` found. End a notebook's cell with it to see the first rows.

    `frame` is a data frame of the file's cells and the results, indexed by line.
    """

    frame: pd.DataFrame
    _inputs: list[str]
    _remarks: list[str]
    _decimals: int
    _source: Path

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write a workbook, by default beside the new rows, and return its path.

        No file is ever replaced. If the name is taken, a number is added to it.
        """
        beside = self._source.with_name(f"{self._source.stem} predictions.xlsx")
        wanted = beside if path is None else Path(path).expanduser()
        if wanted.suffix.lower() != ".xlsx":
            raise ValueError(
                f"{wanted.name!r} should end in .xlsx. A spreadsheet that opens a CSV file drops "
                "leading zeros, and runs text that begins with =."
            )
        content, free, numbers = _workbook(self.frame), wanted, count(2)
        while free.exists():
            free = wanted.with_stem(f"{wanted.stem} {next(numbers)}")
        with free.open("xb") as file:
            file.write(content)
        return free

    def _shown(self) -> pd.DataFrame:
        def text(cell: object) -> str:
            if isinstance(cell, float):
                return "" if np.isnan(cell) else f"{cell:z.{self._decimals}f}"
            return str(cell)

        return self.frame.drop(columns=self._inputs).head(_ROWS_SHOWN).map(text)

    def __repr__(self) -> str:
        return "\n".join([*self._remarks, "", self._shown().to_string(line_width=88)])

    def _repr_html_(self) -> str:
        remarks = html.escape(" ".join(self._remarks))
        table = self._shown().reset_index().to_html(index=False, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{remarks}</p>{table}</div>'


def predict_table(
    model: Any,
    path: Source,
    *,
    coverage: float = 0.95,
    sheet: str | None = None,
    skip_lines: Collection[int] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> Predictions:
    """Predict each row of a file or a data frame, with a model from `Table.fit`, saved or not.

    The columns may come in any order. A row with a missing input or an unseen category is
    predicted without that input, and gets a remark.
    """
    layout: Layout | None = getattr(model, "table_layout_", None)
    if layout is None:
        raise ValueError("This model does not know its table's columns. Fit it with Table.fit.")
    source = Path("table" if isinstance(path, pd.DataFrame) else path).expanduser().absolute()
    notes, inputs = Notes(skip_lines=skip_lines), [*layout["units"], *layout["categories"]]
    try:
        cells, separator = read_cells(path, inputs, sheet, skip_lines, encoding, notes)
        rows = read_new_rows(cells, separator, layout, decimal, day_first, notes)
    except TableError as error:
        error.args = (f"In the new rows, {source.name}: {error.args[0]}",)
        error.as_arguments = True
        raise

    X = encoded(rows.values, layout).set_axis(rows.values.index)
    results, decimals = _results(model, X, layout["target"], coverage)
    outside = rows.has_unseen | model.outside_data(X)
    results["outside the data"] = np.where(outside, "yes", "no")
    results["remark"] = [_remark(rows, line, layout, outside[line]) for line in outside.index]
    summary = f"Rows predicted: {len(results)}. Outside the data: {outside.sum()}."
    if len(results) > _ROWS_SHOWN:
        summary += f" The first {_ROWS_SHOWN} are shown."
    frame, read = _joined(rows, results, layout), list(rows.headings.values())
    return Predictions(frame, read, [*notes.remarks, summary], decimals, source)


def _results(model: Any, X: pd.DataFrame, target: str, coverage: float) -> tuple[pd.DataFrame, int]:
    """Return the model's answers, and how many decimals are worth showing."""
    if hasattr(model, "classes_"):
        names, answers, width = [f"P({c})" for c in model.classes_], model.predict_proba(X).T, 0.1
    else:
        names = [f"{end} {100 * coverage:g}%" for end in ("lower", "upper")]
        answers = model.predict_interval(X, coverage)
        width = np.clip(np.min(answers[1] - answers[0]), 1e-12, 100)
    columns = {f"predicted {target}": model.predict(X), **dict(zip(names, answers, strict=True))}
    return pd.DataFrame(columns, X.index), 2 - int(np.floor(np.log10(width)))


def _remark(rows: NewRows, line: int, layout: Layout, is_outside: bool) -> str:
    if not is_outside:
        return "; ".join(rows.faults[line])
    beyond = [
        f"{rows.headings[name]!r} is {'low' if value < low else 'high'}"
        for name, (low, high) in layout["ranges"].items()
        if (value := rows.values.at[line, name]) < low or value > high
    ]
    return "; ".join(rows.faults[line] + beyond) or "no training row is like it"


def _joined(rows: NewRows, results: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Put the results beside the cells. Only numeric inputs, plainly written, become numbers."""
    frame = rows.cells.copy()
    for name in layout["units"]:
        cells = frame[heading := rows.headings[name]]
        is_plain = cells.map(_PLAIN_NUMBER.fullmatch).notna() & rows.values[name].notna()
        frame[heading] = cells.mask(is_plain, rows.values[name])

    def unused(name: str) -> str:
        return unused(f"{name} (new)") if name in rows.cells else name

    return frame.join(results.rename(columns=unused)).rename_axis(unused("line"))


def _workbook(frame: pd.DataFrame) -> bytes:
    import openpyxl  # slow to load
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for i, row in enumerate([frame.columns, *frame.itertuples(index=False)], start=1):
        for j, content in enumerate(row, start=1):
            cell = book.active.cell(i, j)
            if isinstance(content, Stored) and _PLAIN_NUMBER.fullmatch(content):
                cell.value = float(content)
            elif isinstance(content, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", content)
                cell.data_type, cell.number_format = "s", "@"  # or =1+1 would be a formula
            elif not pd.isna(content):
                cell.value = content
    for cell in book.active[1]:
        book.active.column_dimensions[cell.column_letter].width = max(12, len(cell.value) + 2)
    book.active.freeze_panes = "A2"
    book.save(buffer)
    return buffer.getvalue()
