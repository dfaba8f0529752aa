"""Decide, from one fit, which targets the next should believe (Chapter 21)."""

import numpy as np

from bnn_lite._arrays import Array
from bnn_lite.estimators import screening
from bnn_lite.estimators.base import Fit
from bnn_lite.estimators.errors import by_target, left_out, spread_columns
from bnn_lite.estimators.spread import DEGREES, Spread
from bnn_lite.model.likelihoods import Prediction

# In robust standard deviations. One wild row may mask others, so the doubtful are left out with it.
# They come back unless a fit without them still finds them far, which from then on counts as wild.
_WILD, _DOUBTFUL, _FAR = 7.0, 3.0, 4.5
_ALLOWANCE = 5.0
# Wild rows are worth another fit if they add this share to the others' squared error. The first
# must add more, since real tables have hard rows, and a needless search takes several fits.
_FIRST_HARM, _HARM = 0.5, 0.2


def distrusted(
    fit: Fit, trusted: np.ndarray, table: Array, Y: Array, zeros: Array, peel: bool
) -> np.ndarray:
    """Mark the rows to leave out next. `fit` has seen the `trusted` ones, and Y is in its units.

    `zeros` is where the user's zero lies in those units.
    Without `peel`, the doubtful rows are not left out with the wild ones.
    """
    X, out = fit.scaling.apply(table), np.zeros(len(Y), bool)
    # Where no trusted row has been, the fit has no right to an opinion.
    low, high = table[trusted].min(axis=0) / 4, table[trusted].max(axis=0) / 4
    is_near = np.all(np.abs(table / 4 - (low + high) / 2) <= high - low, axis=1)
    unseen = by_target(fit.committee.predict(X[~trusted]))
    for y, zero, seen, new in zip(Y.T, zeros, by_target(left_out(fit)), unseen, strict=True):
        usual = screening.measured(y)[trusted]
        if usual.sum() < screening.FEWEST_ROWS / 2 or len(y) < screening.FEWEST_ROWS:
            continue
        # A network that bends to reach a wild row is unsure there. That must not excuse the row.
        doubt = seen.weight_variance.clip(0, np.quantile(seen.weight_variance, 0.9))
        seen, errors = Prediction(seen.mean, doubt, seen.noise_variance), y[trusted] - seen.mean
        errors = np.hypot(errors - np.median(errors), screening.resolution(y) / 12**0.5)
        given = fit.X, spread_columns(fit), seen, errors, fit.weights * usual, DEGREES[:1]
        spread, mean, variance = Spread.fit(*given), np.empty(len(y)), np.empty(len(y))
        for rows, own in (trusted, seen), (~trusted, new):
            mean[rows], variance[rows] = own.mean, np.add(*spread.rescaled(X[rows], own))
        scale = np.sqrt(variance)
        z = screening.wildness(y, mean, scale, _ALLOWANCE, zero) * is_near
        still, wild = ~trusted & (z > _FAR), trusted & (z > (_WILD if trusted.all() else _FAR))
        squares = np.minimum(np.abs(y - mean), 1e100) ** 2
        harmless = _HARM * squares[~(still | wild)].sum()
        if squares[wild].sum() > harmless * (_FIRST_HARM / _HARM if trusted.all() else 1):
            bare = screening.wildness(y, mean, scale.clip(0, 1.5 * np.median(scale)), 0, zero)
            out |= still | wild | (peel & is_near & (bare > _DOUBTFUL))
        elif squares[still].sum() > harmless:
            out |= still
    return out
