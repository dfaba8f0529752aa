"""Categories, gaps, known errors, bounded targets, and the two plots."""

import sys
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, EvidenceWarning, plotting
from bnn_lite.estimators import race

pytestmark = pytest.mark.filterwarnings("ignore::bnn_lite.EvidenceWarning")
SMALL = {"hidden_units": 4, "n_networks": 2, "random_state": 0}


def field(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"dose": rng.uniform(-2, 2, n_rows), "wet": rng.uniform(size=n_rows) < 0.5})
    X["site"] = rng.choice(["north", "south", "east"], n_rows)
    X["plot"] = pd.Categorical(rng.choice([1, 2, 3], n_rows))
    y = X["dose"] + X["wet"] + 2 * (X["site"] == "south") - 3 * (X["plot"] == 2)
    return X, y.to_numpy(float) + 0.1 * rng.normal(size=n_rows)


@pytest.fixture(scope="module")
def model():
    return BayesianMLPRegressor(**SMALL).fit(*field(150, 0))


def covered(model, X, y):
    lower, upper = model.predict_interval(X)
    return np.mean((lower <= y) & (y <= upper))


def test_text_categorical_and_boolean_columns_go_straight_in(model):
    X, y = field(500, 1)
    assert np.std(model.predict(X) - y) < 0.12
    assert model.relevances_.shape == (4,)
    assert_array_equal(
        model.predict(X.astype({"plot": float, "site": "category"})), model.predict(X)
    )


@pytest.mark.parametrize("column", ["dose", "site"])
@pytest.mark.parametrize("has_seen_gaps", [False, True])
def test_a_row_with_a_gap_gets_a_wider_interval_that_covers(model, column, has_seen_gaps):
    if has_seen_gaps:
        X, y = field(300, 0)
        X[column] = X[column].mask(np.arange(300) < 40)
        model = BayesianMLPRegressor(**SMALL).fit(X, y)
    X, y = field(500, 1)
    gappy = X.assign(**{column: None})
    whole, holed = (np.median(model.predict(rows, return_std=True)[1]) for rows in (X, gappy))
    assert holed > 3 * whole
    assert covered(model, gappy, y) > 0.85 and covered(model, X, y) > 0.9


def test_a_new_category_is_flagged_and_doubted(model):
    X = field(3, 1)[0].assign(site=["west", "north", "north"])
    assert model.outside_data(X).tolist() == [True, False, False]
    with pytest.warns(EvidenceWarning, match=r"column 2 \(site\)"):
        std = model.predict(X, return_std=True)[1]
    assert std[0] > 3 * std[1]


def test_a_classifier_is_less_sure_of_a_row_with_a_gap():
    X, y = field(150, 0)
    model = BayesianMLPClassifier(**SMALL).fit(X, y > 0)
    whole, holed = (model.predict_proba(rows).max(axis=1) for rows in (X, X.assign(dose=np.nan)))
    assert model.score(X, y > 0) > 0.95 and holed.mean() < whole.mean() - 0.05


def test_a_trend_that_goes_on_is_covered_however_far_out(model):
    X, y = field(200, 1)
    for shift in 3, 30, 3000:
        assert covered(model, X.assign(dose=X["dose"] + shift), y + shift) > 0.95


def test_known_errors_give_weighted_least_squares_its_due(rng):
    X, errors = rng.uniform(0, 6, (120, 1)), np.where(np.arange(120) < 60, 1.0, 0.02)
    y = rng.normal(np.sin(X[:, 0]), errors)
    model = BayesianMLPRegressor(**SMALL).fit(X, y, y_std=errors)
    assert model.distrusted_rows_.size == 0
    assert np.std(model.predict(X) - np.sin(X[:, 0])) < 0.02
    assert_allclose(model.noise_std_, np.sqrt(np.mean(errors**2)))
    with pytest.raises(ValueError, match="y_std"):
        model.fit(X, y, y_std=0 * errors)


@pytest.mark.parametrize("kind", ["counts", "proportions", "percentages"])
def test_no_answer_is_impossible_and_each_lies_within_its_interval(rng, kind):
    X = rng.uniform(-1, 1, (200, 2))
    y, top, options = rng.poisson(np.exp(2 * X[:, 0])), np.inf, {}
    if kind != "counts":
        y, top = rng.binomial(20, 1 / (1 + np.exp(-5 * X[:, 0]))) / 20, 1
    if kind == "percentages":
        y, top, options = 100 * y, 100, {"bounds": (0, 100)}
    model = BayesianMLPRegressor(**SMALL, **options).fit(X, y)
    (lower, upper), mean = model.predict_interval(2 * X), model.predict(2 * X)
    assert lower.min() == 0 and upper.max() <= top and np.all((lower <= mean) & (mean <= upper))
    assert model.sample_y(X, 20).min() == 0 and covered(model, X, y) > 0.9


def test_a_logged_prediction_stays_within_its_interval_however_wide(rng):
    X = rng.normal(size=(100, 1))
    model = BayesianMLPRegressor(**SMALL, log_target=True).fit(
        X, np.exp(rng.normal(5 * X[:, 0], 6))
    )
    for rows in X, 10 * X:
        assert np.all(model.predict(rows) <= model.predict_interval(rows)[1])


def test_a_long_fit_shows_a_bar_only_to_somebody_who_can_see_it(monkeypatch, capsys):
    monkeypatch.setattr(race, "_SECONDS_WITHOUT_A_BAR", 0)
    monkeypatch.setattr(race, "tqdm", partial(race.tqdm, disable=False))  # despite TQDM_DISABLE
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    for is_terminal in False, True:
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        BayesianMLPRegressor(**SMALL).fit(*field(30, 0))
        assert ("fitting" in capsys.readouterr().err) == is_terminal


def test_the_effect_plot_draws_the_true_effects(model):
    X = field(150, 0)[0]
    dose, site = (plotting.effect(model, X, column) for column in ("dose", 2))
    assert_allclose(np.polyfit(*dose.lines[0].get_data(), 1)[0], 1, atol=0.05)
    assert [label.get_text() for label in site.get_xticklabels()] == ["east", "north", "south"]
    assert_allclose(np.diff(site.lines[0].get_ydata()), [0, 2], atol=0.1)
    with pytest.raises(ValueError, match="no column 'Dose'"):
        plotting.effect(model, X, "Dose")
    plt.close("all")


def test_the_residual_plot_marks_the_rows_outside_their_intervals(model):
    X, y = field(200, 1)
    _, inside, outside = plotting.residuals(model, X, y).lines
    assert_allclose(len(inside.get_xdata()) / 200, covered(model, X, y))
    drawn = np.r_[inside.get_ydata(), outside.get_ydata()]
    assert_allclose(np.sort(drawn), np.sort(y - model.predict(X)))
    plt.close("all")
