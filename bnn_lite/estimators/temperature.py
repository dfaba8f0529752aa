"""One number that makes a classifier as sure as its record allows (Chapter 12)."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from bnn_lite._arrays import Array

# 1 - P rounds to zero below about this, and zero has no logarithm.
_SMALLEST_PROBABILITY = 1e-16
_LOG_TEMPERATURES = (-5.0, 5.0)


def tempered(P: Array, temperature: float | Array) -> Array:
    """Raise each probability to the power 1 / temperature, and scale each row to sum to one.

    P has a column for every class, even if there are only two. Their order within a row is kept.

    >>> tempered(np.array([[0.25, 0.75]]), 0.5).round(3)
    array([[0.1, 0.9]])
    """
    return np.exp(_log_tempered(P, temperature))


def fit_temperature(P: Array, Y: Array, weights: Array | None = None) -> float:
    """Return the T that minimises the summed cross-entropy of `tempered(P, T)`, plus (ln T)^2.

    Each row of P must have been predicted without its label. Y is one-hot, and shaped like P. A
    row of weight w counts as w rows. The last term is a Gaussian prior on ln T: without it, rows
    that are all classified correctly would drive T to zero.

    >>> P, Y = np.tile([0.25, 0.75], (2, 1)), np.eye(2)
    >>> round(fit_temperature(P, Y, weights=np.array([1000.0, 9000.0])), 2)
    0.5
    """
    counts = Y if weights is None else weights[:, None] * Y

    def cost(log_temperature: float) -> float:
        log_P = _log_tempered(P, np.exp(log_temperature))
        return log_temperature**2 - float(np.sum(counts * log_P))

    return float(np.exp(minimize_scalar(cost, bounds=_LOG_TEMPERATURES, method="bounded").x))


def _log_tempered(P: Array, temperature: float | Array) -> Array:
    return log_softmax(np.log(np.maximum(P, _SMALLEST_PROBABILITY)) / temperature, axis=1)
