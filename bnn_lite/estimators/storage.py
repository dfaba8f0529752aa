"""Save a fitted estimator as plain arrays, and load it without running any code from the file."""

import json
import os
import zipfile
import zlib
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from sklearn.utils.validation import check_is_fitted

from bnn_lite.estimators.classifier import BayesianMLPClassifier
from bnn_lite.estimators.committee import Committee, Mixture
from bnn_lite.estimators.domain import Domain
from bnn_lite.estimators.errors import Errors
from bnn_lite.estimators.inputs import Scaling
from bnn_lite.estimators.regressor import BayesianMLPRegressor
from bnn_lite.estimators.spread import Spread
from bnn_lite.inference.factors import GaussNewton
from bnn_lite.inference.laplace import Laplace
from bnn_lite.inference.linearised import Predictor
from bnn_lite.model.deep import DeepNetwork
from bnn_lite.model.likelihoods import GaussianNoise, Logistic, Softmax

Estimator = BayesianMLPRegressor | BayesianMLPClassifier

# The names of the classes below, their fields and the estimators' attributes are the format.
_VERSION = 1


@dataclass(frozen=True, eq=False)
class Voters(Mixture):
    """A committee without its training rows."""

    pairs: tuple[tuple[float, Predictor], ...]

    def voters(self) -> tuple[tuple[float, Predictor], ...]:
        return self.pairs


_PARTS = (Voters, Predictor, DeepNetwork, GaussNewton, Scaling, Domain, Errors, Spread)
_KINDS = {kind.__name__: kind for kind in (*_PARTS, GaussianNoise, Logistic, Softmax)}
_ESTIMATORS = {kind.__name__: kind for kind in (BayesianMLPRegressor, BayesianMLPClassifier)}


def save(model: Estimator, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator to an .npz file at exactly `path`, replacing it whole or not at all.

    The file holds the parameters, the columns' names, means, deviations, ranges and gaps, the
    classes, the summary, the fitted spread, and the means of up to 50 clusters of rows. For each
    network that votes, it holds the weights and the curvature, a sum over the rows. It holds no
    row, no target and no history, so a loaded model's `members_` is empty. That is no guarantee of
    privacy: with few rows, repeated rows or an extreme one, these numbers can give rows away.
    """
    if type(model) not in _ESTIMATORS.values():
        raise TypeError(f"save takes one of {', '.join(_ESTIMATORS)}, not {type(model).__name__}.")
    check_is_fitted(model)
    state = vars(model) | {"members_": (), "_summary": model.summary().text}
    if isinstance(committee := state["_committee"], Committee):
        state["_committee"] = Voters(tuple((w, _without_rows(g)) for w, g in committee.voters()))
    if not isinstance(model.random_state, int | np.integer):
        state["random_state"] = None
    state["_labels"] = [name if type(name) is int else str(name) for name in state["_labels"]]
    arrays: dict[str, Any] = {}
    header = {"version": _VERSION, "kind": type(model).__name__, "state": _packed(state, arrays)}
    draft = Path(path).with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            np.savez(file, bnn_lite=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> Estimator:
    """Read an estimator that `save` wrote. A damaged or newer file raises `ValueError`."""
    faults = ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, AttributeError
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                if arrays.zip and arrays.zip.testzip() is not None:
                    raise ValueError("a checksum is wrong")
                header = json.loads(arrays["bnn_lite"].tobytes())
                if header["version"] <= _VERSION:
                    model: Any = _ESTIMATORS[header["kind"]]()
                    model.__dict__.update(_unpacked(header["state"], arrays))
                    check_is_fitted(model)
                    return model
        except (*faults, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(
                f"{path} is damaged, or was not written by bnn_lite.save: {error}"
            ) from None
    raise ValueError(
        f"{path} is in format {header['version']}, but this bnn_lite reads up to {_VERSION}. "
        "Upgrade bnn_lite."
    )


def _without_rows(gaussian: Laplace) -> Predictor:
    posterior, H = gaussian.posterior, gaussian.data_curvature
    model: Any = posterior.model
    # Each row of a root J belongs to a training row. Its QR factor depends on J'J alone.
    curvature = GaussNewton(np.asarray(np.linalg.qr(H.matrix, "r")), True) if H.is_root else H
    network = DeepNetwork(model.n_inputs, model.widths, model.n_outputs)
    likelihood = getattr(posterior.likelihood, "base", posterior.likelihood)
    return Predictor(network, likelihood, gaussian.theta, posterior.precisions, curvature)


def _packed(value: Any, arrays: dict[str, Any]) -> Any:
    """Return JSON, as a plain value or a pair of a kind and its contents. Arrays are set aside."""
    if is_dataclass(value):
        kept = [field.name for field in fields(value) if field.name != "activation"]  # always tanh
        return [type(value).__name__, [_packed(getattr(value, name), arrays) for name in kept]]
    if isinstance(value, dict):
        return ["dict", [_packed(pair, arrays) for pair in value.items()]]
    if isinstance(value, list | tuple):
        return [type(value).__name__, [_packed(item, arrays) for item in value]]
    if isinstance(value, np.generic):
        return value.item()
    if not hasattr(value, "__array__"):
        return value
    if (array := np.asarray(value)).dtype == object:
        return ["objects", [_packed(item, arrays) for item in array]]
    arrays[name := f"array{len(arrays)}"] = array
    return ["array", name]


def _unpacked(value: Any, arrays: Any) -> Any:
    if not isinstance(value, list):
        return value
    kind, contents = value
    if kind == "array":
        return arrays[contents]
    items = [_unpacked(item, arrays) for item in contents]
    if kind in _KINDS:
        return _KINDS[kind](*items)
    makers: Any = {"dict": dict, "list": list, "tuple": tuple}
    return np.array(items, dtype=object) if kind == "objects" else makers[kind](items)
