"""Several fitted networks, and the mixture of their predictions (Chapter 14)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from bnn_lite._arrays import Array, row_blocks
from bnn_lite.inference.evidence import Configuration, Process
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.linearised import Linearised
from bnn_lite.model.likelihoods import Prediction
from bnn_lite.model.models import Layered
from bnn_lite.model.network import Network

# Voters beyond this many floats (1 GB) factorise their matrix afresh for each prediction.
_FLOATS_KEPT = 125_000_000


@dataclass(frozen=True, eq=False)
class Member:
    """One network of a committee: its share of the vote, and the process that fitted it."""

    weight: float
    process: Process = field(repr=False)

    @property
    def gaussian(self) -> Laplace:
        """The Gaussian at its mode, which holds its weights as `theta`."""
        return self.process.gaussian

    @property
    def network(self) -> Network:
        """Its shape. With several hidden layers, this is a `DeepNetwork`."""
        return cast(Network, self.gaussian.posterior.model)

    @property
    def history(self) -> tuple[Configuration, ...]:
        """Its state after each cycle."""
        return self.process.history

    @property
    def log_evidence(self) -> float:
        """The log evidence of its mode, without the symmetry term."""
        return self.history[-1].log_evidence

    @property
    def gamma(self) -> float:
        """Its number of well-determined weights."""
        return self.history[-1].gamma


class Mixture:
    """The mixture of some voters' predictive distributions."""

    def voters(self) -> Iterable[tuple[float, Linearised]]:
        raise NotImplementedError

    def outputs(self, X: ArrayLike) -> Array:
        return np.sum([w * gaussian.outputs_at(X) for w, gaussian in self.voters()], axis=0)

    def predict(self, X: ArrayLike) -> Prediction:
        """Count the members' disagreement as uncertainty about the weights."""
        parts = [(weight, gaussian.predict(X)) for weight, gaussian in self.voters()]
        mean = np.sum([w * part.mean for w, part in parts], axis=0)
        spread = [w * (part.weight_variance + (part.mean - mean) ** 2) for w, part in parts]
        noise = [w * part.noise_variance for w, part in parts]
        return Prediction(mean, np.sum(spread, axis=0), np.sum(noise, axis=0))

    def probabilities(self, X: ArrayLike) -> Array:
        return np.sum([w * gaussian.probabilities(X) for w, gaussian in self.voters()], axis=0)

    def covariance(self, X: Array) -> Array:
        """Return how the outputs covary between rows, with shape (outputs, rows, rows)."""
        mean = self.outputs(X)
        total = np.zeros((mean.shape[1], len(X), len(X)))
        for w, gaussian in self.voters():
            root = np.dstack([gaussian.output_root(X), gaussian.outputs_at(X) - mean])
            total += w * root.transpose(1, 0, 2) @ root.transpose(1, 2, 0)
        return total


@dataclass(frozen=True, eq=False)
class Committee(Mixture):
    """The members, with their training rows and histories.

    `has_learnt` says that it predicts left-out rows better than a guess that ignores the inputs.
    A member with fewer cycles than `cycle_limit` was stopped because it had little more to give.
    """

    members: tuple[Member, ...]
    has_learnt: bool = True
    cycle_limit: int = 0

    def voters(self) -> Iterator[tuple[float, Laplace]]:
        floats = 0
        for member in self.members:
            if member.weight > 0:
                yield member.weight, member.gaussian
                W, n_targets = len(member.gaussian.theta), member.gaussian.posterior.Y.size
                floats += W * W if n_targets >= W else (W + n_targets) * n_targets
                member.gaussian.release(keep_factor=floats <= _FLOATS_KEPT)

    def relevances(self, differences_only: bool) -> Array:
        """Return the root mean square slope along each input, of the outputs or their contrasts."""
        posterior = self.members[0].gaussian.posterior
        X = posterior.X[:: 1 + posterior.Y.size * posterior.X.shape[1] // 2**20]
        voters = [(w, cast(Layered, g.posterior.model), g.theta) for w, g in self.voters()]
        squares = []
        for rows in row_blocks(len(X), max(len(theta) for _, _, theta in voters)):
            slopes = np.sum([w * net.input_slopes(theta, X[rows]) for w, net, theta in voters], 0)
            slopes -= differences_only * slopes.mean(axis=1, keepdims=True)
            squares.append(np.mean(slopes**2, axis=1))
        return np.sqrt(np.concatenate(squares).mean(axis=0))
