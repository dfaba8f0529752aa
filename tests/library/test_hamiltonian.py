import numpy as np
import pytest
from numpy.testing import assert_allclose

from bnn_lite.sampling import hmc
from bnn_lite.sampling.hamiltonian import leapfrog, row_by_row


def quartic(x):
    return np.sum(x**4 / 4 + x**2 / 2), x**3 + x


ENERGY, START = row_by_row(quartic), (np.array([[1.0, -0.5]]), np.array([[0.3, 0.8]]))


def test_a_trajectory_retraces_itself_when_its_momentum_is_reversed():
    theta, momentum = leapfrog(ENERGY, *START, np.array(0.1), 13)
    theta, momentum = leapfrog(ENERGY, theta, -momentum, np.array(0.1), 13)
    assert_allclose([theta, -momentum], START, atol=1e-12)


def test_halving_the_step_quarters_the_error_in_the_energy():
    def total(theta, momentum):
        return ENERGY.values(theta)[0] + np.sum(momentum**2) / 2

    errors = [
        total(*leapfrog(ENERGY, *START, np.array(1 / n), n)) - total(*START) for n in (50, 100)
    ]
    assert_allclose(errors[0] / errors[1], 4, rtol=0.01)


def test_any_log_density_can_be_sampled(rng):
    chains = hmc(quartic, np.zeros((4, 1)), 1000, rng, n_steps=5, step_size=0.25, warm_up=0)
    grid = np.linspace(-5, 5, 1001)
    variance = np.average(grid**2, weights=np.exp(-(grid**4) / 4 - grid**2 / 2))
    assert_allclose(chains.theta.var(), variance, rtol=0.08)
    assert chains.beta is None and chains.divergences.tolist() == [0] * 4


def test_trajectories_that_blow_up_are_counted_and_rejected(rng):
    chains = hmc(quartic, np.full((2, 1), 3.0), 10, rng, n_steps=20, step_size=5, warm_up=0)
    assert chains.divergences.tolist() == [10, 10] and np.all(chains.theta == 3)


def test_a_hyperprior_needs_a_posterior(rng):
    with pytest.raises(ValueError, match="hyperprior needs a Posterior"):
        hmc(quartic, [[0.0]], 1, rng, warm_up=0, hyperprior=(1, 1))
