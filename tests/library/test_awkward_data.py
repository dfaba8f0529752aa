"""Tables that should give a sensible fit, and tables that should give a clear refusal."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, EvidenceWarning

pytestmark = pytest.mark.filterwarnings("error", "ignore::bnn_lite.EvidenceWarning")

RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, (40, 2))
TRUTH = np.sin(X[:, 0]) + X[:, 1] / 2
Y = TRUTH + 0.1 * RNG.standard_normal(40)
NOISE = RNG.standard_normal(40)


def fit(X, y, **options):
    model = BayesianMLPRegressor(random_state=0, **options).fit(X, y)
    mean, std = model.predict(X, return_std=True)
    assert mean.shape == std.shape == np.shape(y)
    assert np.isfinite(mean).all() and np.isfinite(std).all() and (std > 0).all()
    return mean, std


@pytest.mark.parametrize(
    ("X", "y"),
    [
        pytest.param(np.c_[X, np.full(40, 0.1)], Y, id="constant column"),
        pytest.param(np.c_[X, X], Y, id="duplicate columns"),
        pytest.param(np.r_[X, X], np.r_[Y, Y], id="duplicate rows"),
        pytest.param(X.astype(np.float32), Y.astype(np.float32), id="float32"),
        pytest.param((100 * X).astype(int), (100 * Y).astype(int), id="integers"),
        pytest.param(X > 0, (X > 0) @ [1, 2] + NOISE / 10, id="booleans"),
        pytest.param(X[:, :1], Y - X[:, 1] / 2, id="one input"),
        pytest.param(X, Y[:, None], id="column-shaped y"),
    ],
)
@pytest.mark.slow
def test_an_awkward_table_is_fitted_well(X, y):
    mean, std = fit(X, y)
    assert np.std(mean - y) < 0.25 * np.std(y)
    assert 0.03 * np.std(y) < np.median(std) < 0.3 * np.std(y)


def test_copied_rows_count_once_and_the_summary_says_so():
    once, twice = (
        BayesianMLPRegressor(4, n_networks=2, random_state=0).fit(np.tile(X, (n, 1)), np.tile(Y, n))
        for n in (1, 2)
    )
    assert_array_equal(once.predict(X, return_std=True), twice.predict(X, return_std=True))
    assert "not counted again: 40 in all" in str(twice.summary())


def test_repeated_measurements_all_count():
    switch, outcome = np.repeat([[0], [1]], 20, axis=0), np.r_[[0] * 18, [1] * 20, [0] * 2]
    assert_allclose(fit(switch, outcome)[0][[0, -1]], [0.1, 0.9], atol=0.05)


def test_five_rows_and_ten_units():
    mean, _ = fit(X[:5], Y[:5], hidden_units=10)
    assert np.abs(mean - Y[:5]).max() <= np.ptp(Y[:5])


def test_pure_noise_predicts_about_the_mean():
    mean, std = fit(X, 5 + NOISE)
    assert np.std(mean) < 0.25
    assert_allclose(std, NOISE.std(), rtol=0.2)


@pytest.mark.slow
def test_noise_free_targets_are_interpolated():
    assert_allclose(fit(X, TRUTH)[0], TRUTH, atol=0.01)


@pytest.mark.parametrize("value", [0.0, 0.1, -3e9])
def test_a_constant_target(value):
    mean, std = fit(X, np.full(40, value))
    assert_allclose(mean, value, rtol=1e-6, atol=1e-6)
    assert std.max() < 1e-3 * (abs(value) or 1)


@pytest.mark.slow
def test_a_change_of_units_changes_nothing_but_the_units():
    mean, std = fit(X, Y)
    new_mean, new_std = fit(X * [1e9, 1e-9] + [3e9, 0], 1800 * Y + 32)
    assert_allclose((new_mean - 32) / 1800, mean, atol=1e-8)
    assert_allclose(new_std / 1800, std, rtol=1e-6)


def test_gamma_near_the_number_of_rows_warns():
    inputs = np.random.default_rng(0).standard_normal((12, 11))
    with pytest.warns(EvidenceWarning, match="pass almost through their targets"):
        BayesianMLPRegressor(8, prior="single", n_networks=1, random_state=0).fit(
            inputs, inputs @ np.arange(11.0)
        )


@pytest.mark.parametrize("lonely", [False, True])
@pytest.mark.slow
def test_separable_classes_and_a_class_with_one_row(lonely):
    labels = np.where(X[:, 0] > 0, "right", "left")
    labels[0] = "odd" if lonely else labels[0]
    model = BayesianMLPClassifier(random_state=0).fit(X, labels)
    P = model.predict_proba(X)
    assert model.score(X, labels) >= 0.95
    assert P.min() > 0 and P.max() < 1 and P.shape[1] == 2 + lonely


def table(**changes):
    return pd.DataFrame(X, columns=["a", "b"]).assign(**changes)


@pytest.mark.parametrize(
    ("inputs", "y", "message"),
    [
        (np.c_[X, np.full(40, np.inf)], Y, "column 2 contains infinity"),
        (table(name=[f"p{i}" for i in range(40)]), Y, "column 'name' holds 40 different texts"),
        (table(b=[*map(str, range(39)), "n.d."]), Y, "'b' holds numbers as text, and also 'n.d.'"),
        ([[1.0, "red"]] * 40, Y, "column 1 holds text"),
        (table(day=pd.Timestamp("2020-01-01")), Y, "column 'day' holds dates"),
        (X, np.r_[Y[:-1], np.nan], "y contains NaN.* row 39"),
        (X, Y[:-1], "inconsistent numbers"),
    ],
)
def test_a_bad_table_is_refused_by_name_and_the_earlier_fit_survives(inputs, y, message):
    model = BayesianMLPRegressor(1, n_networks=1, random_state=0).fit(table(), Y)
    before = model.predict(table())
    with pytest.raises(ValueError, match=message):
        model.fit(inputs, y)
    assert_array_equal(model.predict(table()), before)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (table()[["b", "a"]], r"same order(.|\n)*\['a', 'b'\]"),
        (table().rename(columns={"b": "c"}), r"unseen at fit time:\n- c"),
        (table(a="high"), "column 'a' holds text"),
    ],
)
def test_wrong_columns_at_prediction(inputs, message):
    model = BayesianMLPRegressor(1, n_networks=1, random_state=0).fit(table(), Y)
    with pytest.raises(ValueError, match=message):
        model.predict(inputs)


def test_reordered_columns_are_refused_when_their_labels_are_numbers():
    model = BayesianMLPRegressor(1, n_networks=1, random_state=0).fit(pd.DataFrame(X), Y)
    with pytest.raises(ValueError, match="same order"):
        model.predict(pd.DataFrame(X)[[1, 0]])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["cat"] * 40, "only one class, 'cat'"),
        (["cat", "dog"] * 19 + ["cat", None], "row 39 is missing"),
        (np.array(["cat", 1] * 20, dtype=object), "mixes text"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        BayesianMLPClassifier().fit(X, labels)


@pytest.mark.parametrize(
    "options",
    [
        {"hidden_units": "wide"},
        {"n_networks": 0},
        {"prior": "ard"},
        {"weight_precision": -1},
        {"noise_std": [1, 2]},
        {"max_cycles": 1.5},
        {"bounds": (0, 1)},
        {"bounds": "positive"},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        BayesianMLPRegressor(**options).fit(X, Y)


def test_too_large_a_problem_is_refused_before_anything_is_allocated():
    huge, model = np.broadcast_to(np.float32(1), (1_000_000, 10_000)), BayesianMLPRegressor()
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"too large.*fewer inputs"):
        model.fit(huge, huge[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
