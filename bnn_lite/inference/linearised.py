"""Predict by a model that is linearised about the mean of a Gaussian over its weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, as_table, row_blocks
from bnn_lite.inference.factors import Factor, GaussNewton
from bnn_lite.model.likelihoods import Likelihood, Prediction
from bnn_lite.model.models import Model
from bnn_lite.model.protocols import ask


class Linearised:
    """Chapter 9's predictions. A subclass supplies the model, the likelihood and A's factor."""

    theta: Array

    @property
    def _parts(self) -> tuple[Model, Likelihood]:
        raise NotImplementedError

    @cached_property
    def _factor(self) -> Factor:
        raise NotImplementedError

    def outputs_at(self, X: ArrayLike) -> Array:
        """Return the model's outputs at `theta`."""
        return self._parts[0].outputs(self.theta, X)

    def output_root(self, X: ArrayLike) -> Array:
        """Return R, of shape (rows, outputs, k). Any two outputs covary by their rows' product."""
        J = self._parts[0].jacobian(self.theta, X)
        root = self._factor.root(J.reshape(-1, len(self.theta)))
        return root.reshape(*J.shape[:2], root.shape[1])

    def output_covariance(self, X: ArrayLike) -> Array:
        """Return J A^-1 J' for each row of X, with shape (rows, outputs, outputs)."""
        return np.concatenate([covariance for _, _, covariance in self._linearised(X)])

    def predict(self, X: ArrayLike) -> Prediction:
        """Return new targets' moments, by the linearised network. A classifier's are of logits."""
        _, likelihood = self._parts
        parts = [ask(likelihood, Likelihood.moments, f, C) for _, f, C in self._linearised(X)]
        columns = zip(*((p.mean, p.weight_variance, p.noise_variance) for p in parts), strict=True)
        return Prediction(*map(np.concatenate, columns))

    def probabilities(self, X: ArrayLike) -> Array:
        """Return a classifier's moderated probabilities, one column per output (Chapter 12)."""
        moderated = getattr(self._parts[1], "probabilities", None)
        if moderated is None:
            raise ValueError("Class probabilities need a likelihood like a Logistic or a Softmax.")
        return np.concatenate([moderated(f, C) for _, f, C in self._linearised(X)])

    def log_density(self, X: ArrayLike, Y: ArrayLike) -> Array:
        """Return the log predictive density, or probability, of each row's new targets."""
        model, likelihood = self._parts
        inputs, targets = as_table(X, "X", model.n_inputs), as_table(Y, "Y", model.n_outputs)
        if len(inputs) != len(targets):
            raise ValueError(f"X has {len(inputs)} rows but Y has {len(targets)}.")
        blocks = ((f, C, targets[rows]) for rows, f, C in self._linearised(inputs))
        return np.concatenate([ask(likelihood, Likelihood.log_density, *b) for b in blocks])

    def _linearised(self, X: ArrayLike) -> Iterator[tuple[slice, Array, Array]]:
        """Yield runs of rows, with their outputs and the outputs' covariance."""
        model, _ = self._parts
        inputs, r = as_table(X, "X", model.n_inputs), model.n_outputs
        for rows in row_blocks(len(inputs), r * max(model.n_weights, r)):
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

    @property
    def _parts(self) -> tuple[Model, Likelihood]:
        return self.model, self.likelihood

    @cached_property
    def _factor(self) -> Factor:
        return self.curvature.factorise(self.precisions)
