"""The troubles of real tables, each beside the innocent table that looks like it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, DeepNetwork, EvidenceWarning


def truth(X):
    return 20 + np.sin(2 * X[:, 0]) + 0.4 * X[:, 1]


def table(n_rows=150, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (n_rows, 2))
    return X, truth(X) + 0.1 * rng.standard_normal(n_rows)


def fit(X, y, **options):
    with warnings.catch_warnings(action="ignore", category=EvidenceWarning):
        return BayesianMLPRegressor(6, n_networks=2, random_state=0, **options).fit(X, y)


def error(model):
    X = table(1000, seed=1)[0]
    return np.sqrt(np.mean((model.predict(X) - truth(X)) ** 2))


def covers(model, X, y):
    lower, upper = model.predict_interval(X)
    return (lower <= y) & (y <= upper)


@pytest.fixture(scope="module")
def clean():
    return fit(*table())


def test_a_clean_table_pays_nothing_for_the_screening(clean):
    assert clean.distrusted_rows_.size == 0
    assert error(clean) == error(fit(*table(), robust=False))


@pytest.mark.parametrize(
    ("rows", "factor"),
    [
        ([7], 10),
        ([7], 0.1),
        ([7], -1),
        ([7], 0),
        ([7], 1e30),
        (range(0, 150, 10), 10),
        ([5, 9, 19], [1e30, 1e6, 3]),
        ([3, 40, 41, 90, 120], 1.3),
    ],
)
def test_wild_targets_are_named_and_do_no_harm(rows, factor):
    X, y = table()
    y[rows] *= factor
    model = fit(X, y)
    assert_array_equal(model.distrusted_rows_, rows)
    assert error(model) == error(fit(np.delete(X, rows, 0), np.delete(y, rows))) < 0.05
    assert str(rows[-1]) in str(model.summary())


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "value"), [([5], 9999), ([5], 150), (range(30), -999)])
def test_wild_inputs_are_named_with_their_column_and_do_little_harm(clean, rows, value):
    X, y = table()
    X[rows, 1] = value
    with pytest.warns(EvidenceWarning) as said:
        model = BayesianMLPRegressor(random_state=0)
        model.fit(pd.DataFrame(X, columns=["age", "depth"]), y)
    (message,) = [str(w.message) for w in said if "column 1 (depth)" in str(w.message)]
    assert ", ".join(map(str, rows)) in message
    assert model.distrusted_rows_.size == 0
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of the columns' names
        assert error(model) < 2 * error(clean)


def test_an_input_that_happens_to_be_99_or_a_top_dose_raises_no_alarm(rng):
    dose = np.repeat(10.0 ** np.arange(-6, 4), 2)
    X = np.c_[dose, np.r_[99, rng.uniform(60, 98, 19)]]
    model = fit(X, 100 / (1 + dose / 0.01) + 3 * rng.standard_normal(20))
    assert model.distrusted_rows_.size == 0 and "far from" not in str(model.summary())
    assert_allclose(model.predict(X[-2:]), 0, atol=10)


@pytest.mark.parametrize("share", [0.25, 0.1, 0.03])
def test_rare_claims_among_zeros_are_kept(rng, share):
    X = rng.uniform(size=(400, 2))
    y = (rng.uniform(size=400) < share) * rng.gamma(2, 500, 400)
    model = fit(X, y)
    assert model.distrusted_rows_.size == 0
    assert_allclose(model.predict(X).mean(), y.mean(), rtol=0.2)


@pytest.mark.parametrize("seed", range(4))
def test_a_noisy_level_of_a_design_keeps_its_rows_and_gets_wide_bars(seed):
    X = np.tile(np.arange(5.0), 24)[:, None]
    model = fit(X, np.random.default_rng(seed).normal(X[:, 0] / 2, np.where(X[:, 0] == 2, 1, 0.1)))
    std = model.predict(X[:5], return_std=True)[1]
    assert model.distrusted_rows_.size == 0 and std[2] > 3 * np.delete(std, 2).max()


def test_a_crowd_of_slips_is_found_beside_a_column_of_few_levels():
    X, y = table()
    y[::10] *= 3
    assert_array_equal(fit(np.c_[X, np.arange(150) % 3], y).distrusted_rows_, range(0, 150, 10))


def test_rounded_replicates_all_count():
    setting = np.repeat(np.arange(6.0), 40)[:, None]
    model = fit(setting, np.round(np.sqrt(setting[:, 0]), 1))
    assert "Fitted to 240 rows" in str(model.summary())


def test_a_large_target_that_the_inputs_explain_is_kept():
    X, y = table()
    assert fit(X, y + 30 * np.exp(5 * (X[:, 0] - 2))).distrusted_rows_.size == 0


def test_a_skewed_tail_is_kept_and_a_slip_within_it_is_not():
    X, _ = table(400)
    y = np.exp(truth(X) - 20 + 0.6 * np.random.default_rng(1).standard_normal(400))
    assert_allclose(fit(X, y).predict(X).sum(), y.sum(), rtol=0.03)
    y[9] *= 1000
    assert_array_equal(fit(X, y).distrusted_rows_, [9])


def test_copies_count_once_and_honest_repeats_count_each_time(clean):
    X, y = table()
    assert_allclose(fit(np.tile(X, (3, 1)), np.tile(y, 3)).predict(X), clean.predict(X))
    rng = np.random.default_rng(0)
    settings, defects = rng.integers(0, 30, (600, 1)), np.arange(600) < 4
    assert_allclose(fit(settings, defects * 1.0).predict(settings).mean(), 4 / 600, rtol=0.25)


@pytest.mark.parametrize("n_rows", [3, 6])
def test_a_few_rows_give_wide_intervals(n_rows):
    new = table(500, seed=99)
    assert np.mean([covers(fit(*table(n_rows, seed)), *new) for seed in range(6)]) > 0.85


def test_uneven_noise_is_covered_where_it_is_large_and_where_it_is_small():
    X, _ = table(4400)
    y = np.random.default_rng(1).normal(truth(X), 0.1 * 3 ** (X[:, 1] / 2))
    model = fit(X[:400], y[:400])
    hit, quarter = covers(model, X[400:], y[400:]), np.digitize(X[400:, 1], [-1, 0, 1])
    assert all(0.9 < hit[quarter == k].mean() < 0.99 for k in range(4))
    assert "uneven" in str(model.summary())


@pytest.mark.slow
def test_a_fast_wave_is_found():
    rng = np.random.default_rng(0)
    X, grid = rng.uniform(0, 1, (300, 1)), np.linspace(0.02, 0.98, 300)[:, None]
    model = BayesianMLPRegressor(random_state=0).fit(X, rng.normal(np.sin(50 * X[:, 0]), 0.1))
    assert np.std(model.predict(grid) - np.sin(50 * grid[:, 0])) < 0.06


def test_a_column_that_never_varied_is_named_when_it_does():
    X, y = table(60)
    model = fit(np.c_[X, np.full(60, 20.0)], y)
    assert model.outside_data([[0, 0, 20], [0, 0, 21]]).tolist() == [False, True]
    with pytest.warns(EvidenceWarning, match="never varied in column 2"):
        model.predict([[0, 0, 500]])


@pytest.mark.parametrize("kind", [BayesianMLPRegressor, BayesianMLPClassifier])
def test_rows_outside_the_data_are_flagged_and_ordinary_ones_are_not(kind):
    rng = np.random.default_rng(0)
    X = rng.multivariate_normal([0, 0], [[1, 0.97], [0.97, 1]], 1200)
    y = X[:200, 0] + 0.3 * rng.standard_normal(200) > 0
    model = kind(2, n_networks=1, random_state=0).fit(X[:200], y)
    assert model.outside_data(X[200:]).mean() < 0.03
    assert model.outside_data([[300, -100], [6, 6], [1.5, -1.5]]).all()


def test_a_classifier_is_about_as_sure_as_it_is_right():
    X, X_new, y, y_new = train_test_split(*load_wine(return_X_y=True), random_state=1)
    model = BayesianMLPClassifier(4, n_networks=2, random_state=0).fit(X, y)
    assert abs(model.predict_proba(X_new).max(axis=1).mean() - model.score(X_new, y_new)) < 0.04


def test_deep_members_join_only_with_a_row_for_each_weight():
    def depths(n_rows, **options):
        return {
            len(d.widths) for d in BayesianMLPRegressor(**options)._recipe().designs(n_rows, 3, 1)
        }

    n = DeepNetwork(3, (8, 8)).n_weights
    assert [depths(n - 1), depths(n), depths(n, hidden_layers=1)] == [{1}, {1, 2}, {1}]
    assert depths(50, hidden_layers=3) == {3}


def test_the_race_saves_cycles_and_loses_little():
    X, y = table(100)
    raced, plain = (BayesianMLPRegressor(race=r, random_state=0).fit(X, y) for r in (True, False))
    cycles = [sum(len(member.history) for member in m.members_) for m in (raced, plain)]
    assert cycles[0] < 0.7 * cycles[1]
    assert error(raced) < 1.15 * error(plain)
