"""Repeated measures, against the dense covariance of a linear mixed model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

from bnn_lite import (
    BayesianMLPClassifier,
    BayesianMLPRegressor,
    GaussianPrior,
    LinearModel,
    maximise_evidence,
)
from bnn_lite.estimators.groups import GroupNoise, GroupPosterior, design_effects
from bnn_lite.estimators.left_out import left_out_moments

pytestmark = pytest.mark.filterwarnings("ignore::bnn_lite.EvidenceWarning")

_rng = np.random.default_rng(0)
GROUPS = _rng.permutation(np.repeat(np.arange(12), [1, 2, 3, 4] * 3))
X, WEIGHTS = _rng.normal(size=(30, 2)), _rng.uniform(0.5, 2, 30)
y = X @ [1, -0.5] + _rng.normal(size=12)[GROUPS] + 0.3 * _rng.normal(size=30)


def covariance(beta, ratio, alpha=2.0):
    return X @ X.T / alpha + (np.diag(1 / WEIGHTS) + ratio * (GROUPS[:, None] == GROUPS)) / beta


def fitted(beta, ratio, fixed=("alpha", "beta")):
    noise = GroupNoise(beta, weights=WEIGHTS, groups=GROUPS, ratio=ratio)
    posterior = GroupPosterior(LinearModel(2), X, y, noise, GaussianPrior(2.0))
    return maximise_evidence(posterior, np.zeros(2), 500, fixed=fixed, tolerance=1e-10).gaussian


@given(st.floats(0.5, 20), st.floats(0.01, 50))
def test_the_evidence_is_the_density_under_the_dense_covariance(beta, ratio):
    expected = stats.multivariate_normal.logpdf(y, cov=covariance(beta, ratio))
    expected -= np.log(WEIGHTS).sum() / 2  # a weight is a power, which leaves out this constant
    assert_allclose(fitted(beta, ratio).log_evidence, expected, atol=1e-5)


def test_re_estimation_finds_the_highest_evidence():
    def cost(logs):
        return -stats.multivariate_normal.logpdf(y, cov=covariance(*np.exp(logs)))

    noise = fitted(1.0, 1.0, fixed=["alpha"]).likelihood
    assert_allclose([noise.beta, noise.ratio], np.exp(optimize.minimize(cost, [0, 0]).x), rtol=1e-3)


def test_leaving_a_group_out_is_conditioning_on_the_others():
    mean, variance = left_out_moments(fitted(4.0, 3.0), GROUPS)
    for out in np.arange(12)[:, None] == GROUPS:
        across = X[out] @ X[~out].T / 2
        gain = across @ np.linalg.inv(covariance(4.0, 3.0)[~out][:, ~out])
        assert_allclose(mean[out, 0], gain @ y[~out], atol=1e-5)
        assert_allclose(variance[out, 0], np.diag(X[out] @ X[out].T / 2 - gain @ across.T), 1e-5)


def test_copies_are_worth_one_row_and_independent_rows_one_each(rng):
    groups, values = np.arange(6000) // 3, rng.normal(size=(6000, 1))
    assert_allclose(design_effects(values[groups], groups), 3)
    assert_allclose(design_effects(values, groups), 1, atol=0.1)


def subjects(seed, n_subjects, n_visits):
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(n_subjects), n_visits)
    inputs = np.c_[rng.normal(size=(n_subjects, 3))[who], rng.uniform(size=len(who))]
    noise = rng.normal(size=n_subjects)[who] + 0.2 * rng.normal(size=len(who))
    return inputs, inputs[:, 0] + 2 * inputs[:, 3] + noise, who


@pytest.mark.slow
def test_groups_stop_a_regressor_from_learning_its_subjects_by_heart():
    (X, y, who), (X_new, y_new, _) = subjects(0, 25, 6), subjects(1, 2000, 1)
    small = {"hidden_units": 8, "n_networks": 4, "random_state": 0}
    told, untold = (BayesianMLPRegressor(**small).fit(X, y, groups=g) for g in (who, None))
    lower, upper = told.predict_interval(X_new)
    assert told.score(X_new, y_new) > max(0.4, untold.score(X_new, y_new) + 0.1)
    assert np.mean((lower < y_new) & (y_new < upper)) > 0.88
    assert_allclose(told.noise_std_, 1, rtol=0.3)


@pytest.mark.slow
def test_groups_stop_a_classifier_from_learning_its_subjects_by_heart():
    (X, y, who), (X_new, y_new, _) = subjects(0, 30, 6), subjects(1, 2000, 1)
    small = {"hidden_units": 8, "n_networks": 4, "random_state": 0}
    models = [BayesianMLPClassifier(**small).fit(X, y > 1, groups=g) for g in (who, None)]
    told, untold = (m.predict_proba(X_new)[np.arange(2000), 1 * (y_new > 1)] for m in models)
    assert np.log(told).mean() > max(np.log(0.5), np.log(untold).mean() + 0.1)


@pytest.mark.parametrize("groups", [np.zeros(30), GROUPS[1:], [None, *"abc" * 9, "a", "b"]])
def test_impossible_groups_are_refused(groups):
    with pytest.raises(ValueError, match="group"):
        BayesianMLPRegressor().fit(X, y, groups=groups)
