"""The evidence by annealed importance sampling."""

from dataclasses import dataclass, field

import numpy as np

from bnn_lite._arrays import Array, as_generator, check_count, row_blocks
from bnn_lite.inference.posterior import Posterior, check_posterior
from bnn_lite.sampling.hamiltonian import Energy, chance, misfits, move, with_prior

_PILOT_RUNGS, _PILOT_PARTICLES = 100, 4


@dataclass(frozen=True, eq=False)
class Annealing:
    """The outcome of `anneal`.

    `log_evidence` counts every mode and every symmetric copy. It exceeds the truth by b nats with
    probability below exp(-b), but can fall far short. A `standard_error` near 1 says that one
    particle outweighs the rest: read the estimate as a lower bound, and add rungs. `theta` holds
    the final particles, and `log_importances` the estimate that each gives alone.
    """

    log_evidence: float
    standard_error: float
    log_importances: Array = field(repr=False)
    theta: Array = field(repr=False)


def anneal(
    posterior: Posterior,
    rng: np.random.Generator,
    *,
    n_rungs: int = 1000,
    n_particles: int = 16,
    n_steps: int = 10,
) -> Annealing:
    """Estimate ln p(D | alpha, beta) with no Gaussian approximation (Chapter 16).

    Particles start in the prior, and the misfit is turned on over `n_rungs`, with one trajectory
    of `n_steps` leapfrog steps on each. A short pilot run sets the step sizes beforehand, since
    tuning them on the way would bias the estimate. To test it, repeat with more rungs.

    >>> from bnn_lite import LinearModel
    >>> posterior = Posterior(LinearModel(1), [1.0, 1.0, 1.0], [1.0, 1.0, 2.0])
    >>> result = anneal(posterior, np.random.default_rng(0), n_rungs=50, n_steps=3)
    >>> abs(result.log_evidence - -4.45) < 0.5  # the closed form of Chapter 10
    True
    """
    check_count(n_rungs, "n_rungs")
    check_count(n_particles, "n_particles", least=2)
    check_count(n_steps, "n_steps")
    check_posterior(posterior)
    rng = as_generator(rng)
    pilot_steps = _pilot(posterior, n_steps, rng)
    ladder, misfit = _ladder(n_rungs), misfits(posterior, [posterior.likelihood] * n_particles)
    theta = _from_prior(posterior, n_particles, rng)
    logs = np.full(n_particles, -posterior.likelihood.log_normaliser(posterior.Y))
    for n in range(n_rungs):
        logs -= (ladder[n + 1] - ladder[n]) * misfit.values(theta)
        steps = pilot_steps[((n + 1) * _PILOT_RUNGS - 1) // n_rungs]
        S = with_prior(misfit, posterior.precisions, ladder[n + 1])
        theta = _scaled_move(S, theta, steps, n_steps, rng)[0]

    importances = np.exp(logs - logs.max())
    mean, error = importances.mean(), importances.std(ddof=1) / np.sqrt(n_particles)
    return Annealing(float(logs.max() + np.log(mean)), float(error / mean), logs, theta)


def _ladder(n_rungs: int) -> Array:
    """Crowd the rungs near 0, where the distribution changes fastest."""
    return np.linspace(0, 1, n_rungs + 1) ** 4


def _pilot(posterior: Posterior, n_steps: int, rng: np.random.Generator) -> list[Array]:
    """Return, for each rung of a short ladder, a step for each weight that suits its curvature."""
    misfit = misfits(posterior, [posterior.likelihood] * _PILOT_PARTICLES)
    theta, size, steps = _from_prior(posterior, _PILOT_PARTICLES, rng), 0.5, []
    for tau in _ladder(_PILOT_RUNGS)[1:]:
        curvature = np.mean([_curvature_by_weight(posterior, row) for row in theta], axis=0)
        steps.append(size / np.sqrt(posterior.precisions + tau * curvature))
        S = with_prior(misfit, posterior.precisions, tau)
        theta, rise = _scaled_move(S, theta, steps[-1], n_steps, rng)
        size *= np.exp(0.4 * (chance(rise).mean() - 0.75))
    return steps


def _curvature_by_weight(posterior: Posterior, theta: Array) -> Array:
    """Return the diagonal of the misfit's Gauss-Newton matrix."""
    model, X = posterior.model, posterior.X
    B, diagonal = posterior.likelihood.curvature(model.outputs(theta, X)), np.zeros(len(theta))
    for rows in row_blocks(len(X), model.n_outputs * model.n_weights):
        J = model.jacobian(theta, X[rows])
        diagonal += np.sum(J * (B[rows] @ J), axis=(0, 1))
    return diagonal


def _from_prior(posterior: Posterior, n: int, rng: np.random.Generator) -> Array:
    return np.array([posterior.prior.sample(posterior.model.n_weights, rng) for _ in range(n)])


def _scaled_move(
    S: Energy, theta: Array, steps: Array, n_steps: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Follow one trajectory, measuring each weight in units of its step."""
    in_steps = Energy(lambda x: S.values(steps * x), lambda x: steps * S.gradients(steps * x))
    # An occasional short step frees a particle from a region steeper than the pilot met.
    sizes = rng.choice([1.0, 0.2], len(theta), p=[0.85, 0.15])
    scaled, rise = move(in_steps, theta / steps, sizes, n_steps, rng)
    return steps * scaled, rise
