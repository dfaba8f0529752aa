"""`save` and `load`."""

import json
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, load, save

SMALL = {"hidden_units": 3, "n_networks": 2, "random_state": 0}
_rng = np.random.default_rng(0)
X = pd.DataFrame(_rng.uniform(-2, 2, (70, 2)), columns=["größe", "b"])
y = np.exp(np.tanh(X["größe"]) + 0.1 * _rng.standard_normal(70)).to_numpy()
CASES = {
    "plain": (BayesianMLPRegressor(**SMALL), y),
    "logged": (BayesianMLPRegressor(**SMALL, log_target=True), y),
    "deep, two targets": (BayesianMLPRegressor(**SMALL, hidden_layers=2), np.c_[y, X["b"] + y]),
    "more weights than rows": (BayesianMLPRegressor(**SMALL | {"hidden_units": 20}), y),
    "two classes": (BayesianMLPClassifier(**SMALL, class_weight={True: 2}), y > 1),
    "three classes": (BayesianMLPClassifier(**SMALL), pd.cut(y, 3, labels=["a", "b", "c"])),
}


def answers(model, table):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(table)
    return model.predict_interval(table)


@pytest.fixture(scope="module")
def model():
    return BayesianMLPRegressor(**SMALL).fit(X, y)


@pytest.mark.parametrize("name", CASES)
def test_a_loaded_model_gives_the_same_answers_and_can_be_saved_again(name, tmp_path):
    model = CASES[name][0].fit(X, CASES[name][1])
    save(model, tmp_path / "first")
    save(load(tmp_path / "first"), tmp_path / "second")
    loaded = load(tmp_path / "second")
    assert_allclose(answers(loaded, 2 * X), answers(model, 2 * X), rtol=1e-7)
    assert_array_equal(loaded.outside_data(2 * X), model.outside_data(2 * X))
    assert (str(loaded.summary()), loaded.get_params()) == (
        str(model.summary()),
        model.get_params(),
    )


def test_the_file_holds_no_column_of_the_table(model, tmp_path):
    save(model, tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert not any(len(X) in array.shape for array in arrays.values())


def test_a_failed_save_leaves_the_old_file(model, tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model.npz").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OSError, match=r"model\.npz"):
        save(model, path)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_saving_keeps_a_private_file_private_and_clears_a_killed_writers_draft(model, tmp_path):
    (path := tmp_path / "model.npz").touch(0o600)
    (tmp_path / ".model.npz.0badf00d.part").write_bytes(b"half")
    save(model, path)
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_mode & 0o777 == 0o600


def test_only_the_schema_is_saved(tmp_path):
    with config_context(enable_metadata_routing=True):
        model = BayesianMLPRegressor(**SMALL).set_fit_request(groups=True).fit(X, y)
    model.secret = X.to_numpy()
    save(model, tmp_path / "model.npz")
    assert not hasattr(load(tmp_path / "model.npz"), "secret")


def test_categories_gaps_and_groups_survive_saving(tmp_path):
    table = X.assign(site=["north", "south"] * 35, b=X["b"].where(X["b"] < 1))
    model = BayesianMLPRegressor(**SMALL | {"n_networks": 6}).fit(
        table, y, groups=np.arange(70) // 5
    )
    save(model, tmp_path / "model.npz")
    assert_allclose(answers(load(tmp_path / "model.npz"), table), answers(model, table), rtol=1e-7)


def test_damaged_foreign_and_newer_files_are_refused(model, tmp_path):
    save(model, path := tmp_path / "model.npz")
    whole, middle = path.read_bytes(), 500
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for raw in b"", whole[: len(whole) // 2], flipped, pickle.dumps(model):
        path.write_bytes(raw)
        with pytest.raises(ValueError, match="damaged, or was not written by"):
            load(path)
    np.savez(path, bnn_lite=np.frombuffer(json.dumps({"version": 3}).encode(), np.uint8))
    with pytest.raises(ValueError, match=r"format 3.*Upgrade"):
        load(path)


@pytest.mark.parametrize("name", ["regressor", "classifier"])
def test_stored_files_of_format_1_give_their_recorded_answers(name):
    folder = Path(__file__).parents[1] / "data" / "format-1"
    recorded = json.loads((folder / "answers.json").read_text(encoding="utf-8"))
    table = pd.DataFrame(recorded["rows"], columns=X.columns)
    assert_allclose(answers(load(folder / f"{name}.npz"), table), recorded[name], rtol=1e-7)


RELEASED = Path(__file__).parents[1] / "data" / "models-80cd46f"
RECORDED = json.loads((RELEASED / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RECORDED["models"])
def test_each_kind_of_released_model_answers_as_it_did_even_when_saved_again(name, tmp_path):
    save(first := load(RELEASED / f"{name}.npz"), tmp_path / "again.npz")
    for model in first, load(tmp_path / "again.npz"):
        for method, expected in RECORDED["models"][name].items():
            found = np.asarray(getattr(model, method)(RECORDED["X"]))
            if found.dtype.kind == "f":
                assert_allclose(found, expected, rtol=1e-7)
            else:
                assert found.tolist() == expected
