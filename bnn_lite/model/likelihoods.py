"""Likelihoods: how probable the targets are, given a model's outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.special import expit, log_softmax, logsumexp, softmax

from bnn_lite._arrays import Array, Rows, check_count, check_positive, number_or_vector

# Residuals this much smaller than the targets are an exact fit, as far as rounding can tell.
_EXACT_FIT = 1e-6


@dataclass(frozen=True, eq=False)
class Prediction:
    """A mean and its two kinds of variance, each shaped like the targets (Chapter 9)."""

    mean: Array
    weight_variance: Array
    noise_variance: Array

    @property
    def std(self) -> Array:
        """The standard deviation of a new target, from the noise and the weights together."""
        if np.isnan(self.noise_variance).any():
            raise ValueError(
                "The noise of a new target is unknown. Give the likelihood a method `moments`, "
                "or add your own noise variance to `weight_variance`."
            )
        return np.sqrt(self.weight_variance + self.noise_variance)


class Likelihood(Protocol):
    """p(D | theta) = exp(-misfit) / Z_D. Outputs and targets Y have shape (rows, outputs).

    A class of your own needs the first five methods, and need not inherit from this one. The rest
    are optional, and each says what happens without it. An attribute `beta`, if there is one, is
    the noise's precision, which histories and chains record. A classifier adds `probabilities`, as
    `Softmax` does. `covariance` is always the outputs', with shape (rows, outputs, outputs).
    """

    def check(self, Y: Array) -> None:
        """Raise `ValueError` if these targets cannot come from this likelihood."""

    def error(self, outputs: Array, Y: Array) -> float:
        """Return the data error E_D, a sum over rows."""

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        """Return the data's term in S, and its derivative with respect to the outputs."""

    def curvature(self, outputs: Array) -> Array:
        """Return the misfit's second derivatives, with shape (rows, outputs, outputs).

        If they depend on the targets, return their mean over those, which is never negative.
        """

    def log_normaliser(self, Y: Array) -> float:
        """Return ln Z_D."""

    def take(self, rows: Rows) -> Self:
        """Return the likelihood of these rows alone, which is `self` if all rows are alike.

        Without it, `misfit` and `curvature` are always given every row, which is slower.
        """
        raise TypeError(f"{type(self).__name__} has no method `take`.")

    def count(self, Y: Array) -> int:
        """Return N for MacKay's formulae. Without it, N is the number of rows."""
        return len(Y)

    def moments(self, outputs: Array, covariance: Array) -> Prediction:
        """Return the mean and the variances of new targets.

        Without it, the mean and the weights' variance are the outputs'. The noise is then known
        only if the misfit is Gaussian and alike in all rows, and is otherwise NaN.
        """
        return around_outputs(outputs, covariance, np.nan)

    def log_density(self, outputs: Array, covariance: Array, Y: Array) -> Array:
        """Return the log predictive density of each row. Without it, the same proviso holds."""
        raise ValueError(f"{type(self).__name__} needs a method `log_density` for this.")

    def with_beta(self, beta: float | Array) -> Self:
        """Return this likelihood with another beta. Without it, beta cannot be changed."""
        if not np.array_equal(beta, getattr(self, "beta", np.nan)):
            raise ValueError(f"A {type(self).__name__} likelihood has no beta that can be changed.")
        return self

    def reestimated(self, outputs: Array, Y: Array, gamma: float | Array) -> Self:
        """Re-estimate the hyperparameters at a mode. Without it, they stay as they are.

        `gamma` has one value for each output if `beta` has.
        """
        return self

    def resampled(
        self, outputs: Array, Y: Array, hyperprior: tuple[float, float], rng: np.random.Generator
    ) -> Self:
        """Draw the hyperparameters given the outputs, for `hmc`. Without it, they stay."""
        return self


@dataclass(frozen=True, eq=False)
class GaussianNoise:
    """Targets are outputs plus Gaussian noise of precision beta (Chapter 6).

    `beta` is one number, or one per output. E_D is half the sum of squared residuals, and the
    misfit is beta E_D. The normaliser counts every target value, unless `n_counted` gives
    another number: Perrotta counts rows, which makes a score but not a likelihood (Chapter 13).

    >>> GaussianNoise(beta=4.0).misfit(np.array([[1.0]]), np.array([[0.0]]))
    (2.0, array([[4.]]))
    """

    beta: float | Array = 1.0
    n_counted: int | None = None

    def __post_init__(self) -> None:
        check_positive(self.beta, "beta")
        object.__setattr__(self, "beta", number_or_vector(self.beta, "beta"))
        if self.n_counted is not None:
            check_count(self.n_counted, "n_counted")

    def check(self, Y: Array) -> None:
        if np.ndim(self.beta) and np.size(self.beta) != Y.shape[1]:
            raise ValueError(f"beta has {np.size(self.beta)} values for {Y.shape[1]} outputs.")

    def error(self, outputs: Array, Y: Array) -> float:
        _check_shapes(outputs, Y)
        return 0.5 * float(np.square(outputs - Y).sum())

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        _check_shapes(outputs, Y)
        residuals = outputs - Y
        delta = self.beta * residuals
        return 0.5 * float(np.vdot(delta, residuals)), delta

    def curvature(self, outputs: Array) -> Array:
        n, r = outputs.shape
        return np.broadcast_to(self.beta * np.eye(r), (n, r, r))

    def log_normaliser(self, Y: Array) -> float:
        logs = np.log(2 * np.pi / self.beta)
        return 0.5 * self.count(Y) * float(logs.sum() / logs.size)

    def take(self, rows: Rows) -> Self:
        return self

    def count(self, Y: Array) -> int:
        """Return the number of target values that the normaliser counts."""
        return Y.size if self.n_counted is None else self.n_counted

    def moments(self, outputs: Array, covariance: Array) -> Prediction:
        return around_outputs(outputs, covariance, 1 / self.beta)

    def log_density(self, outputs: Array, covariance: Array, Y: Array) -> Array:
        return log_gaussian(Y - outputs, covariance + np.eye(Y.shape[1]) / self.beta)

    def with_beta(self, beta: float | Array) -> Self:
        return replace(self, beta=beta)

    def reestimated(self, outputs: Array, Y: Array, gamma: float | Array) -> Self:
        """beta = (N - gamma) / (2 E_D), unless gamma has reached N or the fit is exact."""
        count, E_D = self._shares(outputs, Y)
        sound = (count > gamma) & ~fits_exactly(outputs, Y, self.beta)
        beta = np.divide(count - gamma, 2 * E_D, out=np.array(self.beta), where=sound)
        return self.with_beta(beta)

    def resampled(
        self, outputs: Array, Y: Array, hyperprior: tuple[float, float], rng: np.random.Generator
    ) -> Self:
        """Draw beta from Gamma(shape + N/2, rate + E_D)."""
        shape, rate = hyperprior
        count, E_D = self._shares(outputs, Y)
        return self.with_beta(rng.gamma(shape + count / 2, 1 / (rate + E_D)))

    def batch_slope(self, batch: Sequence[Self], Y: Array) -> Callable[[Array], Array]:
        # A shortcut for samplers, whose chains each have their own beta.
        beta = np.array([noise.beta for noise in batch]).reshape(len(batch), 1, -1)
        return lambda outputs: beta * (outputs - Y)

    def _shares(self, outputs: Array, Y: Array) -> tuple[float, float | Array]:
        """Return the N and the E_D that belong to each beta."""
        if np.ndim(self.beta) == 0:
            return self.count(Y), self.error(outputs, Y)
        return self.count(Y) / Y.shape[1], 0.5 * np.sum((outputs - Y) ** 2, axis=0)


class _Classes(Likelihood):
    """What the classifiers share: E_D is the summed cross-entropy, and there is no beta."""

    def log_normaliser(self, Y: Array) -> float:
        return 0.0

    def moments(self, outputs: Array, covariance: Array) -> Prediction:
        """Return the moments of the logits, which have no noise."""
        return around_outputs(outputs, covariance, 0.0)


@dataclass(frozen=True)
class Logistic(_Classes):
    """Each target is 1 with probability 1 / (1 + exp(-output)), and otherwise 0 (Chapter 12).

    E_D is the summed cross-entropy. There is no beta, and Z_D is 1.

    >>> Logistic().probabilities(np.array([[0.0]]))
    array([[0.5]])
    """

    def check(self, Y: Array) -> None:
        if not np.isin(Y, (0, 1)).all():
            raise ValueError("A logistic likelihood needs targets of 0 and 1.")

    def error(self, outputs: Array, Y: Array) -> float:
        _check_shapes(outputs, Y)
        return float(np.sum(np.logaddexp(0, (1 - 2 * Y) * outputs)))

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        return self.error(outputs, Y), expit(outputs) - Y

    def curvature(self, outputs: Array) -> Array:
        return (expit(outputs) * expit(-outputs))[:, :, None] * np.eye(outputs.shape[1])

    def take(self, rows: Rows) -> Self:
        return self

    def probabilities(self, outputs: Array, covariance: Array | None = None) -> Array:
        """Return P(target is 1), moderated if the outputs' covariance (rows, r, r) is given."""
        return expit(_moderated(outputs, 0.0 if covariance is None else _diagonals(covariance)))

    def log_density(self, outputs: Array, covariance: Array, Y: Array) -> Array:
        logits = _moderated(outputs, _diagonals(covariance))
        return -np.logaddexp(0, (1 - 2 * Y) * logits).sum(axis=1)


@dataclass(frozen=True)
class Softmax(_Classes):
    """A row is in class t with probability proportional to exp(output t) (Chapter 12).

    Targets have one column per class, and one 1 in each row. E_D is the summed cross-entropy.

    >>> Softmax().probabilities(np.log([[1.0, 3.0]]))
    array([[0.25, 0.75]])
    """

    def check(self, Y: Array) -> None:
        if Y.shape[1] < 2 or not (np.isin(Y, (0, 1)).all() and np.all(Y.sum(axis=1) == 1)):
            raise ValueError(
                "A softmax likelihood needs a column of 0s and 1s for each class, with one 1 in "
                "each row. `datasets.one_hot` makes them from labels."
            )

    def error(self, outputs: Array, Y: Array) -> float:
        return self.misfit(outputs, Y)[0]

    def misfit(self, outputs: Array, Y: Array) -> tuple[float, Array]:
        _check_shapes(outputs, Y)
        # Sums over a few classes are several times faster when each class is contiguous.
        logits = np.asfortranarray(outputs)
        logits = logits - logits.max(axis=1, keepdims=True)
        logs = np.ascontiguousarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))
        return -float(np.vdot(Y, logs)), np.exp(logs) - Y

    def curvature(self, outputs: Array) -> Array:
        P = softmax(outputs, axis=1)
        B = -P[:, :, None] * P[:, None, :]
        # Each row of B sums to zero. Using that avoids P (1 - P), which cancels when P is near 1.
        diagonal = _diagonals(B)
        diagonal[:] = 0
        diagonal -= B.sum(axis=2)
        return B

    def take(self, rows: Rows) -> Self:
        return self

    def probabilities(self, outputs: Array, covariance: Array | None = None) -> Array:
        """Return each class's probability, moderated if the outputs' covariance is given.

        P_t = 1 / sum_s exp(f_s - f_t). Each difference is moderated by its own variance, and the
        result is scaled to sum to one. For two classes this is `Logistic`'s formula.
        """
        logits = outputs if covariance is None else _moderated_in_pairs(outputs, covariance)
        return softmax(logits, axis=1)

    def log_density(self, outputs: Array, covariance: Array, Y: Array) -> Array:
        return np.sum(Y * log_softmax(_moderated_in_pairs(outputs, covariance), axis=1), axis=1)


def fits_exactly(outputs: Array, Y: Array, beta: float | Array) -> np.ndarray:
    """Say, for each beta, whether the residuals have all but vanished."""
    axis = 0 if np.ndim(beta) else None
    spread = np.square(Y - Y.sum(axis=0) / len(Y)).sum(axis)
    floor = _EXACT_FIT**2 * np.where(spread > 0, spread, 1 + np.square(Y).sum(axis))
    return np.asarray(floor >= np.square(outputs - Y).sum(axis))


def _check_shapes(outputs: Array, Y: Array) -> None:
    """NumPy would compare a column with a flat array pair by pair, and say nothing."""
    shape, expected = np.asarray(Y).shape, np.asarray(outputs).shape
    if shape not in (expected, expected[-2:], ()):
        raise ValueError(f"Y must have the outputs' shape {expected}, but has shape {shape}.")


def _diagonals(matrices: Array) -> Array:
    return np.einsum("itt->it", matrices)


def around_outputs(outputs: Array, covariance: Array, noise: float | Array) -> Prediction:
    return Prediction(outputs, _diagonals(covariance).copy(), noise + np.zeros_like(outputs))


def log_gaussian(residuals: Array, covariance: Array) -> Array:
    squares = np.sum(residuals * np.linalg.solve(covariance, residuals[..., None])[..., 0], axis=1)
    return -0.5 * (squares + np.linalg.slogdet(2 * np.pi * covariance)[1])


def _moderated(mean: Array, variance: float | Array) -> Array:
    """Return the logit whose logistic is about the average over a Gaussian logit (MacKay)."""
    return mean / np.sqrt(1 + np.pi * variance / 8)


def _moderated_in_pairs(outputs: Array, covariance: Array) -> Array:
    own = _diagonals(covariance)
    variance = np.maximum(own[:, :, None] + own[:, None, :] - 2 * covariance, 0)
    return -logsumexp(_moderated(outputs[:, None, :] - outputs[:, :, None], variance), axis=2)
