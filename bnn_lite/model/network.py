"""A network with one hidden layer: its outputs and their derivatives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, check_count, curvature_roots, with_ones
from bnn_lite.model.activations import TANH, Activation
from bnn_lite.model.deep import Layers
from bnn_lite.model.gauss_newton import layered_gauss_newton
from bnn_lite.model.models import Backward


@dataclass(frozen=True)
class Network(Layers):
    """The function f(x) = W2 g(W1 x + b1) + b2, Kocadagli's Eq. 1 (Chapter 1).

    A network holds only its shape. The weights travel as one flat vector `theta`: W1 row by
    row, b1, W2 row by row, b2. X has one row per observation.

    >>> network = Network(n_inputs=2, n_hidden=25)
    >>> network.n_weights
    101
    >>> network.outputs(np.zeros(101), [[0.3, 0.7]])
    array([[0.]])
    """

    n_inputs: int
    n_hidden: int
    n_outputs: int = 1
    activation: Activation = TANH

    def __post_init__(self) -> None:
        check_count(self.n_hidden, "n_hidden")
        super().__post_init__()

    @property
    def widths(self) -> tuple[int, ...]:  # type: ignore[override]
        """The width of each hidden layer."""
        return (self.n_hidden,)

    def unpack(self, theta: ArrayLike) -> tuple[Array, Array, Array, Array]:
        """Return W1, b1, W2 and b2, of shapes (p, m), (p,), (r, p) and (r,)."""
        (W1, b1), (W2, b2) = self.layers(theta)
        return W1, b1, W2, b2

    def forward_batch(self, thetas: Array, X: Array) -> tuple[Array, Backward]:
        """Do `forward` for each row of `thetas`, unchecked. The results gain a first axis."""
        n, m, p, r = len(thetas), self.n_inputs, self.n_hidden, self.n_outputs
        W1, b1 = thetas[:, : p * m].reshape(n * p, m), thetas[:, p * m : p * (m + 1)]
        W2, b2 = thetas[:, p * (m + 1) : -r].reshape(n, r, p), thetas[:, -r:]
        a = np.dot(W1, X.T).reshape(n, p, -1) + b1[..., None]
        z = self.activation.value(a)

        def backward(delta: Array) -> Array:
            hidden = self.activation.slope(a, z) * (W2.swapaxes(1, 2) @ delta.swapaxes(1, 2))
            parts = hidden @ X, hidden.sum(axis=2), (z @ delta).swapaxes(1, 2), delta.sum(axis=1)
            return np.concatenate([part.reshape(n, -1) for part in parts], axis=1)

        return (W2 @ z + b2[..., None]).swapaxes(1, 2), backward

    def gauss_newton(self, theta: ArrayLike, X: ArrayLike, curvature: Array) -> Array:
        if self.n_outputs == 1:
            return super().gauss_newton(theta, X, curvature)
        curvature_roots(np.einsum("itt->it", curvature))  # to refuse a negative one here too
        if len(curvature) * self.n_outputs * self.n_weights**2 < 5e6:  # Here J costs little.
            J = self.jacobian(theta, X).T
            BJ = np.einsum("wsi,sti->wti", J, curvature.transpose(1, 2, 0).copy())
            H = J.reshape(len(J), -1) @ BJ.reshape(len(J), -1).T
            return (H + H.T) / 2
        inputs, a, z, W2 = self._hidden_layer(theta, X)
        slopes = self.activation.slope(a, z)
        H = layered_gauss_newton(inputs, with_ones(z), slopes, W2, curvature)
        return self._in_weight_order(H)

    def residual_curvature(self, theta: ArrayLike, X: ArrayLike, delta: Array) -> Array:
        """Return the sum of delta times the Hessian of f: what Gauss-Newton drops (Chapter 4)."""
        inputs, a, z, W2 = self._hidden_layer(theta, X)
        p, width = self.n_hidden, inputs.shape[1]
        slopes, bends = self.activation.slope(a, z), self.activation.curvature(a, z) * (delta @ W2)
        H = np.zeros((self.n_weights, self.n_weights))
        for k in range(p):
            incoming = slice(k * width, (k + 1) * width)
            outgoing = slice(p * width + k, None, p + 1)
            H[incoming, incoming] = (inputs.T * bends[:, k]) @ inputs
            H[incoming, outgoing] = (inputs.T * slopes[:, k]) @ delta
            H[outgoing, incoming] = H[incoming, outgoing].T
        return self._in_weight_order(H)

    def _hidden_layer(self, theta: ArrayLike, X: ArrayLike) -> tuple[Array, ...]:
        layers, a, z = self._forward(theta, X)
        return with_ones(z[0].T), a[0].T, z[1].T, layers[1][0]

    def _in_weight_order(self, H: Array) -> Array:
        """Reorder a matrix that keeps each unit's bias beside its weights."""
        first = np.arange(self.n_hidden * (self.n_inputs + 1)).reshape(self.n_hidden, -1)
        second = np.arange(first.size, self.n_weights).reshape(self.n_outputs, -1)
        parts = first[:, :-1], first[:, -1], second[:, :-1], second[:, -1]
        order = np.concatenate([part.ravel() for part in parts])
        return H.take(order, axis=0).take(order, axis=1)
