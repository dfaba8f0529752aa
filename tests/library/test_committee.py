import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from bnn_lite import (
    GaussianNoise,
    Laplace,
    LinearModel,
    Logistic,
    Member,
    Network,
    Posterior,
    Process,
    Softmax,
    bfgs,
)
from bnn_lite.datasets import one_hot
from bnn_lite.estimators.committee import Committee
from bnn_lite.estimators.left_out import left_out_moments
from bnn_lite.estimators.shares import LogLoss, SquaredError


def at_mode(X, Y, likelihood):
    posterior = Posterior(LinearModel(X.shape[1], Y.shape[1]), X, Y, likelihood)
    zero = np.zeros(posterior.model.n_weights)
    return Laplace(posterior, bfgs(posterior, zero, 200, tolerance=1e-9).theta)


def refits(X, Y, likelihood):
    return [at_mode(np.delete(X, i, 0), np.delete(Y, i, 0), likelihood) for i in range(len(X))]


def charge(gaussians, W):
    best = max(gaussians, key=lambda gaussian: gaussian.log_evidence)
    return 4 * best.gamma / best.n_targets * np.sum(W**2, axis=1)


def test_leaving_one_out_is_exact_for_a_linear_model(rng):
    X, Y, noise = rng.standard_normal((9, 3)), rng.standard_normal((9, 2)), GaussianNoise([2, 7])
    expected = [g.predict(x[None]).mean[0] for g, x in zip(refits(X, Y, noise), X, strict=True)]
    assert_allclose(left_out_moments(at_mode(X, Y, noise), np.arange(9))[0], expected, atol=1e-6)


@pytest.mark.parametrize(("likelihood", "columns"), [(Logistic(), [0]), (Softmax(), [0, 1, 2])])
def test_leaving_one_out_is_close_for_a_classifier(rng, likelihood, columns):
    X, Y = rng.standard_normal((30, 3)), one_hot(rng.integers(3, size=30), 3)[:, columns]
    cases = zip(refits(X, Y, likelihood), X[:, None], Y[:, None], strict=True)
    expected = np.exp([g.log_density(x, y)[0] for g, x, y in cases])
    gaussian = at_mode(X, Y, likelihood)
    error = np.abs(LogLoss(np.ones(30), np.arange(30)).mark(gaussian) - expected).max()
    assert error < 0.1 * np.abs(np.exp(gaussian.log_density(X, Y)) - expected).max()


def test_the_weights_match_a_scan_of_their_objective(rng):
    X = rng.standard_normal((60, 2))
    Y = X @ [[1.0], [0.9]] + 0.3 * rng.standard_normal((60, 1))
    gaussians = [at_mode(X[:, [j]], Y, GaussianNoise(1.0)) for j in range(2)]
    judge = SquaredError(np.ones(60), np.arange(60))
    marks = np.array([judge.mark(gaussian) for gaussian in gaussians])
    share = np.linspace(0, 1, 2001)
    W = np.c_[share, 1 - share]
    errors = np.sum((W @ marks[..., 0]) ** 2, axis=1)
    evidence = W @ [gaussian.log_evidence for gaussian in gaussians]
    best = W[np.argmin(0.5 * np.log(errors) - evidence / 60 + charge(gaussians, W))]
    assert 0.1 < best[0] < 0.9
    assert_allclose(judge.shares(gaussians, marks)[0], best, atol=1e-3)


def test_a_classifiers_weights_match_a_scan_of_their_objective(rng):
    X = rng.standard_normal((80, 2))
    Y = (X.sum(axis=1, keepdims=True) + 0.3 * rng.standard_normal((80, 1)) > 0).astype(float)
    gaussians = [at_mode(X[:, [j]], Y, Logistic()) for j in range(2)]
    judge = LogLoss(np.ones(80), np.arange(80))
    marks = np.array([judge.mark(gaussian) for gaussian in gaussians])
    share = np.linspace(0, 1, 2001)
    W = np.c_[share, 1 - share]
    evidence = W @ [gaussian.log_evidence for gaussian in gaussians]
    best = W[np.argmin(-np.log(W @ marks).mean(axis=1) - evidence / 80 + charge(gaussians, W))]
    assert 0.05 < best[0] < 0.95
    assert_allclose(judge.shares(gaussians, marks)[0], best, atol=1e-3)


def test_the_committees_variance_is_that_of_draws_from_its_mixture(rng):
    X, shares = np.ones((5, 1)), [0.3, 0.7]
    gaussians = [at_mode(X, X * y, GaussianNoise(beta)) for y, beta in [(0, 1.0), (4, 9.0)]]
    members = [
        Member(w, Process(g, (), True, None)) for w, g in zip(shares, gaussians, strict=True)
    ]
    draws = [
        g.sample(n := int(w * 10**5), rng)[:, 0] + rng.standard_normal(n) / g.posterior.beta**0.5
        for w, g in zip(shares, gaussians, strict=True)
    ]
    prediction, pooled = Committee.of(members, 2).predict(np.ones((1, 1))), np.concatenate(draws)
    assert_allclose(
        [prediction.mean.item(), prediction.std.item()], [pooled.mean(), pooled.std()], 0.01
    )


@pytest.mark.parametrize("likelihood", [Logistic(), Softmax()], ids=repr)
def test_a_classifiers_density_is_the_probability_of_the_label(rng, likelihood):
    X, Y = rng.standard_normal((20, 2)), one_hot(rng.integers(2, size=20), 2)
    gaussian = at_mode(X, Y[:, 1:] if likelihood == Logistic() else Y, likelihood)
    second = gaussian.probabilities(X)[:, -1]
    expected = np.log(np.where(Y[:, 1], second, 1 - second))
    assert_allclose(gaussian.log_density(X, gaussian.posterior.Y), expected)


def test_the_density_of_two_targets_includes_their_correlation(rng):
    network, X = Network(1, 2, 2), rng.standard_normal((4, 1))
    Y, theta = rng.standard_normal((4, 2)), network.random_weights(rng)
    gaussian = Laplace(Posterior(network, X, Y, GaussianNoise([2, 7])), theta)
    parts = zip(Y, network.outputs(theta, X), gaussian.output_covariance(X), strict=True)
    expected = [
        stats.multivariate_normal.logpdf(y, f, C + np.diag([1 / 2, 1 / 7])) for y, f, C in parts
    ]
    assert_allclose(gaussian.log_density(X, Y), expected)


def test_a_slope_shared_by_all_classes_is_no_relevance(rng):
    network, X = Network(2, 2, 3), rng.standard_normal((6, 2))
    theta = network.random_weights(rng)
    network.unpack(theta)[2][:] = [0.7, -1.2]  # every class gets the same logit
    gaussian = Laplace(Posterior(network, X, one_hot(np.arange(6) % 3, 3), Softmax()), theta)
    committee = Committee.of([Member(1.0, Process(gaussian, (), True, None))], 1)
    assert_allclose(committee.relevances(X, contrasts=True), 0, atol=1e-15)
    assert np.all(committee.relevances(X, contrasts=False) > 0.01)
