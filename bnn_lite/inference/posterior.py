"""S(theta), the negative log posterior up to a constant, and its derivatives."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import (
    Array,
    Integers,
    as_rows,
    as_weights,
    check_instance,
    row_blocks,
    weighted_root,
)
from bnn_lite.model.likelihoods import GaussianNoise, Likelihood
from bnn_lite.model.models import Backward, Model
from bnn_lite.model.priors import GaussianPrior
from bnn_lite.model.protocols import Completed, has_shortcut

if TYPE_CHECKING:
    from bnn_lite.inference.laplace import Laplace


@dataclass(frozen=True, eq=False)
class Posterior:
    """The posterior exp(-S) / Z_S, with S = beta E_D + alpha E_W (Chapter 8).

    Calling it returns S and its gradient, which is what the optimisers take. E_D and E_W are
    half sums, not means. A flat X or Y is read as one column. Both are copied, unless they are
    read-only.

    >>> from bnn_lite import LinearModel
    >>> posterior = Posterior(LinearModel(1), [1.0], [2.0], GaussianNoise(4), GaussianPrior(1))
    >>> posterior([1.0])
    (2.5, array([-3.]))
    """

    model: Model
    X: Array = field(repr=False)
    Y: Array = field(repr=False)
    likelihood: Likelihood = field(default_factory=GaussianNoise)
    prior: GaussianPrior = field(default_factory=GaussianPrior)
    precisions: Array = field(init=False, repr=False)
    """The alpha of each weight."""
    completed: Completed = field(init=False, repr=False)

    def __post_init__(self) -> None:
        check_instance(self.model, "model, the first argument,", "forward", "Network(1, 3)")
        check_instance(self.likelihood, "likelihood", "misfit", "GaussianNoise(beta)")
        check_instance(self.prior, "prior", "precisions", "GaussianPrior(alpha)")
        X, Y = as_rows(self.X, self.Y, self.model.n_inputs, self.model.n_outputs)
        if len(X) == 0:
            raise ValueError("X and Y have no rows.")
        for name, table in ("X", X), ("Y", Y):
            is_fixed = table.flags.owndata and not table.flags.writeable
            object.__setattr__(self, name, table if is_fixed else table.copy(order="K"))
        self._set_likelihood(self.likelihood)
        self._set_prior(self.prior)

    @property
    def beta(self) -> float | Array | None:
        """The likelihood's noise precision, or None if it has none."""
        return getattr(self.likelihood, "beta", None)

    def __call__(self, theta: ArrayLike) -> tuple[float, Array]:
        """Return S and its gradient."""
        weights = as_weights(theta, self.model.n_weights)
        gradient = self.precisions * weights
        value = 0.5 * float(gradient @ weights)
        for rows, likelihood in self.blocks():
            outputs, backward = self.model.forward(weights, self.X[rows])
            misfit, delta = likelihood.misfit(outputs, self.Y[rows])
            value += misfit
            gradient += backward(delta)
        return value, gradient

    def batch_gradient(self, theta: Array, rows: Integers) -> Array:
        """Estimate the gradient of S from some distinct rows, scaled up to all (Chapter 3)."""
        outputs, backward = self.model.forward(theta, self.X[rows])
        if self.completed.can_split:
            delta = self.likelihood.take(rows).misfit(outputs, self.Y[rows])[1]
        else:  # Any plausible outputs will do for the other rows, whose slopes are dropped.
            everywhere = np.repeat(outputs[:1], len(self.Y), axis=0)
            everywhere[rows] = outputs
            delta = self.likelihood.misfit(everywhere, self.Y)[1][rows]
        return backward(delta) * len(self.X) / len(rows) + self.precisions * theta

    def data_error(self, theta: ArrayLike) -> float:
        """Return E_D."""
        return self.likelihood.error(self.model.outputs(theta, self.X), self.Y)

    def gauss_newton(self, theta: ArrayLike) -> Array:
        """Return the Gauss-Newton approximation to the Hessian of S, prior included."""
        return self.data_curvature(theta, exact=False) + np.diag(self.precisions)

    def hessian(self, theta: ArrayLike) -> Array:
        """Return the exact Hessian of S, prior included."""
        return self.data_curvature(theta, exact=True) + np.diag(self.precisions)

    def data_curvature(self, theta: ArrayLike, exact: bool, outputs: Array | None = None) -> Array:
        """Return the misfit's Hessian, or its Gauss-Newton part, without the prior."""
        f = self.model.outputs(theta, self.X) if outputs is None else outputs

        def part(rows: slice, likelihood: Likelihood) -> Array:
            H = self.model.gauss_newton(theta, self.X[rows], likelihood.curvature(f[rows]))
            if exact:
                delta = likelihood.misfit(f[rows], self.Y[rows])[1]
                return H + self.model.residual_curvature(theta, self.X[rows], delta)
            return np.atleast_2d(H)

        return reduce(np.add, (part(*block) for block in self.blocks()))

    def curvature_root(self, theta: Array, outputs: Array) -> Array:
        """Return R, with a row for each target value, such that R'R is the Gauss-Newton part."""
        return weighted_root(self.model.jacobian(theta, self.X), self.likelihood.curvature(outputs))

    def next_likelihood(self, gaussian: "Laplace") -> Likelihood:
        """Re-estimate the likelihood's hyperparameters from the Gaussian at a mode."""
        return self.completed.reestimated(gaussian.outputs, self.Y, gaussian.gamma_by_beta)

    def blocks(self) -> list[tuple[slice, Likelihood]]:
        """Return runs of rows, each with its likelihood, so that working memory stays bounded."""
        cuts = row_blocks(len(self.X), floats_per_row=max(128, self.Y.shape[1] ** 2))
        if len(cuts) > 1 and self.completed.can_split:
            return [(rows, self.likelihood.take(rows)) for rows in cuts]
        return [(slice(None), self.likelihood)]

    def with_hyperparameters(
        self,
        alpha: float | Array | None = None,
        beta: float | Array | None = None,
        *,
        likelihood: Likelihood | None = None,
    ) -> "Posterior":
        """Return the same problem with another alpha, another beta or another likelihood."""
        changed = copy(self)
        if likelihood is not None and likelihood is not self.likelihood:
            changed._set_likelihood(likelihood)
        if beta is not None:
            changed._set_likelihood(changed.completed.with_beta(beta))
        if alpha is not None:
            changed._set_prior(replace(self.prior, alpha=alpha))
        return changed

    def _set_likelihood(self, likelihood: Likelihood) -> None:
        likelihood.check(self.Y)
        object.__setattr__(self, "likelihood", likelihood)
        object.__setattr__(self, "completed", Completed(likelihood))

    def _set_prior(self, prior: GaussianPrior) -> None:
        object.__setattr__(self, "prior", prior)
        object.__setattr__(self, "precisions", prior.precisions(self.model.n_weights))


class Point:
    """S at some weights, from a forward pass that other hyperparameters can use again."""

    def __init__(
        self, posterior: Posterior, theta: Array, forward: tuple[Array, Backward] | None = None
    ) -> None:
        self.posterior, self.theta = posterior, theta
        self.outputs, self.backward = forward or _forward(posterior, theta)
        misfit, self.delta = posterior.likelihood.misfit(self.outputs, posterior.Y)
        self.value = 0.5 * float(posterior.precisions * theta @ theta) + misfit

    @cached_property
    def gradient(self) -> Array:
        return self.posterior.precisions * self.theta + self.backward(self.delta)


def _forward(posterior: Posterior, theta: Array) -> tuple[Array, Backward]:
    """Keep the units for the backward pass only if the rows are few, and the model allows it."""
    model, X, blocks = posterior.model, posterior.X, posterior.blocks()
    if len(blocks) == 1 and has_shortcut(model, "reusable_backward", "forward", "outputs"):
        return model.forward(theta, X)

    def backward(delta: Array) -> Array:
        return reduce(np.add, (model.forward(theta, X[i])[1](delta[i]) for i, _ in blocks))

    return model.outputs(theta, X), backward


def check_posterior(posterior: object) -> None:
    check_instance(posterior, "posterior", "data_error", "Posterior(network, X, Y)")


def empirical_risk(model: Model, X: ArrayLike, Y: ArrayLike, decay: float = 0.0) -> Posterior:
    """Return the objective (1/N) sum (y - f)^2 + decay * sum theta^2 (Chapters 2 and 5).

    This is Kocadagli's Eq. 2, or his Eq. 5 and 6 when `decay` is positive. Squared errors are
    summed over outputs and averaged over the N rows. It is S for beta = 2/N and alpha = 2 decay,
    so the result is a `Posterior`: call it for the value and the gradient.

    >>> from bnn_lite import LinearModel
    >>> empirical_risk(LinearModel(1), [1.0, 1.0], [1.0, 3.0])([0.0])
    (5.0, array([-4.]))
    """
    if not 0 <= decay < np.inf:
        raise ValueError(f"decay must be finite and cannot be negative, but is {decay}.")
    posterior = Posterior(model, X, Y, prior=GaussianPrior(2 * decay))  # type: ignore[arg-type]
    return posterior.with_hyperparameters(beta=2 / len(posterior.X))
