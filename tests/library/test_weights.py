"""`sample_weight` and `class_weight`, against dropped and repeated rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.class_weight import compute_sample_weight

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, GaussianNoise, Softmax
from bnn_lite.estimators.weighted import WeightedLabels, WeightedNoise
from tests.library.support import differentiate

SMALL = {"hidden_units": 2, "n_networks": 1, "prior": "single", "random_state": 0}
_rng = np.random.default_rng(0)
X = _rng.uniform(-2, 2, (80, 2))
y = np.tanh(X[:, 0]) + 0.3 * _rng.standard_normal(80)
LABELS, COUNTS = y > 0.5, _rng.integers(1, 4, 80)


@pytest.mark.parametrize("base", [GaussianNoise(2.0), Softmax()])
def test_a_weighted_misfit_is_that_of_repeated_rows(base):
    outputs, Y = np.random.default_rng(1).normal(size=(5, 3)), np.eye(3)[[0, 1, 2, 0, 1]]
    counts = COUNTS[:5]
    weighted = WeightedLabels(base, counts * 1.0, counts * 1.0)
    if isinstance(base, GaussianNoise):
        weighted = WeightedNoise(base.beta, weights=counts * 1.0)
    value, slope = weighted.misfit(outputs, Y)
    assert_allclose(value, base.misfit(outputs.repeat(counts, 0), Y.repeat(counts, 0))[0])
    numeric = differentiate(lambda f: weighted.misfit(f.reshape(5, 3), Y)[0], outputs.ravel())
    assert_allclose(slope.ravel(), numeric, atol=1e-7)


def test_a_weight_of_zero_drops_the_row_however_wild():
    weights = np.arange(80) >= 10
    weighted = BayesianMLPRegressor(**SMALL).fit(X, np.where(weights, y, 1e6), weights)
    dropped = BayesianMLPRegressor(**SMALL).fit(X[10:], y[10:])
    assert_allclose(weighted.predict_interval(X), dropped.predict_interval(X))


def test_only_the_ratios_matter_to_a_regressor():
    small, large = (BayesianMLPRegressor(**SMALL).fit(X, y, COUNTS * c) for c in (1, 1024))
    assert_allclose(small.predict_interval(X), large.predict_interval(X))


def test_a_regressor_follows_the_heavier_rows():
    heavy = np.arange(80) % 2 == 0
    model = BayesianMLPRegressor(**SMALL).fit(X, np.tanh(X[:, 0]) + heavy, 1 + 3 * heavy)
    assert_allclose(np.mean(model.predict(X) - np.tanh(X[:, 0])), 0.8, atol=0.06)


def test_a_classifiers_weight_is_a_repeated_row():
    options = SMALL | {"calibrate": False}
    weighted = BayesianMLPClassifier(**options).fit(X, LABELS, COUNTS)
    repeated = BayesianMLPClassifier(**options).fit(X.repeat(COUNTS, 0), LABELS.repeat(COUNTS))
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=0.02)


@pytest.mark.parametrize("class_weight", ["balanced", {True: 3.0, False: 1.0}])
def test_class_weights_have_scikit_learns_meaning(class_weight):
    options = SMALL | {"calibrate": False}
    ours = BayesianMLPClassifier(**options, class_weight=class_weight).fit(X, LABELS)
    weights = compute_sample_weight(class_weight, LABELS)
    theirs = BayesianMLPClassifier(**options).fit(X, LABELS, weights)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("weights", [-COUNTS, COUNTS[1:], 0 * COUNTS, np.nan * COUNTS])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        BayesianMLPRegressor(**SMALL).fit(X, y, weights)
