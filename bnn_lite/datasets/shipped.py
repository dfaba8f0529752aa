"""The public tables that ship in this folder, whose README gives sources and licences."""

import csv
from dataclasses import dataclass
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from bnn_lite._arrays import Array

_CANCER_TRAINING_ROWS = 350
_LAND_COVERS = (
    "red soil",
    "cotton crop",
    "grey soil",
    "damp grey soil",
    "vegetation stubble",
    "very damp grey soil",
)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table in its original units and row order.

    `X` holds floats, with shape (rows, inputs). `y` is flat: integer labels that index
    `class_names` for classification, and floats for regression.
    """

    X: Array
    y: NDArray
    input_names: tuple[str, ...]
    target_name: str
    class_names: tuple[str, ...] = ()


def load_cancer(fill_missing: bool = True) -> Dataset:
    """Return the original Wisconsin breast cancer data: nine scores from 1 to 10 per sample.

    The first 350 rows are for training. The 16 missing scores, all of bare nuclei, take the
    median of the training rows, or stay NaN if `fill_missing` is false.

    >>> cancer = load_cancer()
    >>> cancer.X.shape, cancer.class_names
    ((699, 9), ('benign', 'malignant'))
    """
    cancer = _read("cancer.csv", ("benign", "malignant"))
    if fill_missing:
        medians = np.nanmedian(cancer.X[:_CANCER_TRAINING_ROWS], axis=0)
        np.copyto(cancer.X, medians, where=np.isnan(cancer.X))
    return cancer


def load_satellite() -> Dataset:
    """Return the Statlog Landsat data: 3 by 3 pixels in four bands, and the centre's land cover.

    The first 4,435 rows are the standard training set, and the last 2,000 the test set.

    >>> satellite = load_satellite()
    >>> satellite.X.shape, len(satellite.class_names)
    ((6435, 36), 6)
    """
    return _read("satellite.csv", _LAND_COVERS)


def load_concrete() -> Dataset:
    """Return Yeh's concrete data: the amounts of seven ingredients, the age, and the strength.

    Related mixtures lie in neighbouring rows, so the order is not random.

    >>> concrete = load_concrete()
    >>> concrete.X.shape, concrete.target_name
    ((1030, 8), 'compressive strength (MPa)')
    """
    return _read("concrete.csv")


def load_sunspots() -> Dataset:
    """Return the yearly sunspot numbers from 1700 to 2008. The one input is the year.

    >>> load_sunspots().X.shape
    (309, 1)
    """
    return _read("sunspots.csv")


def _read(name: str, class_names: tuple[str, ...] = ()) -> Dataset:
    """Read a file whose last column is the target. An empty field becomes NaN."""
    text = resources.files("bnn_lite.datasets").joinpath(name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    X = np.array([[float(field or "nan") for field in row[:-1]] for row in rows])
    y = np.array([class_names.index(row[-1]) if class_names else float(row[-1]) for row in rows])
    return Dataset(X, y, tuple(header[:-1]), header[-1], class_names)
