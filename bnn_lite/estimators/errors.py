"""What a committee's left-out residuals say about its errors, and about each row (Chapter 21)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from bnn_lite._arrays import Array
from bnn_lite.estimators import screening
from bnn_lite.estimators.base import Fit
from bnn_lite.estimators.shares import leave_one_out, optimism
from bnn_lite.estimators.spread import DEGREES, Spread
from bnn_lite.model.likelihoods import Prediction

_FEWEST_ROWS = 10
_MOST_COLUMNS = 50  # The spread may depend on this many inputs, the most relevant.


@dataclass(frozen=True, eq=False)
class Errors:
    """A `Spread` for each target, or None where the committee's Gaussian stands."""

    spreads: tuple[Spread | None, ...] = ()
    least_scale: float = 0.0
    heavy_tails: bool = False

    @classmethod
    def of(cls, fit: Fit, heavy_tails: bool) -> "Errors":
        n, Y = round(fit.weights.sum()), fit.committee.members[0].gaussian.posterior.Y
        if n < _FEWEST_ROWS:
            # A constant's exact predictive is Student's t with n - 1 degrees. Match its 95%.
            interval = np.sqrt((n + 1) / (n - 1)) * stdtrit(n - 1, 0.975)
            nu = DEGREES[0] if heavy_tails else np.inf
            return cls((), float(interval / stdtrit(nu, 0.975)), heavy_tails)
        gamma = sum(member.weight * member.gamma for member in fit.committee.members)
        degrees, spreads = DEGREES if heavy_tails else DEGREES[-1:], []
        for y, own in zip(Y.T, by_target(left_out(fit)), strict=True):
            # Rounding hides this much of each error. Without it, coarse targets would get spikes.
            rounding = screening.resolution(y) / 12**0.5
            errors = np.maximum(np.abs(y - own.mean) * optimism(gamma, n * Y.shape[1]), rounding)
            given = fit.X, spread_columns(fit), own, errors, fit.weights, degrees
            spreads.append(Spread.fit(*given) if screening.measured(y).all() else None)
        return cls(tuple(spreads), 0.0, heavy_tails)

    def apply(self, X: Array, standard: Prediction) -> tuple[Prediction, Array]:
        """Return the two parts of each squared scale, and each target's degrees of freedom."""
        shared, noise = standard.weight_variance.copy(), standard.noise_variance.copy()
        nu = np.full(len(noise.T), DEGREES[0] if self.least_scale and self.heavy_tails else np.inf)
        for t, (spread, own) in enumerate(zip(self.spreads, by_target(standard), strict=False)):
            if spread is not None:
                shared[:, t], noise[:, t] = spread.rescaled(X, own)
                nu[t] = spread.nu if self.heavy_tails else np.inf
        return Prediction(standard.mean, shared, noise.clip(self.least_scale**2)), nu

    def notes(self, X: Array, means: Array) -> Iterator[str]:
        """Say where the noise on these rows is far from even, or from Gaussian."""
        for t, spread in enumerate(self.spreads):
            noise = "The noise" + f" of target {t}" * (len(self.spreads) > 1)
            if spread is not None:
                low, high = np.quantile(spread.factor(X, means[:, t]), [0.05, 0.95])
                if high > 2 * low:
                    yield f"{noise} is uneven: its size varies about {high / low:.0f}-fold."
                if self.heavy_tails and spread.nu <= 5:
                    yield f"{noise} has heavy tails, like Student's t with {spread.nu:g} degrees."


def left_out(fit: Fit) -> Prediction:
    """Return the committee's prediction of each training row, as it would be without that row."""
    parts = []
    for share, gaussian in fit.committee.voters():
        blocks = [(f, np.einsum("itt->it", C)) for _, _, f, C in leave_one_out(gaussian)]
        f, variance = map(np.concatenate, zip(*blocks, strict=True))
        parts.append((share, f, variance.clip(0), 1 / np.asarray(gaussian.posterior.beta)))
    mean = np.sum([share * f for share, f, _, _ in parts], axis=0)
    spread = np.sum([share * (v + (f - mean) ** 2) for share, f, v, _ in parts], axis=0)
    return Prediction(mean, spread, sum(share * noise for share, *_, noise in parts) + 0 * mean)


def by_target(prediction: Prediction) -> list[Prediction]:
    return [Prediction(*own) for own in zip(*(a.T for a in vars(prediction).values()), strict=True)]


def spread_columns(fit: Fit) -> np.ndarray:
    if fit.X.shape[1] <= _MOST_COLUMNS:
        return np.arange(fit.X.shape[1])
    return np.argsort(-fit.committee.relevances(differences_only=False))[:_MOST_COLUMNS]
