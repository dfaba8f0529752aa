"""The Gaussian prior over weights, with one precision or one per group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, Integers, as_finite, as_generator, number_or_vector
from bnn_lite.model.deep import Layers


@dataclass(frozen=True, eq=False)
class GaussianPrior:
    """Independent zero-mean Gaussian weights of precision alpha (Chapter 6).

    E_W is half the sum of squared weights. With `groups`, which gives each weight a group
    number from 0, there is an alpha per group; a single number then serves for all of them.
    alpha = 0 switches the penalty off, and leaves a prior that cannot be normalised.

    >>> GaussianPrior(alpha=[1.0, 9.0], groups=[0, 0, 1]).precisions(3)
    array([1., 1., 9.])
    """

    alpha: float | Array = 1.0
    groups: Integers | None = None

    def __post_init__(self) -> None:
        alpha = number_or_vector(self.alpha, "alpha")
        if np.count_nonzero(alpha < 0):
            raise ValueError(f"alpha is a precision and cannot be negative, but is {alpha}.")
        if self.groups is not None:
            groups, n_groups = _as_groups(self.groups)
            if np.ndim(alpha) and np.size(alpha) != n_groups:
                raise ValueError(f"alpha has {np.size(alpha)} values for {n_groups} groups.")
            alpha = np.full(n_groups, alpha)
            object.__setattr__(self, "groups", groups)
        elif np.ndim(alpha):
            raise ValueError("Several values of alpha need `groups` to say which weight has which.")
        object.__setattr__(self, "alpha", alpha)

    def precisions(self, n_weights: int) -> Array:
        """Return the alpha of each weight."""
        if self.groups is None:
            return np.full(n_weights, self.alpha)
        if len(self.groups) != n_weights:
            raise ValueError(f"groups has {len(self.groups)} entries for {n_weights} weights.")
        return np.asarray(self.alpha)[self.groups]

    def sum_by_group(self, values: Array) -> float | Array:
        """Add up one value per weight, giving a result shaped like `alpha`."""
        if self.groups is None:
            return float(np.add.reduce(values, axis=None))
        return np.asarray(np.bincount(self.groups, weights=values), dtype=np.float64)

    def error(self, theta: ArrayLike) -> float | Array:
        """Return E_W, shaped like `alpha`."""
        return self.sum_by_group(0.5 * as_finite(theta, "theta") ** 2)

    def log_normaliser(self, n_weights: int) -> float:
        """Return ln Z_W, which is (W/2) ln(2 pi / alpha) for a single alpha."""
        return 0.5 * float(np.sum(np.log(2 * np.pi / self._proper_precisions(n_weights))))

    def sample(self, n_weights: int, rng: np.random.Generator) -> Array:
        """Draw one weight vector."""
        precisions = self._proper_precisions(n_weights)
        return as_generator(rng).standard_normal(n_weights) / np.sqrt(precisions)

    def _proper_precisions(self, n_weights: int) -> Array:
        if np.any(self.alpha == 0):
            raise ValueError("A prior with alpha = 0 is not a distribution: choose alpha > 0.")
        return self.precisions(n_weights)


def layer_groups(network: Layers) -> Integers:
    """Give each layer's weights a group, and its biases another, counting from the inputs."""
    return network.layer_groups()


def input_groups(network: Layers) -> Integers:
    """Give the weights from input j the group j, and the rest a group for each kind.

    >>> from bnn_lite import Network
    >>> input_groups(Network(n_inputs=2, n_hidden=2))
    array([0, 1, 0, 1, 2, 2, 3, 3, 4])
    """
    return network.input_groups()


def _as_groups(values: ArrayLike) -> tuple[Integers, int]:
    groups = np.array(values)
    if groups.ndim != 1 or groups.dtype.kind not in "iu" or groups.size == 0:
        raise ValueError("groups must be a flat array with one whole number per weight.")
    groups = groups.astype(np.intp, copy=False)
    n = int(groups.max()) + 1
    if groups.min() < 0 or n > len(groups) or np.count_nonzero(np.bincount(groups)) < n:
        used = np.unique(groups)
        raise ValueError(f"groups must be numbered from 0 with no gaps, but uses {used}.")
    return groups, n
