"""Repeated measures: the rows of a group share a part of their noise, a random intercept."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators.weighted import WeightedNoise
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.posterior import Posterior
from bnn_lite.model.likelihoods import Likelihood


@dataclass(frozen=True, eq=False)
class GroupNoise(WeightedNoise):
    """Each row's own noise, plus its group's, whose variance is `ratio` / beta.

    `groups` numbers the rows' groups from 0. A group of total weight n has a mean residual whose
    variance is 1 + n ratio times what independent rows would give. Whitening shrinks it to match.
    """

    groups: Integers = field(kw_only=True)
    ratio: float = field(kw_only=True)
    is_known: bool = field(default=False, kw_only=True)  # beta, that is

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.groups, self.weights).astype(float)

    @cached_property
    def means(self) -> csr_array:
        """A row of unit length for each group, along its mean."""
        entries = np.sqrt(self.weights / self.sizes[self.groups])
        return csr_array((entries, (self.groups, np.arange(len(entries)))))

    def shrink_means(self, values: Array, power: float) -> Array:
        lost = 1 - (1 + self.ratio * self.sizes) ** -power
        return values - self.means.T @ (lost[:, None] * (self.means @ values))

    def whiten(self, residuals: Array) -> Array:
        return self.shrink_means(super().whiten(residuals), 0.5)

    def whiten_slopes(self, slopes: Array) -> Array:
        """Whiten an array of shape (rows, outputs, k), down to a precision of one."""
        white = self.whiten(slopes.reshape(len(slopes), -1)).reshape(slopes.shape)
        return white * np.sqrt(self.beta).reshape(-1, 1)

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        root = np.sqrt(self.weights)[:, None]
        delta = self.beta * root * self.shrink_means(root * (outputs - Y), 1)
        return 0.5 * float(np.vdot(delta, outputs - Y)), delta

    def log_normaliser(self, Y: Array) -> float:
        shared = 0.5 * Y.shape[1] * float(np.log1p(self.ratio * self.sizes).sum())
        return super().log_normaliser(Y) + shared


class GroupPosterior(Posterior):
    """A posterior whose likelihood is `GroupNoise`, with a curvature that links rows."""

    likelihood: GroupNoise

    def curvature_root(self, theta: Array, outputs: Array) -> Array:
        return self.likelihood.whiten_slopes(self.model.jacobian(theta, self.X)).reshape(
            -1, len(theta)
        )

    def data_curvature(self, theta: Array, exact: bool, outputs: Array | None = None) -> Array:  # type: ignore[override]
        if exact:
            raise ValueError("With groups, only the Gauss-Newton curvature is available.")
        root = self.curvature_root(theta, self.Y)
        return root.T @ root

    def next_likelihood(self, gaussian: Laplace) -> Likelihood:
        """Treat the intercepts as weights with an alpha of their own, and use MacKay's formula."""
        noise, n_rows = self.likelihood, len(self.X)
        roots = noise.whiten_slopes(gaussian.output_root(self.X)).reshape(n_rows, -1)
        leverages = np.sum((noise.means @ roots) ** 2, axis=1)
        shrinkage = 1 - 1 / (1 + noise.ratio * noise.sizes)
        gamma = shrinkage @ (self.Y.shape[1] - leverages)
        residuals = np.sqrt(noise.beta * noise.weights[:, None]) * (gaussian.outputs - self.Y)
        intercepts = (shrinkage / np.sqrt(noise.sizes))[:, None] * (noise.means @ residuals)
        ratio = np.clip(np.sum(intercepts**2) / max(gamma, 1e-12), 1e-8, 1e8)
        if not noise.is_known:
            noise = noise.reestimated(gaussian.outputs, self.Y, gaussian.gamma_by_beta)
        return replace(noise, ratio=float(ratio))


def design_effects(values: Array, groups: Integers) -> Array:
    """Return Kish's 1 + (n - 1) rho for each row: how many such rows are worth an independent one.

    n is the size of its group, and rho the correlation between two rows of a group.
    """
    sizes, values = np.bincount(groups)[groups], values - values.mean(axis=0)
    sums = np.column_stack([np.bincount(groups, column) for column in values.T])
    products, squares = np.sum(sums**2) - np.sum(values**2), (sizes - 1) @ np.sum(values**2, axis=1)
    return 1 + (sizes - 1) * (np.clip(products / squares, 0, 1) if squares > 0 else 0)
