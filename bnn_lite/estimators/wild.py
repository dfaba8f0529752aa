"""Find the targets that the other rows cannot account for, such as a slipped decimal point."""

from collections.abc import Callable
from dataclasses import astuple

import numpy as np
from scipy.special import ndtri

from bnn_lite._arrays import Array
from bnn_lite.estimators import constants
from bnn_lite.estimators.regression import Regression
from bnn_lite.estimators.rows import Sample
from bnn_lite.estimators.scaling import rounded
from bnn_lite.estimators.spread import by_target
from bnn_lite.model.likelihoods import Prediction

_MOST_TRIALS = 3


def without_wild_rows(
    sample: Sample, fit: Callable[[Sample], Regression]
) -> tuple[Regression, np.ndarray]:
    """Return a fit, and mark the rows that it left out.

    A fit that has seen a wild row is dragged towards it, and can only raise a suspicion. The
    suspects are then tried by a fit that has seen none of them.
    """
    regression, wild = fit(sample), np.zeros(len(sample.Y), bool)
    # A row of little weight is allowed a larger error.
    lightness = np.sqrt(np.minimum(sample.weights / np.median(sample.weights), 1))
    for _ in range(_MOST_TRIALS if len(wild) >= constants.FEW_ROWS else 0):
        out = wild.copy()
        out[~wild] = _suspects(regression, lightness[~wild])
        if np.array_equal(out, wild):
            break
        trial, guilty = fit(sample.take(~out)), wild.copy()
        guilty[out & ~wild] = _guilty(trial, sample.take(out & ~wild), lightness[out & ~wild])
        if np.array_equal(guilty, wild):
            break
        wild = guilty
        regression = trial if np.array_equal(wild, out) else fit(sample.take(~wild))
    return regression, wild


def _suspects(regression: Regression, lightness: Array) -> np.ndarray:
    """Mark the rows whose left-out errors are many robust deviations, and outweigh the rest."""
    sample, found = regression.sample, np.zeros(len(regression.Y), bool)
    for y, residuals in zip(sample.Y.T, regression.residuals.T, strict=True):
        sizes = np.abs(residuals - np.median(residuals)) * lightness
        is_far = sizes > constants.WILD * np.median(sizes[_is_measured(y)]) / ndtri(0.75)
        if np.sum(sizes[is_far] ** 2) > np.sum(sizes[~is_far] ** 2):
            found |= is_far
    return found


def _guilty(trial: Regression, suspects: Sample, lightness: Array) -> np.ndarray:
    """Mark the suspects that lie far outside the error bars of similar rows."""
    fitted, scaling, found = trial.fitted, trial.scaling, np.zeros(len(suspects.Y), bool)
    X, Y = rounded(fitted.encoding.apply(suspects.table)), scaling.apply(suspects.Y)
    for t, own in enumerate(by_target(fitted.predict(suspects.table))):
        seen, y = by_target(trial.left_out)[t], trial.sample.Y[:, t]
        errors, weights, rises = trial.residuals[:, t], 1.0 * _is_measured(y), Y[:, t] - own.mean
        scale = np.sqrt(np.add(*trial.spread(t, seen, errors, weights, trial.X).rescaled(X, own)))
        # Suspects that lie together show a noisy region. Each has a say, but a limited one.
        errors = np.r_[errors, np.minimum(np.abs(rises), constants.WILD * scale)]
        both = Prediction(*np.hstack([astuple(seen), astuple(own)]))
        weights = np.r_[weights, lightness**2]
        spread = trial.spread(t, both, errors, weights, np.vstack([trial.X, X]))
        scale = np.sqrt(np.add(*spread.rescaled(X, own)))
        sizes = np.abs(rises) * lightness
        if y.min() >= 0:  # Amounts have long upper tails, so a rise is judged as a ratio.
            level = np.maximum(own.mean + scaling.centre[t] / scaling.scale[t], scale)
            sizes = np.where(rises > 0, level * np.log1p(sizes / level), sizes)
        found |= sizes > constants.WILD * scale
    return found


def _is_measured(y: Array) -> np.ndarray:
    """Pass over the commonest value, or a crowd of zeros would make every other row wild."""
    values, counts = np.unique(y, return_counts=True)
    return (y != values[counts.argmax()]) | (len(values) == 1)
