"""What the rest of the library asks of a model, and the simplest model that obliges."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, as_table, as_weights, check_count

Backward = Callable[[Array], Array]


class Model(Protocol):
    """A function f(x, theta) and its derivatives. `Network` documents each member.

    A class of your own need not inherit from this one, and may leave out `forward_batch`.
    """

    @property
    def n_inputs(self) -> int: ...
    @property
    def n_outputs(self) -> int: ...
    @property
    def n_weights(self) -> int: ...
    @property
    def log_symmetry(self) -> float: ...
    def outputs(self, theta: ArrayLike, X: ArrayLike) -> Array: ...
    def forward(self, theta: ArrayLike, X: ArrayLike) -> tuple[Array, Backward]: ...
    def jacobian(self, theta: ArrayLike, X: ArrayLike) -> Array: ...
    def gauss_newton(self, theta: ArrayLike, X: ArrayLike, curvature: Array) -> Array: ...
    def residual_curvature(self, theta: ArrayLike, X: ArrayLike, delta: Array) -> Array: ...

    def forward_batch(self, thetas: Array, X: Array) -> tuple[Array, Backward]:
        """Do `forward` for each row of `thetas`. The results and delta gain a first axis."""
        # A sampler's trajectory may blow up. It is rejected, so it must not be refused.
        outputs, backs = zip(*(self.forward(row, X) for row in np.nan_to_num(thetas)), strict=True)
        return np.array(outputs), lambda d: np.array([back(d[n]) for n, back in enumerate(backs)])


@dataclass(frozen=True)
class LinearModel:
    """Outputs that are linear in the weights, for which the Gaussian is exact (Chapter 10).

    The columns of X are the basis functions. There is no separate bias: add a column of ones.
    The weights are stored output by output. The methods mean what they do for `Network`.

    >>> LinearModel(2).outputs([3.0, 1.0], [[2.0, 1.0]])
    array([[7.]])
    """

    n_inputs: int
    n_outputs: int = 1

    def __post_init__(self) -> None:
        check_count(self.n_inputs, "n_inputs")
        check_count(self.n_outputs, "n_outputs")

    @property
    def n_weights(self) -> int:
        return self.n_inputs * self.n_outputs

    @property
    def log_symmetry(self) -> float:
        return 0.0

    def outputs(self, theta: ArrayLike, X: ArrayLike) -> Array:
        return self.forward(theta, X)[0]

    def forward(self, theta: ArrayLike, X: ArrayLike) -> tuple[Array, Backward]:
        basis = as_table(X, "X", self.n_inputs)
        weights = as_weights(theta, self.n_weights).reshape(self.n_outputs, -1)
        outputs = basis @ weights.T

        def backward(delta: Array) -> Array:
            if np.size(delta) != outputs.size:
                raise ValueError(
                    f"delta must have the outputs' shape {outputs.shape}, not {np.shape(delta)}."
                )
            return (delta.T @ basis).ravel()

        return outputs, backward

    def forward_batch(self, thetas: Array, X: Array) -> tuple[Array, Backward]:
        outputs = X @ thetas.reshape(len(thetas), self.n_outputs, -1).swapaxes(1, 2)
        return outputs, lambda delta: (delta.swapaxes(1, 2) @ X).reshape(thetas.shape)

    def jacobian(self, theta: ArrayLike, X: ArrayLike) -> Array:
        basis = as_table(X, "X", self.n_inputs)
        return np.kron(np.eye(self.n_outputs)[None], basis[:, None, :]).astype(float, copy=False)

    def gauss_newton(self, theta: ArrayLike, X: ArrayLike, curvature: Array) -> Array:
        basis, r = as_table(X, "X", self.n_inputs), self.n_outputs
        blocks = [[(basis.T * curvature[:, s, t]) @ basis for t in range(r)] for s in range(r)]
        return np.block(blocks)

    def residual_curvature(self, theta: ArrayLike, X: ArrayLike, delta: Array) -> Array:
        return np.zeros((self.n_weights, self.n_weights))
