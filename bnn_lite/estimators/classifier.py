"""The estimator for labels."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from bnn_lite._arrays import Array
from bnn_lite.datasets import one_hot
from bnn_lite.estimators.base import BayesianMLP, Seed
from bnn_lite.estimators.committee import Committee
from bnn_lite.estimators.inputs import as_row_weights, check_labels
from bnn_lite.estimators.recipe import Task
from bnn_lite.estimators.shares import LogLoss, leave_one_out
from bnn_lite.estimators.temperature import fit_temperature, tempered
from bnn_lite.model.likelihoods import Logistic, Softmax


class BayesianMLPClassifier(ClassifierMixin, BayesianMLP):
    """Classification with honest probabilities: a committee of Bayesian networks.

    The parameters are those of `BayesianMLPRegressor`, without `noise_std`, `log_target` and
    `race`: a classifier's evidence can creep up for a long time, so every network runs on. Labels
    may be of any kind. Two classes get a logistic output, and more a softmax (Chapter 12). The
    prior "auto" tries "layer" and "input", and hidden_layers="auto" means one.

    Parameters
    ----------
    class_weight : dict or "balanced", optional
        Multiplies each row's weight by its class's. The probabilities then describe a world in
        which the classes are that much more common.
    robust : bool
        Leaves out the rows that have a wild input.
    calibrate : bool
        Sharpens or flattens the moderated probabilities by a temperature (Chapter 12).

    Attributes
    ----------
    classes_ : array
        The labels, in the order of `predict_proba`'s columns.
    members_ : tuple of Member
        The networks, by falling weight in the committee. They work in standardised units.
    relevances_ : array with one value per input
        The networks' root mean square slope of the log odds, per standard deviation of each input.
    temperature_ : float
        Fitted to the leave-one-out predictions. Below one, it makes the committee surer.
    distrusted_rows_ : array of int
        The positions of the rows that were left out.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [7.0], [8.0], [9.0]], ["low"] * 3 + ["high"] * 3
    >>> model = BayesianMLPClassifier(n_networks=4, random_state=0).fit(X, y)
    >>> model.predict([[1.5], [7.5]]).tolist(), model.outside_data([[7.5], [90.0]]).tolist()
    (['low', 'high'], [False, True])
    """

    _RELEASED: ClassVar[dict[str, Any]] = BayesianMLP._RELEASED | {"class_weight": None}
    classes_: np.ndarray
    temperature_: float

    def __init__(
        self,
        hidden_units: int | str = "auto",
        *,
        hidden_layers: int | str = "auto",
        n_networks: int = 16,
        prior: str = "auto",
        weight_precision: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        robust: bool = True,
        calibrate: bool = True,
        max_cycles: int = 100,
        n_jobs: int | None = None,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.hidden_units, self.hidden_layers = hidden_units, hidden_layers
        self.n_networks, self.prior, self.weight_precision = n_networks, prior, weight_precision
        self.class_weight, self.robust, self.calibrate = class_weight, robust, calibrate
        self.max_cycles = max_cycles
        self.n_jobs, self.random_state, self.verbose = n_jobs, random_state, verbose

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"temperature_": 1.0} | state if "members_" in state else state)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to a table X and one label per row.

        A row of weight w counts as w rows, so large weights claim much data: scale survey weights
        to a mean of one. Unlike repeated rows, it counts once when the widths are chosen.
        """
        check_labels(y)
        inputs, labels = self._checked(X, y)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        n_outputs = 1 if len(classes) <= 2 else len(classes)
        self._recipe().check_size(len(inputs), inputs.shape[1], n_outputs)
        copies = as_row_weights(sample_weight, len(inputs))
        weights = copies * self._class_weights(classes, codes, copies)[codes]
        Y = one_hot(codes, len(classes))
        rows, wild = self._screened(inputs, Y, weights)
        if len(present := classes[np.unique(codes[rows])].tolist()) == 1:
            raise ValueError(
                f"y holds only one class, {present[0]!r}, in the rows that count. A classifier "
                "needs at least two."
            )
        likelihood = Logistic() if n_outputs == 1 else Softmax()
        targets = Y[rows, -n_outputs:]
        fit = self._raced(inputs[rows], targets, weights[rows], likelihood, copies[rows].clip(1))
        T = fit_temperature(_left_out(fit.committee), Y[rows], fit.weights) if self.calibrate else 1
        self._adopt(X, fit, wild, classes_=classes, temperature_=float(T))
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        inputs = self._inputs(X)
        P = _by_class(self._committee.probabilities(inputs))
        return P if self.temperature_ == 1 else tempered(P, self.temperature_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the most probable label for each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _task(self) -> Task:
        # Log odds have no set scale. Labels say less than measurements do, so they settle sooner.
        return Task(LogLoss(), "layer", 5e-4, tries_depth=False)

    def _notes(self) -> list[str]:
        T, effect = self.temperature_, "sharpens" if self.temperature_ < 1 else "flattens"
        return [f"A temperature of {T:.2f} {effect} the probabilities."] * (T != 1)

    def _class_weights(self, classes: np.ndarray, codes: np.ndarray, weights: Array) -> Array:
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            totals = np.bincount(codes, weights)  # scikit-learn 1.6 does not count the weights
            return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
        given: Any = {} if self.class_weight is None else self.class_weight
        labels = classes.tolist()
        # As in scikit-learn, a fold may lack a class, but then all of its own must be given.
        if not isinstance(given, dict) or (given.keys() - labels and labels - given.keys()):
            raise ValueError(
                f'class_weight must be "balanced" or a dict keyed by {labels}, not {given!r}.'
            )
        found = np.array([given.get(label, 1) for label in labels], dtype=float)
        if not np.all(np.isfinite(found) & (found >= 0)):
            raise ValueError(f"class_weight must be finite and not negative: {self.class_weight}.")
        return found


def _by_class(P: Array) -> Array:
    return np.column_stack([1 - P, P]) if P.shape[1] == 1 else P


def _left_out(committee: Committee) -> Array:
    total: Any = 0
    for share, gaussian in committee.voters():
        parts: Any = leave_one_out(gaussian)
        total += share * np.concatenate([own.probabilities(f, C) for _, own, f, C in parts])
    return _by_class(total)
