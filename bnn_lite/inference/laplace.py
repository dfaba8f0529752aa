"""The Gaussian around a mode. One factorisation gives gamma, the evidence and error bars."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.linalg import LinAlgError, eigh, eigvalsh

from bnn_lite._arrays import Array, as_generator, as_weights, check_count
from bnn_lite.inference.factors import Factor, GaussNewton, WeightSpace
from bnn_lite.inference.failures import Failure
from bnn_lite.inference.linearised import Linearised
from bnn_lite.inference.posterior import Point, Posterior, check_posterior


@dataclass(frozen=True)
class EvidenceTerms:
    """The log evidence, term by term, in nats (Chapter 10).

    `likelihood` is -beta E_D - ln Z_D, and `occam` is -alpha E_W - (1/2) ln det(A / alpha).
    `symmetry` is ln(p! 2^p). `widths` integrates over ln(alpha) and ln(beta): it adds
    (1/2) ln(4 pi / gamma) for each alpha and (1/2) ln(4 pi / (N - gamma)) for each beta, and
    leaves out the constant density of their priors. It is NaN unless those counts are positive.
    """

    likelihood: float
    occam: float
    symmetry: float
    widths: float

    @property
    def total(self) -> float:
        """The sum of all four terms. It flatters a network with idle or duplicated units."""
        return self.likelihood + self.occam + self.symmetry + self.widths


@dataclass(frozen=True, eq=False)
class Laplace(Linearised):
    """The Gaussian with mean `theta` and precision A, the curvature of S there (Chapter 9).

    `theta` should be a mode: `distance` says how far from one it is. The data's part of A is the
    "gauss-newton" matrix, the "exact" Hessian, or that Hessian with its negative eigenvalues
    "clipped" to zero. Memory is O(W^2), however many rows there are.

    >>> from bnn_lite import LinearModel
    >>> gaussian = Laplace(Posterior(LinearModel(1), [1.0, 1.0, 1.0], [1.0, 1.0, 2.0]), [1.0])
    >>> gaussian.gamma, gaussian.distance, gaussian.predict([1.0]).weight_variance
    (0.75, 0.0, array([[0.25]]))
    """

    posterior: Posterior
    theta: Array = field(repr=False)
    curvature: Literal["gauss-newton", "exact", "clipped"] = "gauss-newton"

    def __post_init__(self) -> None:
        check_posterior(self.posterior)
        object.__setattr__(self, "model", self.posterior.model)
        object.__setattr__(self, "likelihood", self.posterior.likelihood)
        object.__setattr__(self, "theta", as_weights(self.theta, self.model.n_weights).copy())
        if np.any(self.posterior.precisions == 0):
            raise ValueError("The Gaussian approximation needs a proper prior: choose alpha > 0.")
        if self.curvature not in ("gauss-newton", "exact", "clipped"):
            raise ValueError(
                f'curvature must be "gauss-newton", "exact" or "clipped", not {self.curvature!r}.'
            )
        self._factor  # noqa: B018 (so that a point with no Gaussian is refused now)

    @cached_property
    def outputs(self) -> Array:
        """The model's outputs for the training rows."""
        return self.posterior.model.outputs(self.theta, self.posterior.X)

    @cached_property
    def data_curvature(self) -> GaussNewton:
        """The data's part of A, in the form that the optimisers reuse."""
        if self.curvature == "gauss-newton":
            return GaussNewton.at(self.posterior, self.theta, self.outputs)
        H = self.posterior.data_curvature(self.theta, True, self.outputs)
        if self.curvature == "clipped":
            values, vectors = eigh(H)
            H = (vectors * np.maximum(values, 0)) @ vectors.T
        return GaussNewton(H, is_root=False)

    @property
    def data_error(self) -> float:
        """E_D: half the sum of squared residuals, or the summed cross-entropy."""
        return self.posterior.likelihood.error(self.outputs, self.posterior.Y)

    @property
    def weight_error(self) -> float | Array:
        """E_W, half the sum of squared weights, with one value for each alpha."""
        return self.posterior.prior.error(self.theta)

    @property
    def n_targets(self) -> int:
        """N in MacKay's formulae: target values for Gaussian noise, and rows for classes."""
        return self.posterior.completed.count(self.posterior.Y)

    @cached_property
    def gamma(self) -> float:
        """The number of well-determined weights (Chapter 11)."""
        total = float(self._determined.sum())
        return min(total, self.posterior.Y.size) if self.curvature == "gauss-newton" else total

    @property
    def gamma_by_group(self) -> float | Array:
        """Gamma, shared among the groups of weights: one value for each alpha (Chapter 14)."""
        return self.posterior.prior.sum_by_group(self._determined)

    @cached_property
    def gamma_by_output(self) -> Array:
        """Gamma, shared among the outputs in proportion to their summed leverages."""
        if self.model.n_outputs == 1:
            return np.array([self.gamma])
        shares = np.zeros(self.model.n_outputs)
        for rows, likelihood in self.posterior.blocks():
            B = likelihood.curvature(self.outputs[rows])
            shares += np.einsum("ist,ist->t", B, self.output_covariance(self.posterior.X[rows]))
        return self.gamma * shares / max(shares.sum(), np.finfo(float).tiny)

    @property
    def gamma_by_beta(self) -> float | Array:
        """Gamma, with one value for each output if beta has one."""
        return self.gamma_by_output if np.ndim(np.asarray(self.posterior.beta)) else self.gamma

    @cached_property
    def eigenvalues(self) -> Array:
        """The eigenvalues of the data's curvature, beta included, from smallest to largest."""
        values = eigvalsh(self.data_curvature.gram)
        values = values if self.curvature == "exact" else np.maximum(values, 0)
        return np.pad(values, (len(self.theta) - len(values), 0))

    @cached_property
    def distance(self) -> float:
        """g' A^-1 g / 2: by how many nats a Newton step would lower S. It is zero at a mode."""
        return self._distance(self.posterior(self.theta)[1])

    @cached_property
    def log_evidence(self) -> float:
        """ln p(D | alpha, beta) from this one mode: the likelihood and Occam terms (Chapter 10)."""
        likelihood, occam = self._log_terms()
        return likelihood + occam

    @property
    def evidence_terms(self) -> EvidenceTerms:
        """The two terms of `log_evidence`, and two more that matter between networks."""
        counts = np.atleast_1d(self.gamma_by_group)
        if (beta := self.posterior.beta) is not None:
            counts = np.append(counts, self.n_targets / np.size(beta) - self.gamma_by_beta)
        widths = 0.5 * np.sum(np.log(4 * np.pi / counts)) if np.all(counts > 0) else np.nan
        return EvidenceTerms(*self._log_terms(), self.model.log_symmetry, float(widths))

    def sample(self, n_samples: int, rng: np.random.Generator) -> Array:
        """Draw weight vectors, one per row. Use them in the linearised network (Chapter 9)."""
        check_count(n_samples, "n_samples")
        return self.theta + self._factor.sample(n_samples, as_generator(rng))

    def release(self, keep_factor: bool = False) -> None:
        """Free the large arrays, or all but the one that predicts. They return when needed."""
        vars(self).pop("data_curvature", None)
        vars(self).pop("outputs", None)
        if not keep_factor:
            vars(self).pop("_factor", None)

    def _distance(self, gradient: Array) -> float:
        root = self._factor.root(gradient[None])
        return 0.5 * float(np.vdot(root, root))

    @cached_property
    def _factor(self) -> Factor:
        if self.curvature == "gauss-newton":
            return self.data_curvature.factorise(self.posterior.precisions)
        H, precisions = self.data_curvature.matrix, self.posterior.precisions
        try:
            return WeightSpace(H, precisions, semidefinite=False)
        except LinAlgError:
            lowest = eigvalsh(H + np.diag(precisions))[0]
            symptom = (
                f"The Hessian of S has the eigenvalue {lowest:.3g}, so these weights are not a "
                "minimum and no Gaussian fits there. Minimise further, from slightly different "
                "weights."
            )
            raise ValueError(Failure.NEGATIVE_EIGENVALUES.explain(symptom)) from None

    @cached_property
    def _determined(self) -> Array:
        shares = self._factor.determined(by_weight=np.ndim(self.posterior.prior.alpha) > 0)
        return shares if self.curvature == "exact" else np.minimum(np.maximum(shares, 0), 1)

    def _log_terms(self) -> tuple[float, float]:
        """Return the likelihood's term of the log evidence, and Occam's."""
        Y, penalty = self.posterior.Y, 0.5 * self.posterior.precisions @ self.theta**2
        likelihood = -self.likelihood.misfit(self.outputs, Y)[0] - self.likelihood.log_normaliser(Y)
        return likelihood, -float(penalty + self._factor.log_determinant() / 2)


def gaussian_at(point: Point) -> Laplace:
    """Return `Laplace(point.posterior, point.theta)`, without repeating its checks and passes."""
    gaussian, posterior = object.__new__(Laplace), point.posterior
    vars(gaussian).update(posterior=posterior, theta=point.theta, outputs=point.outputs)
    vars(gaussian).update(model=posterior.model, likelihood=posterior.likelihood)
    vars(gaussian).update(curvature="gauss-newton", distance=gaussian._distance(point.gradient))
    return gaussian
