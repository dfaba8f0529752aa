"""The regressor's intervals, densities, moments and draws describe one distribution."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import simpson

from bnn_lite import BayesianMLPRegressor
from bnn_lite.estimators.predictive import LogNormal, Student

NEW = np.array([[-1.5], [0.3], [2.6], [2.8]])  # The last two share much of their doubt.
KINDS = {"Student": {}, "Gaussian": {"calibrate": False}, "log-normal": {"log_target": True}}


def table(n_rows=150):
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (n_rows, 1))
    return X, 5 + np.sin(2 * X[:, 0]) + 0.1 * 2 ** X[:, 0] * rng.standard_normal(n_rows)


def regressor(**options):
    return BayesianMLPRegressor(
        4, n_networks=2, bounds=(-np.inf, np.inf), random_state=0, **options
    )


@pytest.fixture(scope="module", params=KINDS)
def model(request):
    return regressor(**KINDS[request.param]).fit(*table())


def integral(model, row, y, weight=1):
    return simpson(weight * np.exp(model.log_density(np.tile(row, (len(y), 1)), y)), x=y)


@pytest.mark.parametrize("row", NEW)
def test_the_density_gives_the_moments_and_the_intervals_by_quadrature(model, row):
    (mean,), (std,) = model.predict([row], return_std=True)
    y = mean + std * np.sinh(np.linspace(-9, 9, 4001))
    assert_allclose(integral(model, row, y), 1, rtol=1e-4)
    assert_allclose(integral(model, row, y, y), mean, rtol=1e-4)
    assert_allclose(integral(model, row, y, (y - mean) ** 2), std**2, rtol=2e-3)
    for coverage in 0.5, 0.95:
        (lower,), (upper,) = model.predict_interval([row], coverage)
        assert_allclose(integral(model, row, np.linspace(lower, upper, 401)), coverage, rtol=1e-5)
        assert_allclose(integral(model, row, y, y < lower), (1 - coverage) / 2, atol=4e-3)


def test_draws_have_the_stated_intervals_and_covariance(model):
    draws = model.sample_y(NEW, 100_000)
    mean, covariance = model.predict(NEW, return_cov=True)
    std = model.predict(NEW, return_std=True)[1]
    lower, upper = model.predict_interval(NEW, 0.8)
    assert_allclose(np.diag(covariance), std**2)
    assert_allclose((draws.mean(axis=1) - mean) / std, 0, atol=0.02)
    assert_allclose(np.mean((lower < draws.T) & (upper > draws.T), axis=0), 0.8, atol=0.006)
    assert_allclose((np.cov(draws) - covariance) / np.outer(std, std), 0, atol=0.05)
    assert covariance[2, 3] > 0.2 * std[2] * std[3]


def test_several_targets_are_shaped_as_in_scikit_learns_gaussian_process():
    X, y = table(60)
    model = regressor().fit(X, np.c_[y, -3 * y])
    assert model.predict(NEW, return_cov=True)[1].shape == (4, 4, 2)
    assert model.sample_y(NEW, 7).shape == (4, 2, 7)
    assert model.predict_interval(NEW)[0].shape == (4, 2)
    assert model.log_density(NEW, np.ones((4, 2))).shape == (4,)


def test_a_logged_target_is_answered_in_the_users_units():
    X, y = table()
    plain = regressor(calibrate=False).fit(X, np.log(y))
    logged = regressor(calibrate=False, log_target=True).fit(X, y)
    assert_allclose(logged.predict_interval(NEW), np.exp(plain.predict_interval(NEW)))
    assert_allclose(logged.log_density(X, y), plain.log_density(X, np.log(y)) - np.log(y))
    assert logged.log_density([[0.0]], [-1.0]) == -np.inf
    with pytest.raises(ValueError, match="row 3 has 0"):
        regressor(log_target=True).fit(X, y * (np.arange(len(y)) != 3))


def test_mistakes_are_named(model):
    with pytest.raises(ValueError, match=r"such as 0\.95, not 95"):
        model.predict_interval(NEW, 95)
    with pytest.raises(ValueError, match="4 rows but y has 3"):
        model.log_density(NEW, [1, 2, 3])
    with pytest.raises(RuntimeError, match="At most one"):
        model.predict(NEW, return_std=True, return_cov=True)
    with pytest.raises(ValueError, match="fewer rows at a time"):
        model.sample_y(np.zeros((5001, 1)))


@given(st.floats(0.02, 0.98), st.floats(0.05, 1), st.sampled_from([3.0, 7.0, np.inf]))
def test_the_quantile_functions_slope_is_one_over_the_density(p, scale, nu):
    one = np.ones((1, 1))
    for kind, degrees in (Student, nu), (LogNormal, np.inf):
        law = kind(one, scale * one, 0.3 * one, 0.7 * one, degrees * one)
        slope = (law.quantile(p + 1e-5) - law.quantile(p - 1e-5)) / 2e-5
        assert_allclose(slope * np.exp(law.log_density(law.quantile(p))), 1, rtol=1e-4)
