"""Activation functions, each with its first two derivatives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bnn_lite._arrays import Array


@dataclass(frozen=True)
class Activation:
    """A function that is applied to each hidden unit's input (Chapter 1).

    `slope` and `curvature` are the first and second derivatives. They receive both the input
    `a` and the output `z = value(a)`, and may use whichever is cheaper. `sign_symmetric` says
    that flipping the signs of a unit's weights leaves the network's function as it was.
    """

    name: str
    value: Callable[[Array], Array] = field(repr=False)
    slope: Callable[[Array, Array], Array] = field(repr=False)
    curvature: Callable[[Array, Array], Array] = field(repr=False)
    sign_symmetric: bool = False


def _tanh_slope(a: Array, z: Array) -> Array:
    return 1 - z * z


def _tanh_curvature(a: Array, z: Array) -> Array:
    return -2 * z * (1 - z * z)


def _relu(a: Array) -> Array:
    return np.maximum(a, 0)


def _relu_slope(a: Array, z: Array) -> Array:
    return np.greater(a, 0).astype(a.dtype)


def _relu_curvature(a: Array, z: Array) -> Array:
    return np.zeros_like(a)


TANH = Activation("tanh", np.tanh, _tanh_slope, _tanh_curvature, sign_symmetric=True)
# Minima often lie on kinks, where Levenberg-Marquardt stalls and no Gaussian fits (Chapter 20).
RELU = Activation("relu", _relu, _relu_slope, _relu_curvature)
