"""What the estimators say about a fit, and what they keep of it."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, EvidenceWarning
from bnn_lite.estimators import committee, race
from bnn_lite.inference.failures import Failure


def test_targets_of_pure_noise_collapse_the_networks_with_a_warning(rng):
    X, y = np.repeat(rng.standard_normal((40, 2)), 2, axis=0), rng.standard_normal(80)
    y[1::2] = -y[::2]  # so that no function of the inputs can explain anything
    with pytest.warns(EvidenceWarning, match="found no dependence on the inputs"):
        model = BayesianMLPRegressor(2, n_networks=2, random_state=0).fit(X, y)
    assert model.members_[0].process.failure is Failure.COLLAPSE


@pytest.mark.slow
@pytest.mark.parametrize("kind", [BayesianMLPRegressor, BayesianMLPClassifier])
def test_a_fit_that_learns_nothing_from_many_inputs_says_so(rng, kind):
    X = rng.standard_normal((100, 3000))
    y = X[:, 0] + X[:, 1] + rng.standard_normal(100)
    model = kind(1, n_networks=2, random_state=0)
    with pytest.warns(EvidenceWarning, match="collapses to a constant"):
        model.fit(X, y if kind is BayesianMLPRegressor else y > 0)
    assert "collapses to a constant" in str(model.summary())


def test_softmax_relevances_are_the_slopes_of_the_centred_logits(rng):
    X = rng.uniform(size=(90, 3))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    labels = np.digitize(X[:, 0] + X[:, 1] ** 2 + 0.3 * rng.standard_normal(90), [0.3, 1.3])
    model = BayesianMLPClassifier(3, n_networks=2, random_state=0).fit(X, labels)

    def logits(inputs):
        f = sum(m.weight * m.network.outputs(m.gaussian.theta, inputs) for m in model.members_)
        return f - f.mean(axis=1, keepdims=True)

    slopes = [(logits(X + h) - logits(X - h)) / 2e-5 for h in 1e-5 * np.eye(3)]
    assert_allclose(model.relevances_, np.sqrt(np.mean(np.square(slopes), (1, 2))), atol=1e-5)


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::bnn_lite.EvidenceWarning")
def test_many_classes_need_no_array_of_rows_by_classes_by_classes(rng):
    X, labels = rng.standard_normal((3000, 1)), np.arange(3000) % 70
    model = BayesianMLPClassifier(1, n_networks=1, max_cycles=1, prior="single", random_state=0)
    assert peak_bytes(lambda: model.fit(X, labels).predict_proba(X)) < 8 * 3000 * 70 * 70


@pytest.mark.filterwarnings("ignore::bnn_lite.EvidenceWarning")
def test_a_committee_too_large_to_keep_whole_predicts_the_same_in_less_memory(rng, monkeypatch):
    X = rng.standard_normal((30, 20))
    y = X[:, 0] + 0.1 * rng.standard_normal(30)
    model = BayesianMLPRegressor(40, n_networks=4, max_cycles=6, random_state=0)
    expected, whole = model.fit(X, y).predict(X, return_std=True), len(pickle.dumps(model))
    monkeypatch.setattr(committee, "_FLOATS_KEPT", 0)
    monkeypatch.setattr(race, "_MAX_HISTORY_ENTRIES", 0)
    assert_allclose(model.fit(X, y).predict(X, return_std=True), expected)
    one_matrix = 8 * 30 * model.members_[0].network.n_weights
    assert len(pickle.dumps(model)) < min(whole - one_matrix, 2 * one_matrix)
