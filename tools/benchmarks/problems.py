"""The data that the benchmarks use, as training and test parts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn.datasets
from sklearn.model_selection import GroupKFold, KFold, train_test_split

from bnn_lite import datasets

UCI_SETS = ("yacht", "energy", "concrete", "wine")
# Each published table's target, its column of groups, and the columns that are no inputs.
TABLES: dict[str, tuple[str, str | None, list[str]]] = {
    "DNase": ("density", "Run", []),
    "GrowthDJ": ("literacy60", None, []),
    "RatPupWeight": ("weight", "Litter", []),
    "Theoph": ("conc", "Subject", []),
    "admnrev": ("daysscnd", None, ["state"]),
    "airquality": ("Ozone", None, []),
    "bioChemists": ("art", None, []),
    "cpus": ("perf", None, ["name", "estperf"]),
    "meats": ("fat", None, ["water", "protein"]),
    "mecter": ("rgr", None, []),
    "mpg": ("mpg", None, ["name"]),
    "planets": ("orbital_period", None, ["mass"]),
    "solder": ("skips", None, []),
}


@dataclass(frozen=True)
class Split:
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def at(cls, n_training: int, X: np.ndarray, y: np.ndarray) -> "Split":
        return cls(X[:n_training], y[:n_training], X[n_training:], y[n_training:])


def uci(folder: Path, name: str, split: int) -> Split:
    """Read `folder`/`name`/data.txt, whose last column is the target, and one standard split."""
    table = np.loadtxt(folder / name / "data.txt")
    train, test = (
        table[np.loadtxt(folder / name / f"index_{part}_{split}.txt").astype(int)]
        for part in ("train", "test")
    )
    return Split(train[:, :-1], train[:, -1], test[:, :-1], test[:, -1])


def validation(folder: Path, name: str, fold: int) -> Split:
    """Hold out one tenth of the first split's training rows."""
    whole = uci(folder, name, 0)
    held = np.random.default_rng(5).permutation(len(whole.y)) % 10 == fold
    return Split(whole.X[~held], whole.y[~held], whole.X[held], whole.y[held])


def published(folder: Path, name: str) -> list[Split]:
    """Return five folds of a table, with its categories and gaps, that keep each group whole."""
    target, group, ignored = TABLES[name]
    X = pd.read_csv(folder / f"{name}.csv").dropna(subset=target)
    X = X.drop(columns=["rownames", *ignored], errors="ignore")
    y, groups = X.pop(target).to_numpy(float), X.pop(group).to_numpy() if group else None
    folds = GroupKFold(5) if group else KFold(5, shuffle=True, random_state=0)
    return [
        Split(X.iloc[a], y[a], X.iloc[b], y[b], None if groups is None else groups[a])
        for a, b in folds.split(X, y, groups)
    ]


def friedman(X: np.ndarray) -> np.ndarray:
    """Friedman's first test function, of the first five inputs."""
    bends = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2
    return bends + 10 * X[:, 3] + 5 * X[:, 4]


def _nearly_linear(X: np.ndarray) -> np.ndarray:
    return X @ np.linspace(-1, 2, X.shape[1]) + 0.2 * np.sin(6 * X[:, 0])


def _bump(X: np.ndarray) -> np.ndarray:
    return np.exp(-6 * np.sum((X - 0.5) ** 2, axis=1))


def _reach(X: np.ndarray) -> np.ndarray:
    """The distance from a fixed point to the tip of an arm whose joint angles are the inputs."""
    return np.abs(np.exp(1j * np.cumsum(3 * X - 1.5, axis=1)).sum(axis=1) - (1 + 1j))


# Rows, inputs, the function, and the noise as a share of the function's standard deviation.
GENERATED: dict[str, tuple[int, int, Callable[[np.ndarray], np.ndarray], float]] = {
    "small and noisy": (80, 5, friedman, 0.6),
    "nearly linear": (200, 8, _nearly_linear, 0.3),
    "15 irrelevant inputs": (200, 20, friedman, 0.2),
    "Kocadagli's surface": (200, 2, lambda X: datasets.surface_function(X)[:, 0], 0.2),
    "a round bump": (120, 3, _bump, 0.3),
    "2,000 rows": (2000, 5, _reach, 0.15),
}


def generated(name: str, draw: int) -> Split:
    n_rows, n_inputs, function, noise = GENERATED[name]
    rng = np.random.default_rng(draw)
    X = rng.uniform(size=(n_rows + 2000, n_inputs))
    y = function(X)
    return Split.at(n_rows, X, y + noise * y.std() * rng.standard_normal(len(y)))


def classification(name: str, draw: int) -> Split:
    if name == "waveforms":
        rng = np.random.default_rng(draw)
        return Split(
            *datasets.make_waveforms((100, 85, 115), rng), *datasets.make_waveforms(5000, rng)
        )
    if name in ("iris", "wine", "breast_cancer"):
        table = getattr(sklearn.datasets, f"load_{name}")(return_X_y=True)
        X, X_test, y, y_test = train_test_split(*table, test_size=0.4, random_state=draw)
        return Split(X, y, X_test, y_test)
    data, n_training = (
        (datasets.load_cancer(), 350) if name == "Cancer" else (datasets.load_satellite(), 4435)
    )
    return Split.at(n_training, data.X, data.y)
