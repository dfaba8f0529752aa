"""Judge networks by their left-out predictions, and share a committee's vote (Chapter 14)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.optimize import minimize

from bnn_lite._arrays import Array
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.optimizers import Objective
from bnn_lite.model.likelihoods import Likelihood
from bnn_lite.model.protocols import Completed

# Each alpha was tuned on the training rows, which flatters the evidence by about a nat, and the
# leave-one-out loss by as much again.
_COST_OF_AN_ALPHA = 2.0
_NEGLIGIBLE_WEIGHT = 1e-3


def leave_one_out(gaussian: Laplace) -> Iterator[tuple[slice, Likelihood, Array, Array]]:
    """Predict each training row as the linearised network would have without it.

    With C = J A^-1 J' for the row, and delta and B the misfit's slope and curvature there, dropping
    the row turns C into (I - C B)^-1 C, and moves the outputs by that times delta. Yields runs of
    rows, with their likelihood, those outputs and that covariance.
    """
    posterior = gaussian.posterior
    # A leverage can round to 1. The margin keeps the system solvable, with a huge answer.
    identity = (1 + 1e-9) * np.eye(posterior.model.n_outputs)
    for rows, whole in posterior.blocks():
        likelihood = getattr(whole, "one_copy", whole)
        outputs, C = gaussian.outputs[rows], gaussian.output_covariance(posterior.X[rows])
        kept = identity - C @ likelihood.curvature(outputs)
        C = (
            np.maximum(C / kept, 0)
            if len(identity) == 1
            else np.linalg.solve(kept, C).astype(float)
        )
        delta = likelihood.misfit(outputs, posterior.Y[rows])[1]
        yield rows, likelihood, outputs + np.einsum("ist,it->is", C, delta), C


def optimism(gamma: float, n_targets: int) -> float:
    """Return how much larger new errors are than left-out ones, whose row shaped the hidden units.

    The power is no theorem. It was measured on validation rows (Chapter 21).
    """
    return (1 - min(gamma / n_targets, 0.9)) ** -0.4


class Judge(Protocol):
    """A way to score left-out predictions. `marks` has one entry for each member."""

    def mark(self, gaussian: Laplace) -> Array:
        """Return what must be kept of one member's left-out predictions."""

    def loss(self, marks: Array, weights: Array) -> Objective:
        """Return the committee's loss in nats per row, and its gradient, given the shares."""

    def row_losses(self, mixed: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        """Return each row's loss for the mixed marks, and for a guess that ignores the inputs."""

    def shares(self, gaussians: Sequence[Laplace], loss: Objective) -> Array:
        """Return each member's share of the vote."""
        return committee_weights(gaussians, loss)


@dataclass(frozen=True)
class SquaredError(Judge):
    """Half the log of each target's summed squared error.

    A `wary` judge corrects the residuals for their optimism, and so needs the evidence half as
    much. It spreads the vote more widely as gamma / N grows, for so do the errors that it misses.
    """

    wary: bool = False

    def mark(self, gaussian: Laplace) -> Array:
        outputs = np.concatenate([f for _, _, f, _ in leave_one_out(gaussian)])
        residuals = outputs - gaussian.posterior.Y
        return residuals * optimism(gaussian.gamma, gaussian.n_targets) if self.wary else residuals

    def loss(self, marks: Array, weights: Array) -> Objective:
        residuals = marks.transpose(2, 0, 1)
        products = (weights * residuals) @ residuals.transpose(0, 2, 1) + 1e-200

        def loss(shares: Array) -> tuple[float, Array]:
            slopes = products @ shares
            errors = np.maximum(slopes @ shares, 1e-200)
            return 0.5 * np.log(errors).sum(), (slopes / errors[:, None]).sum(axis=0)

        return loss

    def row_losses(self, mixed: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        from_the_others = (Y - np.average(Y, 0, weights)) * len(Y) / max(len(Y) - 1, 1)
        return np.sum(mixed**2, axis=1), np.sum(from_the_others**2, axis=1)

    def shares(self, gaussians: Sequence[Laplace], loss: Objective) -> Array:
        if not self.wary:
            return committee_weights(gaussians, loss)
        best = max(gaussians, key=charged_evidence)
        return committee_weights(gaussians, loss, 0.5, 4 * best.gamma / len(best.posterior.Y))


class LogLoss(Judge):
    """Minus the mean log of the probability given to the right class."""

    def mark(self, gaussian: Laplace) -> Array:
        Y, parts = gaussian.posterior.Y, leave_one_out(gaussian)
        logs = [Completed(own).log_density(f, C, Y[rows]) for rows, own, f, C in parts]
        return np.exp(np.concatenate(logs))

    def loss(self, marks: Array, weights: Array) -> Objective:
        def loss(shares: Array) -> tuple[float, Array]:
            mixed = shares @ marks + 1e-12
            return -(weights * np.log(mixed)).mean(), -(weights * marks / mixed).mean(axis=1)

        return loss

    def row_losses(self, mixed: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        classes = np.unique(Y @ np.arange(1, Y.shape[1] + 1), return_inverse=True)[1]
        others = np.bincount(classes, weights)[classes] - weights / 2
        return -np.log(mixed + 1e-12), -np.log(others / weights.sum())


def charged_evidence(gaussian: Laplace) -> float:
    """Return the log evidence, less two nats for each alpha."""
    return gaussian.log_evidence - _COST_OF_AN_ALPHA * np.size(gaussian.posterior.prior.alpha)


def committee_weights(
    gaussians: Sequence[Laplace], loss: Objective, trust: float = 1.0, concentration: float = 0.1
) -> Array:
    """Return weights that are not negative and sum to one.

    They minimise, in nats per row: the loss of the averaged leave-one-out predictions, minus
    `trust` times the averaged `charged_evidence`, plus `concentration` times the sum of the
    squared weights. Of networks that score alike, several are safer than one.
    """
    evidence = np.array([charged_evidence(gaussian) for gaussian in gaussians])
    evidence = trust * (evidence - evidence.max()) / len(gaussians[0].posterior.Y)

    def objective(weights: Array) -> tuple[float, Array]:
        value, slope = loss(weights)
        charge = concentration * weights
        return value + (charge - evidence) @ weights, slope + 2 * charge - evidence

    corners = np.eye(len(gaussians))
    start = min(corners, key=lambda corner: objective(corner)[0])
    total = {"type": "eq", "fun": lambda weights: weights.sum() - 1, "jac": np.ones_like}
    result = minimize(
        objective,
        start,
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * len(start),
        constraints=total,
        tol=1e-12,
    )
    weights = result.x if result.fun <= objective(start)[0] else start
    weights = np.where(weights > _NEGLIGIBLE_WEIGHT * weights.max(), weights, 0)
    return weights / weights.sum()
