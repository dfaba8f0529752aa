import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge

from bnn_lite import (
    EvidenceWarning,
    GaussianNoise,
    GaussianPrior,
    Laplace,
    LinearModel,
    Network,
    Posterior,
    bfgs,
    maximise_evidence,
)
from bnn_lite.datasets import make_wave
from bnn_lite.inference.evidence import run_process


def wave_problem(n_rows, n_hidden):
    rng, network = np.random.default_rng(0), Network(1, n_hidden)
    X, Y = make_wave(n_rows, rng)
    posterior = Posterior(network, X, Y, GaussianNoise(50.0))
    return posterior, network.random_weights(rng)


@pytest.mark.parametrize("n_rows", [12, 80])
def test_the_fixed_point_is_scikit_learns_bayesian_ridge(n_rows):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n_rows, 15)) * 0.6 ** np.arange(15)
    y = X @ rng.standard_normal(15) + 0.3 * rng.standard_normal(n_rows)
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    theirs = BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, y)
    ours = maximise_evidence(Posterior(LinearModel(15), X, y), np.zeros(15), 300, tolerance=1e-10)
    last = ours.history[-1]
    assert_allclose([last.alpha, last.beta], [theirs.lambda_, theirs.alpha_], rtol=1e-5)


def test_with_groups_and_a_beta_per_output_the_fixed_point_maximises_the_exact_evidence():
    rng = np.random.default_rng(0)
    X, scales = rng.standard_normal((30, 6)), np.repeat([3.0, 0.5], 3)
    Y = X @ (scales * rng.standard_normal((2, 6))).T + [0.3, 1.0] * rng.standard_normal((30, 2))

    def negative_evidence(logs):
        K = (X / np.repeat(np.exp(logs[:2]), 3)) @ X.T
        pairs = zip(np.exp(logs[2:]), Y.T, strict=True)
        return -sum(multivariate_normal(cov=K + np.eye(30) / b).logpdf(y) for b, y in pairs)

    prior = GaussianPrior(1.0, np.tile(np.repeat([0, 1], 3), 2))
    posterior = Posterior(LinearModel(6, 2), X, Y, GaussianNoise(np.ones(2)), prior)
    last = maximise_evidence(posterior, np.zeros(12), tolerance=1e-9).history[-1]
    best = minimize(negative_evidence, np.zeros(4))
    assert_allclose(np.log([*last.alpha, *last.beta]), best.x, atol=1e-3)
    assert_allclose(last.log_evidence, -best.fun, atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"optimizer": bfgs, "n_steps": 100}])
def test_a_network_finds_the_noise_level(options):
    process = maximise_evidence(*wave_problem(300, 4), **options)
    assert process.converged
    assert process.problem is None
    assert_allclose(process.history[-1].beta ** -0.5, 0.2, rtol=0.15)
    assert process.gaussian.log_evidence == process.history[-1].log_evidence
    assert not process.history[0].near_mode


def test_a_fixed_hyperparameter_stays_put():
    history = maximise_evidence(*wave_problem(100, 3), fixed=["beta"]).history
    assert {state.beta for state in history} == {50.0}
    assert history[-1].alpha != 1.0
    with pytest.raises(ValueError, match="sigma"):
        maximise_evidence(*wave_problem(100, 3), fixed=["sigma"])


@pytest.mark.parametrize(
    ("target", "alpha", "beta", "n_cycles", "entry"),
    [
        (np.sin, 1.0, 50.0, 2, "not at a mode"),
        (np.tanh, 1.0, 50.0, 100, "noise precision runs away"),
        (np.sin, 1e4, 0.01, 100, "collapses to a constant"),
    ],
)
def test_a_failure_is_explained_and_leaves_finite_results(target, alpha, beta, n_cycles, entry):
    x, network = np.linspace(-3, 3, 30), Network(1, 4)
    posterior = Posterior(network, x, target(x), GaussianNoise(beta), GaussianPrior(alpha))
    theta = network.random_weights(np.random.default_rng(0))
    with pytest.warns(EvidenceWarning, match=entry):
        process = maximise_evidence(posterior, theta, n_cycles)
    assert entry in process.problem
    assert np.all(np.isfinite(process.gaussian.predict(x).std))


@pytest.mark.parametrize("n_rows", [30, 200, 9000])
@pytest.mark.parametrize("grouped", [False, True])
def test_a_cycle_reuses_its_work_and_still_gives_a_fresh_gaussians_numbers(rng, n_rows, grouped):
    network = Network(1, 25)
    prior = GaussianPrior(1.0, network.input_groups() if grouped else None)
    posterior = Posterior(network, *make_wave(n_rows, rng), GaussianNoise(100), prior)
    reused = run_process(Laplace(posterior, network.random_weights(rng)), 4, 1).gaussian
    fresh = Laplace(reused.posterior, reused.theta)
    for name in ("outputs", "distance", "log_evidence", "gamma_by_group"):
        assert_allclose(getattr(reused, name), getattr(fresh, name), rtol=1e-6)
    shares = 1 - fresh.posterior.precisions * np.diag(
        np.linalg.inv(fresh.posterior.gauss_newton(fresh.theta))
    )
    assert_allclose(reused.gamma_by_group, prior.sum_by_group(shares), rtol=1e-5)


def test_a_resumed_process_remembers_its_best_cycle():
    """Pausing before, at or after the peak must not change where the process ends."""
    start, options = Laplace(*wave_problem(30, 8)), {"tolerance": 0, "patience": 6}
    whole = run_process(start, 200, 1, **options)
    evidences = [state.log_evidence for state in whole.history]
    peak = int(np.argmax(evidences))
    assert peak > 1 and len(evidences) == peak + 7
    for pause in 1, peak, peak + 3, peak + 5:
        resumed = run_process(run_process(start, pause, 1, **options), 200, 1, **options)
        assert [state.log_evidence for state in resumed.history] == evidences
