"""Fit the size and the tails of a committee's errors to its left-out residuals (Chapter 21)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import betaln

from bnn_lite._arrays import Array, Rows, with_ones
from bnn_lite.estimators.inputs import Scaling
from bnn_lite.inference.evidence import run_process
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.posterior import Posterior
from bnn_lite.model.likelihoods import Likelihood, Prediction
from bnn_lite.model.models import LinearModel
from bnn_lite.model.priors import GaussianPrior

# Degrees of freedom to choose from. Three is the least whole number with a finite variance.
DEGREES = (3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 30.0, 100.0)
_CYCLES = 8


@dataclass(frozen=True, eq=False)
class _LogScale(Likelihood):
    """Targets are Student's t with scale exp(output) nu / (nu + 1), so that nu hardly moves it."""

    nu: float
    weights: Array
    degrees: Sequence[float]

    def check(self, Y: Array) -> None:
        pass

    def error(self, outputs: Array, Y: Array) -> float:
        return self.misfit(outputs, Y)[0] + self.log_normaliser(Y)

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        nu = self.nu
        u = (Y * (1 + 1 / nu) * np.exp(-outputs.clip(-100))) ** 2 / nu
        value = np.vdot(self.weights, outputs + (nu + 1) / 2 * np.log1p(u))
        return float(value), self.weights[:, None] * (1 - (nu + 1) * u / (1 + u))

    def curvature(self, outputs: Array) -> Array:
        return self.weights[:, None, None] * 2 * self.nu / (self.nu + 3)

    def log_normaliser(self, Y: Array) -> float:
        return self.weights.sum() * (
            betaln(self.nu / 2, 0.5) + np.log(self.nu**1.5 / (self.nu + 1))
        )

    def take(self, rows: Rows) -> Self:
        return replace(self, weights=self.weights[rows])

    def reestimated(self, outputs: Array, Y: Array, gamma: float | Array) -> Self:
        return min((replace(self, nu=nu) for nu in self.degrees), key=lambda t: t.error(outputs, Y))


@dataclass(frozen=True, eq=False)
class Spread:
    """One target's error: Student's t, whose scale is the committee's deviation times a factor.

    The factor's logarithm is a sum of parabolas, one in each of the inputs `columns` and one in
    the prediction, each held level beyond the training rows' range, `low` to `high`. Variance from
    the weights beyond `familiar` is left as it is, since no residual has tested it.
    """

    columns: np.ndarray
    low: Array
    high: Array
    scaling: Scaling
    coefficients: Array
    nu: float
    familiar: float

    @classmethod
    def fit(
        cls,
        X: Array,
        columns: np.ndarray,
        own: Prediction,
        errors: Array,
        weights: Array,
        degrees: Sequence[float],
    ) -> "Spread":
        """Fit to left-out predictions and their errors. The evidence holds the slopes down."""
        raw = np.column_stack([X[:, columns], own.mean])
        low, high = raw.min(axis=0), raw.max(axis=0)
        scaling = Scaling.of(np.hstack([raw, raw**2]))
        # A left-out prediction that hardly varies is mostly an echo of the row's own target.
        scaling = replace(scaling, scale=scaling.scale.clip(0.5))
        features = with_ones(scaling.apply(np.hstack([raw, raw**2])))
        z = np.abs(errors) / own.std
        typical = max(1.5 * np.median(z[weights > 0]), 1e-3 * z.mean(), 1e-9)
        prior = GaussianPrior(
            np.array([30.0, 1.0]), np.arange(features.shape[1]) // scaling.scale.size
        )
        model = LinearModel(features.shape[1])
        likelihood = _LogScale(degrees[len(degrees) // 2], weights, degrees)
        start = Laplace(Posterior(model, features, z / typical, likelihood, prior), 0 * features[0])
        gaussian = run_process(start, _CYCLES, n_steps=1).gaussian
        nu, coefficients = vars(gaussian.posterior.likelihood)["nu"], gaussian.theta.copy()
        # Averaging over the coefficients' own doubt widens the scale by about exp(its variance).
        doubt = gaussian.gamma * (nu + 3) / (2 * nu * max(weights.sum(), 1))
        coefficients[-1] += np.log(typical * nu / (nu + 1)) + doubt
        familiar = float(np.quantile(own.weight_variance, 0.99))
        return cls(columns, low, high, scaling, coefficients, nu, familiar)

    def factor(self, X: Array, mean: Array) -> Array:
        raw = np.column_stack([X[:, self.columns], mean]).clip(self.low, self.high)
        return np.exp(with_ones(self.scaling.apply(np.hstack([raw, raw**2]))) @ self.coefficients)

    def rescaled(self, X: Array, own: Prediction) -> tuple[Array, Array]:
        """Return the two parts of the squared scale: the weights', and the noise's."""
        square, tested = self.factor(X, own.mean) ** 2, own.weight_variance.clip(0, self.familiar)
        untested = (own.weight_variance - tested) * np.maximum(square, 1)
        return square * tested + untested, square * own.noise_variance
