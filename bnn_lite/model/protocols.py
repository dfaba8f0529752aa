"""Let a reader's own model or likelihood stand where a built-in one does."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bnn_lite._arrays import Array
from bnn_lite.model.likelihoods import Likelihood, Prediction, around_outputs, log_gaussian


def has_shortcut(owner: object, shortcut: str, *originals: str) -> bool:
    """Say whether the owner has the method, and no subclass has since redefined its originals."""
    for cls in type(owner).__mro__:
        if shortcut in vars(cls):
            return True
        if any(name in vars(cls) for name in originals):
            break
    return False


class Completed:
    """The optional methods of `Likelihood`, for an object that may have only the first five."""

    def __init__(self, own: Likelihood) -> None:
        self.can_split = has_shortcut(own, "take", "misfit", "curvature")
        self.count = _method(own, "count", Likelihood.count)
        self.moments = _method(own, "moments", _probed_moments)
        self.log_density = _method(own, "log_density", _probed_log_density)
        self.with_beta = _method(own, "with_beta", Likelihood.with_beta)
        self.reestimated = _method(own, "reestimated", Likelihood.reestimated)
        self.resampled = _method(own, "resampled", Likelihood.resampled)


def _method(own: Likelihood, name: str, default: Callable) -> Callable:
    # Looking at the class keeps a wrapper's __getattr__ from answering for the wrapped object.
    if getattr(type(own), name, None) in (None, getattr(Likelihood, name)):
        return partial(default, own)
    return getattr(own, name)


def _probed_moments(own: Likelihood, outputs: Array, covariance: Array) -> Prediction:
    return around_outputs(outputs, covariance, np.diag(_gaussian_noise(own, outputs.shape[1])))


def _probed_log_density(own: Likelihood, outputs: Array, covariance: Array, Y: Array) -> Array:
    noise = _gaussian_noise(own, outputs.shape[1])
    if np.isnan(noise).any():
        return Likelihood.log_density(own, outputs, covariance, Y)
    return log_gaussian(Y - outputs, covariance + noise)


def _gaussian_noise(own: Likelihood, r: int) -> Array:
    """Return the noise's covariance, if the misfit of a single row is Gaussian. Else it is NaN."""
    probes = [(np.full((1, r), f), np.full((1, r), y)) for f, y in [(0.3, 1), (2, 0), (-9, 1)]]
    try:
        with np.errstate(all="ignore"):
            (B,) = own.curvature(probes[0][0])
            slopes = [(own.misfit(f, y)[1], (f - y) @ B) for f, y in probes]
        if all(np.allclose(*pair, rtol=1e-9, atol=0) for pair in slopes):
            return np.asarray(np.linalg.inv(B), dtype=np.float64)
    except (ValueError, IndexError, AssertionError):
        pass  # it belongs to the training rows, or to other values, and cannot take the probes
    return np.full((r, r), np.nan)
