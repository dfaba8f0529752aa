"""Turn what callers pass into float arrays, or say what is wrong with it."""

from math import isfinite
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.intp]
Rows = slice | Integers

_FLOATS_PER_BLOCK = 2**20
_FLOAT = np.dtype(np.float64)


def as_finite(values: ArrayLike, name: str) -> Array:
    """Return `values` as float64, refusing text, complex numbers, gaps and infinity."""
    # The optimisers come here at every step. A sum of squares is finite only if each term is.
    if type(values) is np.ndarray and values.dtype == _FLOAT and isfinite(np.vdot(values, values)):
        return values
    if isinstance(values, float) and isfinite(values):
        return np.array(values)
    refuse_masked(values, name)
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("found complex numbers")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        index = tuple(np.argwhere(~np.isfinite(np.atleast_1d(array)))[0])
        place = f"row {index[0]}, column {index[1]}" if len(index) == 2 else f"entry {index[0]}"
        raise ValueError(f"{name} must be finite, but {place} is {np.atleast_1d(array)[index]}.")
    return array


def refuse_masked(values: object, name: str) -> None:
    """NumPy's conversions drop a mask, and would use the values that it hides."""
    if isinstance(values, np.ma.MaskedArray) and (n := np.ma.count_masked(values)):
        raise ValueError(f"{name} has {n} masked (missing) values. Fill them in, or drop the rows.")


def as_generator(rng: Any) -> np.random.Generator:
    """Return a generator as it is, and make one from a seed."""
    if hasattr(rng, "standard_normal") and not isinstance(rng, type):
        return rng
    if not isinstance(rng, Integral) or int(rng) < 0:
        raise TypeError(f"rng must be np.random.default_rng(seed), or the seed, not {rng!r}.")
    return np.random.default_rng(int(rng))


def as_table(values: ArrayLike, name: str, n_columns: int) -> Array:
    """Return one row per observation. A flat array is one column, if one is expected."""
    table = as_finite(values, name)
    if table.ndim == 1 and n_columns == 1:
        table = table[:, None]
    if table.ndim != 2 or table.shape[1] != n_columns:
        raise ValueError(
            f"{name} must have shape (rows, {n_columns}), one row per observation, "
            f"but has shape {table.shape}."
        )
    return table


def as_rows(X: ArrayLike, Y: ArrayLike, n_inputs: int, n_outputs: int) -> tuple[Array, Array]:
    """Return inputs and targets as tables of equal length."""
    inputs, targets = as_table(X, "X", n_inputs), as_table(Y, "Y", n_outputs)
    if len(inputs) != len(targets):
        raise ValueError(f"X has {len(inputs)} rows but Y has {len(targets)}.")
    return inputs, targets


def as_weights(theta: ArrayLike, n_weights: int) -> Array:
    """Return a flat weight vector of the expected length."""
    weights = as_finite(theta, "theta")
    if weights.shape != (n_weights,):
        raise ValueError(
            f"theta must be a flat vector of {n_weights} weights, but has shape {weights.shape}."
        )
    return weights


def number_or_vector(values: ArrayLike, name: str) -> float | Array:
    """Return a hyperparameter as a plain float, or as a flat array of its own."""
    array = as_finite(values, name)
    if array.ndim > 1:
        raise ValueError(f"{name} must be a number or a flat array, but has shape {array.shape}.")
    return array.copy() if array.ndim else float(array)


def check_count(value: object, name: str, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_positive(value: ArrayLike, name: str) -> None:
    """Refuse anything but finite numbers above zero."""
    if np.count_nonzero(as_finite(value, name) <= 0):
        raise ValueError(f"{name} must be positive, not {value!r}.")


def check_instance(value: object, name: str, method: str, example: str) -> None:
    """Refuse a class, a string, or an argument that is in another's place."""
    if isinstance(value, type) or not callable(getattr(value, method, None)):
        given = f"the class {value.__name__}" if isinstance(value, type) else type(value).__name__
        raise TypeError(f"{name} must be an object such as {example}, but got {given}.")


def row_blocks(n_rows: int, floats_per_row: int) -> list[slice]:
    """Cut the rows into blocks, so that working memory does not grow with their number."""
    if n_rows * floats_per_row <= _FLOATS_PER_BLOCK:
        return [slice(0, n_rows)]
    efficient = min(64, 16 * _FLOATS_PER_BLOCK // floats_per_row)  # for products of matrices
    size = max(_FLOATS_PER_BLOCK // floats_per_row, efficient, 1)
    return [slice(start, start + size) for start in range(0, n_rows, size)]


def curvature_roots(curvatures: Array) -> Array:
    """Return the square roots of a likelihood's curvatures, which rounding may put below zero."""
    lowest = curvatures.min(initial=0)
    if not lowest >= 0 and not lowest > -1e-9 * max(curvatures.max(), 1e-6):
        raise ValueError(
            f"The likelihood's curvature is {lowest:.3g} for some row, but the Gauss-Newton matrix "
            "needs it to be at least 0. Return its mean over the targets (the Fisher information)."
        )
    return np.sqrt(np.maximum(curvatures, 0))


def weighted_root(J: Array, curvature: Array, overwrite: bool = False) -> Array:
    """Return R, with one row for each target value, such that R'R is the sum of J' B J."""
    if J.shape[1] == 1:
        return np.multiply(J, curvature_roots(curvature), out=J if overwrite else None)[:, 0]
    values, vectors = np.linalg.eigh(curvature)
    roots = curvature_roots(values)[:, :, None] * vectors.transpose(0, 2, 1)
    return (roots @ J).reshape(-1, J.shape[2])


def with_ones(table: Array) -> Array:
    """Append the column of ones that a bias multiplies."""
    return np.column_stack([table, np.ones(len(table))])
