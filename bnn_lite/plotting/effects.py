"""What a fitted estimator makes of one input, and what it leaves unexplained."""

from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import ndtri

from bnn_lite._arrays import as_finite

_ABOVE: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}


def effect(model: Any, X: ArrayLike, column: str | int, ax: Axes | None = None) -> Axes:
    """Plot the prediction as one input varies over its values in X. It needs pandas.

    `column` is a name or a position. The other inputs are held at their medians, or at their
    commonest categories. A regressor has two 95% bands: the inner one for the curve itself, and
    the outer one for a new measurement. A classifier has a curve for each class.
    """
    import pandas as pd

    frame, names = pd.DataFrame(X), model.input_names()
    if column not in [*names, *range(len(names))]:
        raise ValueError(f"There is no column {column!r}. The columns are {names}.")
    j = names.index(column) if isinstance(column, str) else column
    values = frame.iloc[:, j].dropna()
    is_amount = values.dtype.kind in "iuf"
    grid = (
        np.linspace(values.min(), values.max(), 200) if is_amount else sorted(set(values), key=str)
    )
    usual = [c.median() if c.dtype.kind in "iuf" else c.mode().get(0) for _, c in frame.items()]
    rows = pd.DataFrame(
        [[*usual[:j], value, *usual[j + 1 :]] for value in grid], None, frame.columns
    )
    new = rows if hasattr(X, "columns") else rows.to_numpy(float)
    x, style = (grid, "-") if is_amount else (np.arange(len(grid)), "o")

    if hasattr(model, "predict_proba"):
        curves, bands, labels = model.predict_proba(new), [], list(map(str, model.classes_))
    else:
        parts, (lower, upper) = model.predict_distribution(new), model.predict_interval(new)
        curves, half = _one_target(parts.mean), ndtri(0.975) * np.sqrt(parts.weight_variance)
        inner = np.clip([parts.mean - half, parts.mean + half], lower, upper)
        bands = [((lower, upper), 0.15, "a new row"), (inner, 0.35, "the curve")]
        labels = ["prediction"]
    ax = ax or plt.subplots(figsize=(5.5, 3.4), layout="constrained")[1]
    for ends, alpha, what in bands:
        band: Any = partial(ax.fill_between, lw=0) if is_amount else partial(ax.vlines, lw=10)
        band(x, *map(np.ravel, ends), color="C0", alpha=alpha, label=f"95% for {what}")
    for curve, label in zip(curves.reshape(len(x), -1).T, labels, strict=True):
        ax.plot(x, curve, style, label=label)
    if is_amount:
        ax.plot(values, np.zeros(len(values)), "k|", alpha=0.3, transform=ax.get_xaxis_transform())
    else:
        ax.set_xticks(x, map(str, grid), parse_math=False)
        ax.margins(x=0.2)
    ax.set_xlabel(names[j], parse_math=False)
    ax.set(ylabel="prediction" if bands else "probability", ylim=None if bands else (0, 1))
    for text in ax.legend(**_ABOVE).get_texts():
        text.set_parse_math(False)
    return ax


def residuals(model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None = None) -> Axes:
    """Plot a regressor's residuals against its predictions, on rows that it was not fitted to.

    Each row's 95% interval is a grey bar, and the rows that fall outside theirs are marked.
    """
    if not hasattr(model, "predict_interval"):
        raise TypeError("Only a regressor has residuals. For a classifier, see calibration.")
    mean, targets = _one_target(model.predict(X)), as_finite(y, "y").ravel()
    if len(targets) != len(mean):
        raise ValueError(f"X has {len(mean)} rows but y has {len(targets)} values.")
    lower, upper = map(np.ravel, model.predict_interval(X))
    inside = (lower <= targets) & (targets <= upper)
    ax = ax or plt.subplots(figsize=(5.5, 3.4), layout="constrained")[1]
    ax.vlines(mean, lower - mean, upper - mean, color="0.87", lw=1, zorder=0, label="95% interval")
    ax.axhline(0, color="grey", ls=":")
    ax.plot(mean[inside], (targets - mean)[inside], ".", label="inside")
    ax.plot(mean[~inside], (targets - mean)[~inside], "x", label="outside")
    ax.set(xlabel="prediction", ylabel="target minus prediction")
    ax.legend(**_ABOVE)
    return ax


def _one_target(mean: np.ndarray) -> np.ndarray:
    if mean.size != len(mean):
        raise ValueError(f"This plot is for one target, and the model has {mean.shape[1]}.")
    return mean.ravel()
