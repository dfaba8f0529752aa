"""Likelihoods in which some rows count for more than others. New rows have weight one."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bnn_lite._arrays import Array, Rows
from bnn_lite.model.likelihoods import GaussianNoise, Likelihood, Logistic, Softmax


@dataclass(frozen=True, eq=False)
class WeightedNoise(GaussianNoise):
    """Gaussian noise whose precision in each row is beta times the row's weight."""

    weights: Array = field(kw_only=True)

    def whiten(self, residuals: Array) -> Array:
        """Return residuals that are independent, with precision beta."""
        return np.sqrt(self.weights)[:, None] * residuals

    def error(self, outputs: Array, Y: Array) -> float:
        return 0.5 * float(np.sum(self.whiten(outputs - Y) ** 2))

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        delta = self.weights[:, None] * self.beta * (outputs - Y)
        return 0.5 * float(np.vdot(delta, outputs - Y)), delta

    def curvature(self, outputs: Array) -> Array:
        return self.weights[:, None, None] * super().curvature(outputs)

    def take(self, rows: Rows) -> Self:
        return replace(self, weights=self.weights[rows])

    def reestimated(self, outputs: Array, Y: Array, gamma: float | Array) -> Self:
        even = GaussianNoise(self.beta, self.n_counted)
        return self.with_beta(even.reestimated(Y + self.whiten(outputs - Y), Y, gamma).beta)


@dataclass(frozen=True, eq=False)
class WeightedLabels(Likelihood):
    """Each row's cross-entropy times its weight.

    A row stands for `copies` observations, of which leaving one out removes just one.
    """

    base: Logistic | Softmax
    weights: Array
    copies: Array

    @property
    def one_copy(self) -> Self:
        return replace(self, weights=self.weights / self.copies)

    def check(self, Y: Array) -> None:
        self.base.check(Y)

    def error(self, outputs: Array, Y: Array) -> float:
        certain = np.zeros((*Y.shape, Y.shape[1]))
        return -float(self.weights @ self.base.log_density(outputs, certain, Y))

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        return self.error(outputs, Y), self.weights[:, None] * self.base.misfit(outputs, Y)[1]

    def curvature(self, outputs: Array) -> Array:
        return self.weights[:, None, None] * self.base.curvature(outputs)

    def log_normaliser(self, Y: Array) -> float:
        return 0.0

    def take(self, rows: Rows) -> Self:
        return replace(self, weights=self.weights[rows], copies=self.copies[rows])

    def probabilities(self, outputs: Array, covariance: Array | None = None) -> Array:
        return self.base.probabilities(outputs, covariance)
