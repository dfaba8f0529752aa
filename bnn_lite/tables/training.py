"""Turn a reader's table into inputs and targets, and choose the rows to hold out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupShuffleSplit
from sklearn.utils.validation import has_fit_parameter

from bnn_lite.spreadsheets import TableError
from bnn_lite.tables.amounts import decimal_mark
from bnn_lite.tables.columns import WORDS, Reader, check_for_codes, is_category, kind_of
from bnn_lite.tables.extra_rows import check_for_totals, row_of_units, without_totals, without_units
from bnn_lite.tables.files import Source, read_cells
from bnn_lite.tables.layout import DAYS, Layout, encoded
from bnn_lite.tables.names import filled, find, unified
from bnn_lite.tables.notes import Notes

MISSING = ("?", "-", "NA", "N/A", "#N/A", "NaN", "null")
_LEAST_ROWS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """What `read_table` found. Print it to see what was assumed and what was left out.

    `X` is a data frame of numbers, with NaN for a gap. `y` holds the targets, and `lines` each
    row's line in the file. A data frame's first row is line 2, as it would be in a file.
    """

    X: pd.DataFrame
    y: np.ndarray
    lines: np.ndarray
    _remarks: list[str]
    _layout: Layout
    _groups: np.ndarray | None
    _times: np.ndarray | None
    _fits_by_group: bool

    def held_out(self, seed: int = 0) -> np.ndarray:
        """Mark a fifth for testing. That is of the groups, the latest rows, or rows at random."""
        n = len(self.y)
        if self._times is not None:  # rows of the same time stay together
            ordered = np.sort(self._times)
            return (self._times >= ordered[-(n // 5)]) & (self._times > ordered[0])
        if self._groups is not None:
            splitter = GroupShuffleSplit(1, test_size=0.2, random_state=seed)
            return np.isin(np.arange(n), next(splitter.split(self.X, groups=self._groups))[1])
        return np.random.default_rng(seed).permutation(n) < n // 5

    def fit(self, estimator: Any, rows: np.ndarray | None = None) -> Any:
        """Fit the estimator to the marked rows, or to all, and return it ready for `predict_table`.

        It then carries the headings, units, ranges and categories, and `save` stores those too.
        If its `fit` takes `groups`, it is given the rows' groups, unless they are an input.
        """
        chosen, extras = slice(None) if rows is None else rows, {}
        takes_groups = self._fits_by_group and has_fit_parameter(estimator, "groups")
        if takes_groups and self._groups is not None:
            extras["groups"] = self._groups[chosen]
        estimator.fit(X := self.X.loc[chosen], self.y[chosen], **extras)
        present = [name for name in self._layout["units"] if X[name].notna().any()]
        ranges = {name: [float(X[name].min()), float(X[name].max())] for name in present}
        estimator.table_layout_ = self._layout | {"ranges": ranges}
        return estimator

    def __repr__(self) -> str:
        summary = self.X.agg(["min", "mean", "max"]).T.to_string(float_format="{:.6g}".format)
        return "\n".join([*self._remarks, "", summary])


def read_table(
    path: Source,
    target: str,
    *,
    classify: bool = False,
    ignore: Collection[str] = (),
    categories: Collection[str] = (),
    keep: Collection[str] = (),
    group: str | None = None,
    time: str | None = None,
    missing: Collection[object] = MISSING,
    drop_incomplete_rows: bool = False,
    match_case: bool = False,
    sheet: str | None = None,
    skip_lines: Collection[int] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV file, an .xlsx workbook or a data frame, with the settings of "Your own table".

    Where a guess could change a number, it raises one `ValueError` that lists every such place.
    That ends with settings to paste into the page, which its attribute `settings` holds too.
    """
    if group is not None and time is not None:
        raise TableError("Rows are held out by GROUP or by TIME. Set just one of them.")
    notes = Notes(
        ignore=ignore, categories=categories, keep=keep, missing=missing, skip_lines=skip_lines
    )
    cells, separator = read_cells(path, [str(target)], sheet, skip_lines, encoding, notes)
    if isinstance(path, pd.DataFrame):
        categories = [*categories, *path.select_dtypes("category")]
    (target,) = _headings("TARGET", [target], cells)
    ignore, keep = _headings("IGNORE", ignore, cells), _headings("KEEP", keep, cells)
    categories = _headings("CATEGORIES", categories, cells)
    splitters = _headings("GROUP", [group], cells) + _headings("TIME", [time], cells)
    row_units = row_of_units(cells, missing)
    cells = without_units(cells, row_units, notes)

    columns = {name: filled(cells[name], missing) for name in cells}
    if left_out := [name for name in cells if name in ignore or columns[name].empty]:
        notes.remarks.append(f"Left out, as ignored or empty: {left_out}.")
    only_to_split = set(splitters) - {*keep, *categories}
    inputs = [name for name in cells if name not in {target, *left_out, *only_to_split}]
    kinds = _kinds({name: columns[name] for name in inputs}, len(cells), categories, keep, notes)
    amounts = [name for name in kinds if kinds[name] != WORDS]
    if not classify and target not in left_out and kind_of(columns[target]):
        notes.problem(
            f"The target holds {columns[target].iloc[0]!r}, which is not a number. If it holds "
            "classes, set CLASSIFY = True.",
            classify=True,
        )
        classify = True  # to find what else would be wrong
    kinds[target] = WORDS if classify else ""
    plain = [name for name in kinds if not kinds[name]]
    marked = list(dict.fromkeys(plain if time is None else plain + splitters))
    reader = Reader(decimal_mark(cells[marked], separator, decimal, notes), day_first, notes)
    cells = without_totals(cells, plain, reader.decimal, notes)
    needed = {target, *splitters, *(kinds if drop_incomplete_rows else ())}
    lines = _lines_kept(cells, {n: columns[n] for n in [*kinds, *splitters]}, needed, notes)
    columns = {
        name: column.loc[lines.intersection(column.index)] for name, column in columns.items()
    }
    if target in left_out or len(kinds) == 1:
        notes.problem(
            f"Of {list(cells)}, the target and an input must be left. Check IGNORE and CATEGORIES."
        )
    if len(lines) < _LEAST_ROWS:
        notes.problem(f"{len(lines)} rows are left. A fit needs {_LEAST_ROWS} rows.")
    notes.remarks.append(f"Decimal mark: {reader.decimal!r}. Rows: {len(lines)}.")

    read, units = {}, {name: f"({unit.strip('()[]')})" for name, unit in row_units.items()}
    for name, kind in kinds.items():
        if kind == WORDS:
            read[name] = unified(columns[name], match_case, notes)
            counts = read[name].value_counts().head(20).to_dict()
            notes.remarks.append(f"Values of {name!r}: {counts}")
            continue
        read[name], unit = reader.read(columns[name], kind, can_ignore=name != target)
        if unit:
            units[name] = unit
            notes.remarks.append(f"The unit of {name!r} is {unit}.")
        may_be_serial = not kind and name not in [target, *keep]
        check_for_codes(name, read[name].dropna(), may_be_serial, notes)
    values = pd.DataFrame(read, lines)
    check_for_totals(cells, values[plain], notes)
    if copies := pd.util.hash_pandas_object(values, index=False).duplicated().sum():
        notes.remarks.append(
            f"{copies} rows repeat another exactly. If they are copies, delete them: a held-out "
            "row with a twin in training flatters the scores."
        )
    labels = None
    for name in splitters:
        labels = _labels(columns[name], time is not None, match_case, reader)
    notes.refuse_if_any()

    layout = Layout(
        target=target,
        units={name: units.get(name, "") for name in amounts},
        ranges={},
        categories={n: sorted(set(read[n])) for n in inputs if kinds.get(n) == WORDS},
        missing=[str(code) for code in missing],
        match_case=bool(match_case),
    )
    groups, times = (labels, None) if time is None else (None, labels)
    X, y = encoded(values, layout), values[target].to_numpy()
    by_group = kinds.keys().isdisjoint(splitters)
    return Table(X, y, lines.to_numpy(), notes.remarks, layout, groups, times, by_group)


def _headings(setting: str, names: Iterable[object], cells: pd.DataFrame) -> list[str]:
    found = {name: find(name, cells.columns) or "" for name in names if name is not None}
    if absent := ", ".join(repr(name) for name in found if not found[name]):
        raise TableError(f"{setting} names {absent}, but the headings are {list(cells)}.")
    return list(found.values())


def _kinds(
    inputs: dict[str, pd.Series], n_rows: int, categories: list[str], keep: list[str], notes: Notes
) -> dict[str, str]:
    """Return the kind of each input that will be used."""
    kinds = {}
    for name, column in inputs.items():
        kind = WORDS if name in categories else kind_of(column)
        if kind == DAYS and name not in keep:
            notes.problem(
                f"Column {name!r} holds dates, such as {column.iloc[0]!r}. Add it to IGNORE, name "
                "it as TIME to hold out the latest rows, or add it to KEEP to use it as an input.",
                ignore=[name],
            )
        elif kind != WORDS or name in categories + keep or is_category(column, n_rows, notes):
            kinds[name] = kind
    return kinds


def _lines_kept(
    cells: pd.DataFrame, columns: dict[str, pd.Series], needed: set[str], notes: Notes
) -> pd.Index:
    lines = cells.index
    for name in sorted(columns, key=lambda name: name not in needed):
        if len(gaps := lines.difference(columns[name].index)):
            codes = sorted(set(map(str.strip, cells.loc[gaps, name])) - {""})
            advice = f" If any of {codes} is a value, take it out of MISSING." if codes else ""
            notes.remarks.append(
                f"{'Left out' if name in needed else 'Kept'}, with a gap in {name!r}: {len(gaps)} "
                f"of {len(lines)} rows, from line {gaps[0]} on.{advice}"
            )
            lines = lines.difference(gaps) if name in needed else lines
    return lines


def _labels(column: pd.Series, is_time: bool, match_case: bool, reader: Reader) -> np.ndarray:
    if is_time:
        labels = reader.read(column, kind_of(column))[0]
    else:
        labels = unified(column, match_case, reader.notes)
        reader.notes.remarks.append(f"{column.name!r} makes {labels.nunique()} groups of the rows.")
    if labels.nunique() < 2:
        reader.notes.problem(
            f"Column {column.name!r} has just one value, so cannot split the rows."
        )
    return labels.to_numpy()
