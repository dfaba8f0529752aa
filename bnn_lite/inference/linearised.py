"""Predict by a model that is linearised about the mean of a Gaussian over its weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, as_rows, as_table, row_blocks
from bnn_lite.inference.factors import Factor, GaussNewton
from bnn_lite.model.likelihoods import Likelihood, Prediction
from bnn_lite.model.models import Model
from bnn_lite.model.protocols import Completed


class Linearised:
    """Chapter 9's predictions. A subclass supplies these three, and A's factor."""

    model: Model
    likelihood: Likelihood
    theta: Array

    @cached_property
    def _factor(self) -> Factor:
        raise NotImplementedError

    def outputs_at(self, X: ArrayLike) -> Array:
        """Return the model's outputs at `theta`."""
        return self.model.outputs(self.theta, X)

    def output_root(self, X: ArrayLike) -> Array:
        """Return R, of shape (rows, outputs, k). Any two outputs covary by their rows' product."""
        J = self.model.jacobian(self.theta, X)
        root = self._factor.root(J.reshape(-1, len(self.theta)))
        return root.reshape(*J.shape[:2], root.shape[1])

    def output_covariance(self, X: ArrayLike) -> Array:
        """Return J A^-1 J' for each row of X, with shape (rows, outputs, outputs)."""
        return np.concatenate([covariance for _, _, covariance in self._linearised(X)])

    def predict(self, X: ArrayLike) -> Prediction:
        """Return new targets' moments, by the linearised network. A classifier's are of logits."""
        moments = Completed(self.likelihood).moments
        parts = [moments(f, C) for _, f, C in self._linearised(X)]
        columns = zip(*((p.mean, p.weight_variance, p.noise_variance) for p in parts), strict=True)
        return Prediction(*map(np.concatenate, columns))

    def probabilities(self, X: ArrayLike) -> Array:
        """Return a classifier's moderated probabilities, one column per output (Chapter 12)."""
        moderated = getattr(self.likelihood, "probabilities", None)
        if moderated is None:
            raise ValueError("Class probabilities need a likelihood like a Logistic or a Softmax.")
        return np.concatenate([moderated(f, C) for _, f, C in self._linearised(X)])

    def log_density(self, X: ArrayLike, Y: ArrayLike) -> Array:
        """Return the log predictive density, or probability, of each row's new targets."""
        inputs, targets = as_rows(X, Y, self.model.n_inputs, self.model.n_outputs)
        density, blocks = Completed(self.likelihood).log_density, self._linearised(inputs)
        return np.concatenate([density(f, C, targets[rows]) for rows, f, C in blocks])

    def _linearised(self, X: ArrayLike) -> Iterator[tuple[slice, Array, Array]]:
        """Yield runs of rows, with their outputs and the outputs' covariance."""
        inputs, r = as_table(X, "X", self.model.n_inputs), self.model.n_outputs
        for rows in row_blocks(len(inputs), r * max(len(self.theta), r)):
            root = self.output_root(inputs[rows])
            yield rows, self.outputs_at(inputs[rows]), np.einsum("isw,itw->ist", root, root)


@dataclass(frozen=True, eq=False)
class Predictor(Linearised):
    """What is left of a `Laplace` without its training rows."""

    model: Model
    likelihood: Likelihood
    theta: Array
    precisions: Array
    curvature: GaussNewton

    @cached_property
    def _factor(self) -> Factor:
        return self.curvature.factorise(self.precisions)
