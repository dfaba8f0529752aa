"""Likelihoods and models written as a reader would write them."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from bnn_lite import (
    GaussianNoise,
    GaussianPrior,
    Laplace,
    Likelihood,
    LinearModel,
    Network,
    Posterior,
    Prediction,
    bfgs,
    datasets,
    input_groups,
    maximise_evidence,
    stochastic_descent,
    train_by_evidence,
)
from bnn_lite.sampling import hmc

ONE_BLOCK_AND_TWO = [300, 8193]


class Poisson:
    """Counts, whose mean is the exponential of the output."""

    def check(self, Y):
        if np.any(Y < 0):
            raise ValueError("Counts cannot be negative.")

    def error(self, outputs, Y):
        return np.sum(np.exp(outputs) - Y * outputs)

    def misfit(self, outputs, Y):
        return self.error(outputs, Y), np.exp(outputs) - Y

    def curvature(self, outputs):
        return np.exp(outputs)[:, :, None]

    def log_normaliser(self, Y):
        return special.gammaln(Y + 1).sum()

    def take(self, rows):
        return self

    def moments(self, outputs, covariance):
        mean = np.exp(outputs + covariance[:, 0] / 2)
        return Prediction(mean, np.expm1(covariance[:, 0]) * mean**2, mean)


@dataclass
class RowWeights:
    """Gaussian noise of precision beta times each row's weight, with the five required methods."""

    weights: np.ndarray
    beta: float = 1.0

    def check(self, Y):
        assert Y.shape == self.weights.shape

    def error(self, outputs, Y):
        return 0.5 * np.sum(self.weights * (outputs - Y) ** 2)

    def misfit(self, outputs, Y):
        return self.beta * self.error(outputs, Y), self.beta * self.weights * (outputs - Y)

    def curvature(self, outputs):
        return self.beta * self.weights[:, :, None]

    def log_normaliser(self, Y):
        return 0.5 * np.sum(np.log(2 * np.pi / (self.beta * self.weights)))


class FullRowWeights(RowWeights):
    """The same with the optional methods. A new row has weight 1."""

    def take(self, rows):
        return replace(self, weights=self.weights[rows])

    def moments(self, outputs, covariance):
        return Prediction(outputs, covariance[:, 0], np.full_like(outputs, 1 / self.beta))

    def reestimated(self, outputs, Y, gamma):
        return replace(self, beta=(len(Y) - gamma) / (2 * self.error(outputs, Y)))

    def resampled(self, outputs, Y, hyperprior, rng):
        shape, rate = hyperprior
        return replace(
            self, beta=rng.gamma(shape + len(Y) / 2, 1 / (rate + self.error(outputs, Y)))
        )


class Delegating:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        if name not in ("check", "error", "misfit", "curvature", "log_normaliser"):
            raise AttributeError(name)
        return getattr(self.inner, name)


def line(n_rows, rng):
    return np.column_stack([np.ones(n_rows), rng.standard_normal(n_rows)])


def counts(n_rows, rng):
    X = line(n_rows, rng)
    return Posterior(LinearModel(2), X, rng.poisson(np.exp(X @ [1.0, 0.5])), Poisson())


def weighted(n_rows, rng, kind):
    X, weights = line(n_rows, rng), rng.choice([0.1, 4.0], (n_rows, 1))
    Y = X @ [[1.0], [0.5]] + 0.5 * rng.standard_normal((n_rows, 1)) / np.sqrt(weights)
    return Posterior(LinearModel(2), X, Y, kind(weights, beta=4.0))


def by_newton(posterior):
    """The mode and its covariance, from the likelihood's own derivatives on all the rows."""
    X, theta, likelihood = posterior.X, np.zeros(2), posterior.likelihood
    for _ in range(30):
        f = X @ theta[:, None]
        A = X.T @ (likelihood.curvature(f)[:, 0] * X) + np.eye(2)
        theta = theta - np.linalg.solve(A, X.T @ likelihood.misfit(f, posterior.Y)[1][:, 0] + theta)
    return theta, np.linalg.inv(A)


PROBLEMS = {
    "Poisson": counts,
    "row weights, five methods": lambda n, rng: weighted(n, rng, RowWeights),
    "row weights, all methods": lambda n, rng: weighted(n, rng, FullRowWeights),
}


@pytest.fixture(params=[(name, n) for name in PROBLEMS for n in ONE_BLOCK_AND_TWO], ids=str)
def problem(request, rng):
    name, n_rows = request.param
    posterior = PROBLEMS[name](n_rows, rng)
    return posterior, *by_newton(posterior)


def test_laplace_has_the_mode_and_the_covariance(problem):
    posterior, mode, covariance = problem
    gaussian = Laplace(posterior, mode)
    assert gaussian.distance < 1e-12
    assert_allclose(gaussian.output_covariance(np.eye(2)).ravel(), np.diag(covariance))


def test_the_evidence_is_maximised_where_alpha_is_gamma_over_twice_the_weight_error(problem):
    posterior, mode, _ = problem
    process = maximise_evidence(posterior, np.zeros(2))
    assert process.converged and process.failure is None
    assert_allclose(process.gaussian.theta, mode, atol=0.01)
    assert_allclose(process.history[-1].alpha, 2 / (mode @ mode), rtol=0.02)


def test_stochastic_descent_finds_the_mode(problem, rng):
    posterior, mode, covariance = problem
    rate, size = 0.1 * covariance.min(where=np.eye(2, dtype=bool), initial=1), len(posterior.X) // 4
    run = stochastic_descent(posterior, np.zeros(2), 60, rate=rate, rng=rng, batch_size=size + 1)
    assert np.all(np.abs(run.theta - mode) < np.sqrt(np.diag(covariance)))


def test_two_chains_have_the_posteriors_mean_and_width(problem, rng):
    posterior, mode, covariance = problem
    width = np.sqrt(np.diag(covariance))
    options = {"n_steps": 3, "step_size": width.min() / 2, "warm_up": 20}
    draws = hmc(posterior, [mode, mode], 200, rng, **options).theta.reshape(-1, 2)
    assert np.all(np.abs(draws.mean(axis=0) - mode) < 0.3 * width)
    assert_allclose(draws.std(axis=0), width, rtol=0.2)


def test_poissons_evidence_and_moments_match_quadrature_and_sampling(rng):
    y = rng.poisson(3, 200)
    posterior = Posterior(LinearModel(1), np.ones(200), y, Poisson())
    gaussian, grid = Laplace(posterior, bfgs(posterior, [0.0], 50).theta), np.linspace(0, 2, 2001)
    joint = stats.poisson.logpmf(y[:, None], np.exp(grid)).sum(axis=0) + stats.norm.logpdf(grid)
    assert_allclose(gaussian.log_evidence, special.logsumexp(joint) + np.log(0.001), atol=0.01)
    new, prediction = rng.poisson(np.exp(gaussian.sample(10**5, rng))), gaussian.predict([1.0])
    assert_allclose([prediction.mean.item(), prediction.std.item()], [new.mean(), new.std()], 0.01)


def test_a_likelihood_learns_its_own_beta_by_re_estimation_and_by_gibbs(rng):
    posterior = weighted(2000, rng, FullRowWeights)
    posterior = posterior.with_hyperparameters(likelihood=replace(posterior.likelihood, beta=1.0))
    assert_allclose(maximise_evidence(posterior, np.zeros(2)).history[-1].beta, 4, rtol=0.1)
    options = {"n_steps": 3, "warm_up": 60, "hyperprior": (1, 1)}
    assert_allclose(hmc(posterior, [[1, 0.5]] * 2, 50, rng, **options).beta.mean(), 4, rtol=0.1)


@pytest.mark.parametrize("kind", [RowWeights, FullRowWeights])
@pytest.mark.parametrize("batch_size", [1, 4])
def test_each_row_of_a_batch_keeps_its_own_weight(rng, kind, batch_size):
    likelihood = kind(np.array([[100.0], [1], [1], [1]]))
    posterior = Posterior(LinearModel(1), np.ones(4), [1.0, 0, 0, 0], likelihood)
    run = stochastic_descent(posterior, [0.0], 400, rate=2e-4, rng=rng, batch_size=batch_size)
    assert_allclose(run.theta, 100 / 104, atol=0.005)


@pytest.mark.parametrize("kind", [RowWeights, FullRowWeights])
def test_a_search_ends_with_the_likelihood_that_it_chose(rng, kind):
    search = train_by_evidence(weighted(50, rng, kind), np.zeros(2), rng=rng, checkpoints=[0, 2])
    assert_allclose(search.gaussian.log_evidence, search.chosen.log_evidence)
    assert (search.chosen.beta == 4) == (kind is RowWeights)


def test_a_gaussian_likelihood_with_only_five_methods_gets_its_noise(rng):
    network, (X, Y) = Network(1, 5), datasets.make_wave(200, rng)
    own = Posterior(network, X, Y, Delegating(GaussianNoise(25)))
    theta, (X_new, Y_new) = (
        bfgs(own, network.random_weights(rng), 500).theta,
        datasets.make_wave(2000, rng),
    )
    ours, theirs = Laplace(own, theta), Laplace(replace(own, likelihood=GaussianNoise(25)), theta)
    prediction = ours.predict(X_new)
    assert_allclose(prediction.std, theirs.predict(X_new).std)
    assert 0.92 < np.mean(np.abs(Y_new - prediction.mean) < 1.96 * prediction.std) < 0.97
    assert_allclose(
        ours.log_density(X_new, Y_new),
        stats.norm.logpdf(Y_new, prediction.mean, prediction.std)[:, 0],
    )


@pytest.mark.parametrize("likelihood", [Delegating(Poisson()), RowWeights(np.ones((3, 1)))])
def test_an_unknown_noise_is_never_taken_for_zero(likelihood):
    gaussian = Laplace(Posterior(LinearModel(1), np.ones(3), np.ones(3), likelihood), [0.5])
    prediction = gaussian.predict(np.ones(3))
    assert np.all(prediction.mean == 0.5) and np.all(prediction.weight_variance > 0)
    with pytest.raises(ValueError, match="moments"):
        prediction.std  # noqa: B018
    with pytest.raises(ValueError, match="log_density"):
        gaussian.log_density(np.ones(3), np.ones(3))


class InheritedRowWeights(RowWeights, Likelihood):
    """The optional methods are the protocol's defaults, so there is no real `take`."""


class WeightedNoise(GaussianNoise):
    """The inherited `take` knows nothing of these rows."""

    def misfit(self, outputs, Y):
        assert len(Y) == ONE_BLOCK_AND_TWO[-1]
        return super().misfit(outputs, Y)


def test_a_likelihood_with_no_take_of_its_own_is_given_every_row_at_once(rng):
    plain = weighted(ONE_BLOCK_AND_TWO[-1], rng, lambda weights, beta: GaussianNoise(beta))
    assert len(plain.blocks()) == 2
    for own in InheritedRowWeights(np.ones(plain.Y.shape), 4.0), WeightedNoise(4.0):
        posterior = plain.with_hyperparameters(likelihood=own)
        assert posterior.likelihood is own and len(posterior.blocks()) == 1
        assert_allclose(posterior([1.0, 2.0])[1], plain([1.0, 2.0])[1])
        assert (
            maximise_evidence(posterior, np.zeros(2), fixed=["beta"]).gaussian.posterior.likelihood
            is own
        )


def test_a_gaussian_likelihood_that_inherits_the_defaults_gets_its_noise():
    class Quadratic(Likelihood):
        def check(self, Y):
            pass

        def misfit(self, outputs, Y):
            return 2 * np.sum((outputs - Y) ** 2), 4 * (outputs - Y)

        def curvature(self, outputs):
            return np.full((len(outputs), 1, 1), 4.0)

    gaussian = Laplace(Posterior(LinearModel(1), [1.0], [1.0], Quadratic()), [0.8])
    assert_allclose(gaussian.predict([1.0]).std, np.sqrt(1 / 4 + 1 / 5))
    assert_allclose(gaussian.log_density([1.0], [0.0]), stats.norm.logpdf(0, 0.8, np.sqrt(0.45)))


class Shifted(GaussianNoise):
    def misfit(self, outputs, Y):
        return super().misfit(outputs, Y + 5)


class Raised(Network):
    def forward(self, theta, X):
        outputs, backward = super().forward(theta, X)
        return outputs + 50, backward


def test_the_sampler_honours_a_subclass_of_a_likelihood_or_of_the_network(rng):
    options = {"n_steps": 5, "step_size": 0.1, "warm_up": 50}
    shifted = Posterior(LinearModel(1), np.ones(9), np.zeros(9), Shifted())
    assert_allclose(hmc(shifted, np.zeros((2, 1)), 200, rng, **options).theta.mean(), 4.5, atol=0.1)
    raised = Posterior(Raised(1, 1), np.zeros(9), np.full(9, 50), prior=GaussianPrior(4.0))
    assert abs(hmc(raised, np.zeros((2, 4)), 200, rng, **options).theta[..., -1].mean()) < 0.2


class Cubic:
    """A model with the released members alone: f = theta^3 x."""

    n_inputs = n_outputs = n_weights = 1
    log_symmetry = 0.0

    def outputs(self, theta, X):
        return theta[0] ** 3 * np.asarray(X)

    def forward(self, theta, X):
        return self.outputs(theta, X), lambda delta: (delta * self.jacobian(theta, X)[:, 0]).sum(0)

    def jacobian(self, theta, X):
        return 3 * theta[0] ** 2 * np.asarray(X)[:, :, None]

    def gauss_newton(self, theta, X, curvature):
        return np.sum(self.jacobian(theta, X) ** 2 * curvature, axis=0)

    def residual_curvature(self, theta, X, delta):
        return np.array([[6 * theta[0] * np.sum(delta * X)]])


def test_a_model_with_the_released_members_works_everywhere(rng):
    x = rng.standard_normal(100)
    posterior = Posterior(Cubic(), x, 8 * x + rng.standard_normal(100))
    gaussian = maximise_evidence(posterior, [1.0]).gaussian
    chains = hmc(gaussian.posterior, [gaussian.theta] * 2, 200, rng, n_steps=3, warm_up=20)
    assert_allclose([gaussian.theta[0], chains.theta.mean()], 2, atol=0.03)
    assert_allclose(chains.theta.std(), gaussian.sample(4000, rng).std(), rtol=0.2)


def test_grouped_priors_ask_the_network_for_its_groups():
    class Deeper:
        def input_groups(self):
            return np.array([0, 1, 2, 3, 4, 5])

    assert input_groups(Deeper()).max() == 5


@pytest.mark.parametrize(("n_rows", "n_outputs"), [(3, 1), (30, 1), (2, 2), (30, 2)])
def test_a_negative_curvature_is_named(n_rows, n_outputs):
    class Concave(GaussianNoise):
        def curvature(self, outputs):
            return -0.01 * super().curvature(outputs)

    network = Network(1, 2, n_outputs)
    posterior = Posterior(network, np.arange(n_rows), np.ones((n_rows, n_outputs)), Concave())
    with pytest.raises(ValueError, match=r"curvature is -0\.01"):
        Laplace(posterior, np.full(network.n_weights, 0.1))


def test_a_backward_pass_that_works_only_once_is_never_reused(rng):
    class Taped(Network):
        def forward(self, theta, X):
            outputs, backward = super().forward(theta, X)
            tape = [backward]
            return outputs, lambda delta: tape.pop()(delta)

    (X, Y), theta = datasets.make_wave(60, rng), Network(1, 3).random_weights(rng)
    ours, theirs = (
        maximise_evidence(Posterior(kind(1, 3), X, Y, GaussianNoise(100)), theta).gaussian
        for kind in (Taped, Network)
    )
    assert_allclose(ours.theta, theirs.theta)
