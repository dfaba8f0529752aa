"""The distribution of new targets, in the user's units. Arrays have shape (rows, targets)."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import poch

from bnn_lite._arrays import Array
from bnn_lite.model.likelihoods import Prediction

_LARGEST_LOG = 709.0  # so that an exponential stays finite


@dataclass(frozen=True, eq=False)
class Student:
    """centre + unit * z / sqrt(lambda), which is Student's t, or Gaussian if `nu` is infinite.

    z is Gaussian, with the two variances given; only its part from the weights is shared between
    rows. Each value has its own lambda, Gamma(nu / 2, nu / 2) (Chapter 21). Variances are in
    squared `unit`s, because those of a user's targets may overflow.
    """

    centre: Array
    unit: Array
    weight_variance: Array
    noise_variance: Array
    nu: Array

    @property
    def mean(self) -> Array:
        return self.centre

    @property
    def std(self) -> Array:
        return self._scale / np.sqrt(1 - 2 / self.nu)

    def quantile(self, probability: float) -> Array:
        return self.centre + self._scale * stats.t.ppf(probability, self.nu)

    def log_density(self, Y: Array) -> Array:
        return stats.t.logpdf(Y, self.nu, self.centre, self._scale)

    def parts(self) -> Prediction:
        shared = self._shared(self.weight_variance, self.mean)
        return Prediction(self.mean, shared, np.maximum(self.std**2 - shared, 0))

    def covariance(self, between: Array) -> Array:
        """Return (rows, rows, targets), given how z's part from the weights covaries, so shaped."""
        covariance = self._shared(between, self.mean[:, None])
        np.einsum("iit->it", covariance)[:] = self.std**2
        return covariance

    def sample(self, between: Array, n: int, rng: np.random.Generator) -> Array:
        """Return (n, rows, targets)."""
        values, vectors = np.linalg.eigh(between.transpose(2, 0, 1))
        white = np.sqrt(values.clip(0))[..., None] * rng.standard_normal((*values.shape, n))
        z = (vectors @ white).transpose(2, 1, 0)
        z += np.sqrt(self.noise_variance) * rng.standard_normal(z.shape)
        half = np.minimum(self.nu, 1e30) / 2
        return self.centre + self.unit * z / np.sqrt(rng.gamma(half, 1 / half, z.shape))

    @property
    def _scale(self) -> Array:
        return self.unit * np.sqrt(self.weight_variance + self.noise_variance)

    def _shared(self, between: Array, means: Array) -> Array:
        """Two rows have separate lambdas, so each brings the mean of 1 / sqrt(lambda)."""
        half = np.minimum(self.nu, 1e30) / 2
        return between * (self.unit * np.sqrt(half) * poch(half, -0.5)) ** 2


class LogNormal(Student):
    """The exponential of a `Student` whose `nu` is infinite: with any less, it has no mean."""

    @property
    def mean(self) -> Array:
        """Mere doubt must not raise it, so the variance counts up to the training rows' own, or 1.

        Even so it can pass the 95% interval, if they span many powers of ten. It stops there.
        """
        mean = _exp(self.centre + np.minimum(self._scale, self.unit.clip(1)) ** 2 / 2)
        return np.minimum(mean, self.quantile(0.975))

    @property
    def std(self) -> Array:
        return _exp(self.centre + self._scale**2) * np.sqrt(-np.expm1(-(self._scale**2)))

    def quantile(self, probability: float) -> Array:
        return _exp(super().quantile(probability))

    def log_density(self, Y: Array) -> Array:
        logs = np.log(np.where(Y > 0, Y, 1))
        return np.where(Y > 0, super().log_density(logs) - logs, -np.inf)

    def sample(self, between: Array, n: int, rng: np.random.Generator) -> Array:
        return _exp(super().sample(between, n, rng))

    def _shared(self, between: Array, means: Array) -> Array:
        return means * self.mean * np.expm1(np.minimum(between * self.unit**2, _LARGEST_LOG))


def _exp(logs: Array) -> Array:
    return np.exp(np.minimum(logs, _LARGEST_LOG))
