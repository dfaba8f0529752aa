"""A likelihood in which some rows count for more than others."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from bnn_lite._arrays import Array, Rows
from bnn_lite.model.likelihoods import Likelihood


@dataclass(frozen=True, eq=False)
class Weighted(Likelihood):
    """Each row's misfit times its weight. New rows have weight one, and N is the `base` one's.

    A row stands for `copies` observations, of which leaving one out removes just one.
    """

    base: Any
    weights: Array
    copies: Array

    @property
    def one_copy(self) -> Self:
        return replace(self, weights=self.weights / self.copies)

    @property
    def beta(self) -> float | Array | None:
        return getattr(self.base, "beta", None)

    def check(self, Y: Array) -> None:
        self.base.check(Y)

    def error(self, outputs: Array, Y: Array) -> float:
        if self.beta is None:
            return self.misfit(outputs, Y)[0]
        return self.base.error(self._stretched(outputs, Y), Y)

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        delta = self.weights[:, None] * self.base.misfit(outputs, Y)[1]
        if self.beta is not None:
            return 0.5 * float(np.vdot(delta, outputs - Y)), delta
        certain = np.zeros((*Y.shape, Y.shape[1]))
        return -float(self.weights @ self.base.log_density(outputs, certain, Y)), delta

    def curvature(self, outputs: Array) -> Array:
        return self.weights[:, None, None] * self.base.curvature(outputs)

    def log_normaliser(self, Y: Array) -> float:
        return self.base.log_normaliser(Y)

    def take(self, rows: Rows) -> Self:
        return replace(self, weights=self.weights[rows], copies=self.copies[rows])

    def count(self, Y: Array) -> int:
        return self.base.count(Y)

    def moments(self, outputs: Array, covariance: Array) -> Any:
        return self.base.moments(outputs, covariance)

    def probabilities(self, outputs: Array, covariance: Array | None = None) -> Array:
        return self.base.probabilities(outputs, covariance)

    def log_density(self, outputs: Array, covariance: Array, Y: Array) -> Array:
        return self.base.log_density(outputs, covariance, Y)

    def with_beta(self, beta: float | Array) -> Self:
        return replace(self, base=self.base.with_beta(beta))

    def reestimated(self, outputs: Array, Y: Array, gamma: float | Array) -> Self:
        return replace(self, base=self.base.reestimated(self._stretched(outputs, Y), Y, gamma))

    def _stretched(self, outputs: Array, Y: Array) -> Array:
        """Return the outputs whose plain squared residuals are the weighted ones."""
        return Y + np.sqrt(self.weights)[:, None] * (outputs - Y)
