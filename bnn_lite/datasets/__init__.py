"""The book's data: generated problems, and public tables that ship with the package."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, Integers, as_finite, as_generator, as_table, check_count
from bnn_lite.datasets.shipped import (
    Dataset,
    load_cancer,
    load_concrete,
    load_satellite,
    load_sunspots,
)

__all__ = [
    "Dataset",
    "load_cancer",
    "load_concrete",
    "load_satellite",
    "load_sunspots",
    "make_surface",
    "make_wave",
    "make_waveforms",
    "one_hot",
    "surface_function",
    "wave_function",
]


def wave_function(x: ArrayLike) -> Array:
    """Return sin(2.5 x) + x / 2: the curve behind the book's one-input examples."""
    inputs = as_finite(x, "x")
    return np.sin(2.5 * inputs) + inputs / 2


def make_wave(n_rows: int, rng: np.random.Generator, noise: float = 0.2) -> tuple[Array, Array]:
    """Draw x uniformly from [-2, 2], and y from `wave_function` plus Gaussian noise.

    Returns X and Y, each with shape (n_rows, 1). `noise` is a standard deviation.
    """
    check_count(n_rows, "n_rows")
    rng = as_generator(rng)
    X = rng.uniform(-2, 2, (n_rows, 1))
    return X, _add_noise(wave_function(X), noise, rng)


def surface_function(X: ArrayLike) -> Array:
    """Return the "complicated interaction" surface of Hwang and others (1994), as a column.

    f = 1.9 (1.35 + exp(x1) sin(13 (x1 - 0.6)^2) exp(-x2) sin(7 x2)), on the unit square.
    """
    x1, x2 = as_table(X, "X", 2).T
    ripple = np.exp(x1) * np.sin(13 * (x1 - 0.6) ** 2) * np.exp(-x2) * np.sin(7 * x2)
    return 1.9 * (1.35 + ripple[:, None])


def make_surface(n_rows: int, rng: np.random.Generator, noise: float = 0.21) -> tuple[Array, Array]:
    """Draw x uniformly from the unit square, and y from `surface_function` plus Gaussian noise.

    Returns X and Y, with shapes (n_rows, 2) and (n_rows, 1). The default `noise` is the standard
    deviation found by fitting the surface to the 225 rows that match Kocadagli's (Chapter 3).
    """
    check_count(n_rows, "n_rows")
    rng = as_generator(rng)
    X = rng.uniform(0, 1, (n_rows, 2))
    return X, _add_noise(surface_function(X), noise, rng)


def make_waveforms(n_rows: int | Sequence[int], rng: np.random.Generator) -> tuple[Array, Integers]:
    """Draw the waveforms of Breiman and others (1984): X with 21 columns, and labels 0, 1 or 2.

    Three triangles of height 6 peak at inputs 11, 15 and 7, counting from 1. A row is a uniform
    random blend of two of them, plus unit Gaussian noise: the first and second for class 0, the
    first and third for class 1, the second and third for class 2. `n_rows` is a number, which
    makes the classes equally likely, or one count per class. The rows come in random order.

    >>> X, labels = make_waveforms((100, 85, 115), np.random.default_rng(0))
    >>> X.shape, np.bincount(labels).tolist()
    ((300, 21), [100, 85, 115])
    """
    rng = as_generator(rng)
    labels = _draw_labels(n_rows, 3, rng)
    triangles = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    first, second = np.array([(0, 1), (0, 2), (1, 2)])[labels].T
    share = rng.uniform(0, 1, (len(labels), 1))
    blends = share * triangles[first] + (1 - share) * triangles[second]
    return _add_noise(blends, 1.0, rng), labels


def one_hot(labels: ArrayLike, n_classes: int) -> Array:
    """Return one row per label, with 1 in the label's column and 0 in the others.

    >>> one_hot([2, 0], 3)
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    check_count(n_classes, "n_classes")
    values = as_finite(labels, "labels")
    if values.ndim != 1:
        raise ValueError(f"labels must be a flat array, but has shape {values.shape}.")
    matches = values[:, None] == np.arange(n_classes)
    strays = values[~matches.any(axis=1)]
    if strays.size:
        raise ValueError(
            f"labels must be whole numbers from 0 to {n_classes - 1}. Found {strays[0]:g}."
        )
    return matches.astype(np.float64)


def _draw_labels(n_rows: int | Sequence[int], n_classes: int, rng: np.random.Generator) -> Integers:
    counts = np.asarray(n_rows)
    if counts.ndim == 0:
        check_count(n_rows, "n_rows")
        return rng.integers(n_classes, size=counts.item(), dtype=np.intp)
    if counts.shape != (n_classes,):
        raise ValueError(
            f"n_rows must be a number, or {n_classes} counts, one per class. Found {n_rows!r}."
        )
    for count in counts.tolist():
        check_count(count, "Each count in n_rows", least=0)
    check_count(int(counts.sum()), "The sum of n_rows")
    return rng.permutation(np.repeat(np.arange(n_classes), counts))


def _add_noise(values: Array, noise: float, rng: np.random.Generator) -> Array:
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise is a standard deviation: finite, not negative. Found {noise}.")
    return values + noise * rng.standard_normal(values.shape)
