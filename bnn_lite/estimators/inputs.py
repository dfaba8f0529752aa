"""Check what a user passes to an estimator, naming the column at fault."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from bnn_lite._arrays import Array, Integers, as_finite, refuse_masked
from bnn_lite.estimators import constants
from bnn_lite.estimators.encoding import Levels


def is_frame(table: object) -> bool:
    return hasattr(table, "iloc") and np.ndim(table) == 2  # type: ignore[arg-type]


def find_levels(table: Any) -> Levels:
    """Return the categories of a data frame's text and categorical columns."""
    if not is_frame(table):
        return {}
    import pandas as pd

    levels = {}
    for j, (label, column) in enumerate(table.items()):
        is_declared = isinstance(column.dtype, pd.CategoricalDtype)
        values = column.dropna().unique().tolist() if column.dtype.kind == "O" else []
        if is_declared or any(isinstance(value, str) for value in values):
            levels[j] = sorted(map(_plain, values), key=str)
        if j in levels and not is_declared:
            words = [v for v in values if pd.isna(pd.to_numeric(v, errors="coerce"))]
            advice = "If it does hold categories, convert it with astype('category')."
            if len(words) < len(values) / 2:
                example = f", and also {words[0]!r}" if words else ""
                raise ValueError(
                    f"X column {label!r} holds numbers as text{example}. Convert it with "
                    f"pandas.to_numeric. {advice}"
                )
            if len(values) > max(len(column) / 2, constants.FEW_ROWS):
                raise ValueError(
                    f"X column {label!r} holds {len(values):,} different texts in "
                    f"{len(column):,} rows, as names or remarks would. Drop it. {advice}"
                )
    return levels


def coded(table: Any, levels: Levels) -> tuple[Any, dict[int, np.ndarray]]:
    """Replace categories by their positions, and every kind of missing value by NaN.

    A category that is not among the levels becomes NaN too. Its rows are marked, by column.
    """
    refuse_masked(table, "X")
    if not is_frame(table):
        if levels:
            raise ValueError("The model was fitted to a data frame with categories. Give it one.")
        check_numbers(table, "X", allow_gaps=True)
        return table, {}
    table, unseen = table.copy(), {}
    for j, (label, column) in enumerate(list(table.items())):
        if j in levels:
            positions = {level: k for k, level in enumerate(levels[j])}
            codes, values = column.factorize()
            known = [positions.get(_plain(value), np.nan) for value in values.tolist()]
            table.isetitem(j, numbers := np.array([*known, np.nan])[codes])
            unseen[j] = np.isnan(numbers) & (codes >= 0)
        else:
            table.isetitem(j, _numbers(column.to_numpy(), f"X column {label!r}", allow_gaps=True))
    return table, unseen


def check_numbers(table: Any, name: str, allow_gaps: bool = False) -> None:
    """Refuse text, dates and infinities. Other faults are left to scikit-learn's checks."""
    refuse_masked(table, name)
    for label, column in _columns(table):
        _numbers(column, name if label is None else f"{name} column {label!r}", allow_gaps)


def check_labels(labels: Any, name: str) -> None:
    """Refuse missing labels, and labels of kinds that cannot be sorted together."""
    refuse_masked(labels, name)
    for _, column in _columns(labels):
        if column.dtype.kind in "Of":
            for row, label in enumerate(column.tolist()):
                if _is_missing(label):
                    raise ValueError(f"{name} contains NaN: the label of row {row} is missing.")
            if len({isinstance(label, str) for label in column}) > 1:
                raise ValueError(f"{name} mixes text with other labels. Make all text, or none.")


def as_row_weights(sample_weight: ArrayLike | None, n_rows: int) -> Array:
    """Return one weight for each row."""
    weights = as_finite(1.0 if sample_weight is None else sample_weight, "sample_weight")
    if weights.shape not in [(), (n_rows,)]:
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if np.any(weights < 0):
        raise ValueError(f"sample_weight cannot be negative, as in row {np.argmin(weights)}.")
    weights = weights * np.ones(n_rows)
    if np.count_nonzero(weights) < 2:
        raise ValueError("At least two rows need a weight above zero.")
    return weights


def as_groups(groups: ArrayLike | None, n_rows: int) -> Integers:
    """Number each row's group. Without groups, each row is its own."""
    if groups is None:
        return np.arange(n_rows)
    check_labels(groups, "groups")
    if np.shape(groups) != (n_rows,):
        raise ValueError(f"groups has shape {np.shape(groups)}, but there are {n_rows} rows.")
    names, codes = np.unique(np.asarray(groups), return_inverse=True)
    if len(names) < 2:
        raise ValueError("All the rows are in one group, which cannot show how groups differ.")
    return codes


def _plain(level: object) -> object:
    """Return a category as a model file can hold it."""
    return level if isinstance(level, str | int | float) else str(level)


def _is_missing(value: object) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or value != value


def _columns(table: Any) -> list[tuple[object, np.ndarray]]:
    if is_frame(table):
        return [(label, column.to_numpy()) for label, column in table.items()]
    if issparse(table) or table is None:
        return []
    array = np.asarray(table)
    if array.dtype.kind in "SU" and isinstance(table, list | tuple):
        array = np.asarray(table, dtype=object)  # or one word would turn every column into text
    if array.ndim == 1:
        return [(None, array)]
    return list(enumerate(array.T)) if array.ndim == 2 else []


def _numbers(column: np.ndarray, where: str, allow_gaps: bool) -> np.ndarray:
    if column.dtype.kind in "mM":
        raise ValueError(f"{where} holds dates or times. Turn them into numbers, or drop it.")
    if column.dtype.kind in "OSUT":
        column = _numbers_from_objects(column, where)
    if column.dtype.kind == "f":
        rows = np.flatnonzero(np.isinf(column) if allow_gaps else ~np.isfinite(column))
        if len(rows):
            kind = "NaN (a missing value)" if np.isnan(column[rows[0]]) else "infinity"
            raise ValueError(
                f"{where} contains {kind} in row {rows[0]}, counting from 0, and in "
                f"{len(rows) - 1} more. Mend those rows, or drop them."
            )
    return column


def _numbers_from_objects(column: np.ndarray, where: str) -> np.ndarray:
    for row, value in enumerate(column.tolist()):
        if isinstance(value, str | bytes):
            raise ValueError(
                f"{where} holds text, such as {value!r} in row {row}, where a number is needed. "
                "Categories belong in a data frame's columns, from fit onwards."
            )
    missing = [_is_missing(value) is True for value in column.tolist()]
    try:
        return np.where(missing, np.nan, column).astype(float)
    except TypeError as error:
        raise TypeError(f"{where} holds something other than numbers: {error}") from None
