"""`predict_table`, and the table that it shows and saves."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from numpy.testing import assert_allclose

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, load, save
from bnn_lite.tables import predict_table, read_table

SMALL = {"hidden_units": 2, "n_networks": 1, "random_state": 0}
_rng = np.random.default_rng(0)
_mass, _is_east = np.linspace(1, 9, 41).round(1), np.arange(41) % 2 == 0
_y = _mass + 3 * _is_east + _rng.normal(0, 0.5, 41)
ROWS = pd.DataFrame(
    {
        "mass": [f"{mass} kg" for mass in _mass],
        "region": np.where(_is_east, "East", "West"),
        "damp": [f"{i * 7 % 41}%" for i in range(41)],
    }
)
INPUTS = pd.DataFrame(
    [[4.5, 20, 0, 1], [6, 15, 1, 0]], columns=["mass", "damp", "region_East", "region_West"]
)
NEW = "mass,region,damp\n4.5,West,20%\n6,East,15%\n"


def fitted(folder, estimator, y, **settings):
    ROWS.assign(y=y).to_csv(path := folder / "old.csv", index=False)
    return read_table(path, "y", categories=["region"], keep=["damp"], **settings).fit(estimator)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return fitted(tmp_path_factory.mktemp("old"), BayesianMLPRegressor(**SMALL), _y)


@pytest.fixture
def predict(model, tmp_path):
    def run(text, model=model, **settings):
        (path := tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return predict_table(model, path, **settings)

    return run


@pytest.mark.parametrize(
    "text",
    [
        NEW,
        "May\n\nDAMP;Region;mass;y\n%;;kg;\n20; west ;4,5;\n15;EAST;6;\n35;Total;10,5;\n",
    ],
)
def test_new_rows_get_the_models_own_answers(model, predict, text):
    frame = predict(text, coverage=0.9).frame
    expected = [model.predict(INPUTS), *model.predict_interval(INPUTS, 0.9)]
    assert_allclose(frame[["predicted y", "lower 90%", "upper 90%"]].T, expected)
    assert list(frame["outside the data"]) == ["no", "no"]


def test_classes_get_their_probabilities(predict, tmp_path):
    labels = np.where(_y > 7, "high", "low")
    model = fitted(tmp_path, BayesianMLPClassifier(**SMALL), labels, classify=True)
    frame = predict(NEW + "1,North,1%\n", model).frame
    assert_allclose(frame[["P(high)", "P(low)"]][:2], model.predict_proba(INPUTS))
    assert list(frame["predicted y"][:2]) == ["low", "high"]
    assert frame["P(high)"].iloc[2] + frame["P(low)"].iloc[2] == pytest.approx(1)


def test_rows_that_cannot_be_trusted_are_flagged_with_the_reason(predict):
    frame = predict(NEW + "50,East,20%\n5,North,20%\nNA,,20%\n").frame
    assert list(frame["outside the data"][:4]) == ["no", "no", "yes", "yes"]
    assert frame["predicted y"].notna().all()
    assert list(frame["remark"][2:]) == [
        "'mass' is high",
        "'North' was never seen in 'region'",
        "'mass' is missing; 'region' is missing",
    ]
    assert "Rows predicted: 1." in str(predict("mass,region,damp\n,East,\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NEW.replace("region", "area"), r"new\.csv: The model needs the columns \['region'\]"),
        (NEW.replace("%", ""), "'damp' is in plain numbers, but the model was fitted to %"),
        (NEW.replace("\n", "\nlb,,\n", 1), "'mass' is in lb, but the model was fitted to kg"),
        (NEW + "heavy,East,1%\n", "'heavy' on line 4"),
        ("mass;region;damp\n1,234;East;1%\n", r"DECIMAL(.|\n)*the call:\ndecimal=','"),
    ],
    ids=range(5),
)
def test_new_rows_that_could_be_misread_are_refused(predict, text, message):
    with pytest.raises(ValueError, match=message):
        predict(text)


def test_the_readers_text_stays_text(predict):
    notes = ["007", "=1+1", "<b>a</b> &amp;", "**b** | `c`", "$5 or $6", "#N/A", "1e5", "a\x1bb"]
    rows = ROWS[:8].assign(mass=4.5, **{"=remark": notes, "remark": "mine"})
    predictions = predict(rows.to_csv(index=False))
    sheet = openpyxl.load_workbook(predictions.save()).active
    assert [cell.value for cell in sheet["D"]] == ["=remark", *notes[:-1], "a_x001B_b"]
    assert {cell.data_type for cell in sheet["D"]} == {"s"}
    assert [cell.value for cell in sheet[2][:5]] == [4.5, "East", "0%", "007", "mine"]
    assert sheet["F2"].value == pytest.approx(predictions.frame["predicted y"][2])

    page = BeautifulSoup(predictions._repr_html_(), "html.parser")
    assert [cell.text for cell in page.select(".mathjax_ignore td:nth-child(2)")] == notes


def test_a_workbooks_numbers_stay_numbers_unless_they_show_leading_zeros(model, tmp_path):
    book = openpyxl.Workbook()
    for row in ["mass", "region", "damp", "y", "code"], [4.5, "West", 0.2, 5.25, 7]:
        book.active.append(row)
    book.active["C2"].number_format, book.active["E2"].number_format = "0%", "000"
    book.save(path := tmp_path / "new.xlsx")
    saved = openpyxl.load_workbook(predict_table(model, path).save()).active
    found = [cell.value for cell in saved[2][:6]]
    assert found == [4.5, "West", "20%", 5.25, "007", pytest.approx(model.predict(INPUTS)[0])]


def test_saving_replaces_no_file(predict, tmp_path):
    predictions = predict(NEW)
    (taken := tmp_path / "mine.xlsx").write_bytes(b"an input")
    names = [predictions.save(path).name for path in (None, None, taken)]
    assert names == ["new predictions.xlsx", "new predictions 2.xlsx", "mine 2.xlsx"]
    with pytest.raises(ValueError, match=r"should end in \.xlsx"):
        predictions.save(tmp_path / "new.csv")
    assert taken.read_bytes() == b"an input"


def test_a_saved_model_keeps_its_columns_in_a_fixed_form(model, predict, tmp_path):
    save(model, tmp_path / "model.npz")
    loaded = load(tmp_path / "model.npz")
    pd.testing.assert_frame_equal(predict(NEW, loaded).frame, predict(NEW).frame)
    assert loaded.table_layout_ == {
        "target": "y",
        "units": {"mass": "kg", "damp": "%"},
        "ranges": {"mass": [1, 9], "damp": [0, 40]},
        "categories": {"region": ["East", "West"]},
        "missing": ["?", "-", "NA", "N/A", "#N/A", "NaN", "null"],
        "match_case": False,
    }


def test_a_model_that_was_not_fitted_to_a_table_is_refused(predict):
    with pytest.raises(ValueError, match=r"Table\.fit"):
        predict(NEW, BayesianMLPRegressor())


class Recorder:
    """A model with a layout in the stored form, which keeps the inputs that it is asked about."""

    def __init__(self, units, categories):
        self.table_layout_ = {
            "target": "y",
            "units": units,
            "ranges": {name: [0, 10] for name in units},
            "categories": categories,
            "missing": ["NA"],
            "match_case": False,
        }

    def predict(self, X):
        self.inputs = X.to_numpy()
        return np.zeros(len(X))

    def predict_interval(self, X, coverage):
        return np.zeros(len(X)), np.ones(len(X))

    def outside_data(self, X):
        return np.zeros(len(X), bool)


@pytest.mark.parametrize(
    ("units", "categories", "text", "inputs"),
    [
        ({}, {"a": ["4", "6"]}, "a,b\n4.0,x\n6,x\n", [[1, 0], [0, 1]]),
        ({}, {"a": ["4.0", "6.0"]}, "a\n6\n", [[0, 1]]),
        ({}, {"a": ["East", "East."]}, "a\nEast\nEast.\n", [[1, 0], [0, 1]]),
        ({}, {"a": ["4", "6"]}, "a\n5\nNA\n", [[np.nan] * 2] * 2),
        ({"a": ""}, {}, "a\n2,5\nNA\n", [[2.5], [np.nan]]),
        ({"a": "1 for TRUE and 0 for FALSE"}, {}, "a\nfalse\n1\n", [[0], [1]]),
        ({"a": "days since 1970"}, {}, "a\n1970-01-03\n", [[2]]),
        ({"a": ""}, {}, "a\n[mg]\n3\n", [[3]]),
    ],
    ids=range(8),
)
def test_new_rows_become_the_right_inputs(tmp_path, units, categories, text, inputs):
    (path := tmp_path / "new.csv").write_text(text, encoding="utf-8")
    predict_table(model := Recorder(units, categories), path)
    assert_allclose(model.inputs, inputs)


@pytest.mark.parametrize(
    ("text", "message"),
    [("sample,dose\nA,tbd\nB,1\nC,2\n", "'tbd' on line 2"), ("dose\n2.500\n", "DECIMAL")],
)
def test_a_first_row_of_words_and_a_lone_doubtful_number_are_not_guessed(tmp_path, text, message):
    (path := tmp_path / "new.csv").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        predict_table(Recorder({"dose": ""}, {}), path)


def test_new_rows_may_be_a_data_frame():
    model = Recorder({"dose": ""}, {"cylinders": ["4", "6"]})
    frame = predict_table(model, pd.DataFrame({"dose": [2.125, 3], "cylinders": [6, None]})).frame
    assert_allclose(model.inputs, [[2.125, 0, 1], [3, np.nan, np.nan]])
    assert list(frame["remark"]) == ["", "'cylinders' is missing"]
