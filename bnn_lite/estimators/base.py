"""What the two estimators share: they check the user's table, and answer in its units."""

from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators import diagnosis, screening
from bnn_lite.estimators.committee import Committee, Member, Mixture
from bnn_lite.estimators.domain import Domain
from bnn_lite.estimators.inputs import Scaling, check_columns
from bnn_lite.estimators.race import Race
from bnn_lite.estimators.recipe import Recipe, Task
from bnn_lite.estimators.weighted import Weighted
from bnn_lite.inference.failures import warn
from bnn_lite.model.likelihoods import Likelihood
from bnn_lite.report import Prose

Seed = int | np.random.RandomState | np.random.Generator | None


@dataclass(frozen=True, eq=False)
class Fit:
    """A committee, the scaling of its inputs, and its rows' standardised inputs and weights."""

    committee: Committee
    scaling: Scaling
    X: Array
    weights: Array


class BayesianMLP(BaseEstimator):
    # What an estimator that was pickled by release 53ff620 lacks.
    _RELEASED: ClassVar[dict[str, Any]] = {
        "hidden_layers": 1,
        "robust": False,
        "calibrate": False,
    }
    _remarks: tuple[str, ...] = ()
    _committee: Mixture
    _scaling: Scaling
    _labels: list[Any]
    members_: tuple[Member, ...]
    relevances_: Array
    n_features_in_: int

    hidden_units: int | str
    hidden_layers: int | str
    n_networks: int
    prior: str
    weight_precision: float | None
    max_cycles: int
    robust: bool
    calibrate: bool
    n_jobs: int | None
    random_state: Seed
    verbose: bool

    def summary(self) -> Prose:
        """Describe the fit in words and tables. Print it, or end a notebook's cell with it."""
        check_is_fitted(self)
        if not isinstance(self._committee, Committee):
            return Prose(vars(self)["_summary"])  # as it was when saved
        names, notes = self.input_names(), self._notes()
        return diagnosis.describe(self._committee, names, self.relevances_, notes, self._remarks)

    def input_names(self) -> list[str]:
        """Return the columns' names as they were in `fit`, or else x0, x1 and so on."""
        default = [f"x{j}" for j in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", default))

    def outside_data(self, X: ArrayLike) -> np.ndarray:
        """Return True for each row that lies outside the training data, where nothing was tested.

        That is beyond a column's range by a tenth of it (more with few rows or many columns), deep
        in a wide gap in a column, or further from every cluster of the training rows than any of
        those rows was. Narrow holes in the data go unnoticed.
        """
        table = self._table(X)
        return self._domain.excludes(self._scaling.apply(table)) | self._novel(table).any(axis=1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "members_")

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(self._RELEASED | state)
        if "members_" in state and "_domain" not in state:
            self._domain = Domain.of(self.members_[0].gaussian.posterior.X)
            self.distrusted_rows_: Integers = np.empty(0, np.intp)

    def _task(self) -> Task:
        raise NotImplementedError

    def _notes(self) -> list[str]:
        raise NotImplementedError

    def _recipe(self) -> Recipe:
        for name in ("robust", "calibrate", "race", "log_target"):
            if not isinstance(value := getattr(self, name, False), bool | np.bool_):
                raise ValueError(f"{name} must be True or False, not {value!r}.")
        return Recipe(
            self._task(),
            self.hidden_units,
            self.hidden_layers,
            self.n_networks,
            self.prior,
            self.weight_precision,
            self.max_cycles,
            race=getattr(self, "race", False),
            fix_beta=getattr(self, "noise_std", None) is not None,
        )

    def _checked(self, X: ArrayLike, y: ArrayLike, **options: bool) -> tuple[Array, Any]:
        """Check the data on a blank copy, so that a refusal leaves an earlier fit as it was."""
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if len(shape) == 2 and not issparse(X):
            self._recipe().check_size(shape[0], shape[1], n_outputs=1)
        check_columns(X, "X")
        return validate_data(clone(self), X, y, dtype=np.float64, ensure_min_samples=2, **options)

    def _screened(self, X: Array, Y: Array, weights: Array) -> tuple[Integers, dict[int, Integers]]:
        """Return the rows to fit, and by column those that are left out for a wild input."""
        rows = np.flatnonzero(weights > 0)
        if len(rows) < 2:
            raise ValueError("At least two rows need a weight above zero.")
        found = screening.wild_inputs(X[rows], Y[rows]) if self.robust else {}
        wild = {column: rows[among] for column, among in found.items()}
        return np.setdiff1d(rows, [row for among in wild.values() for row in among]), wild

    def _raced(
        self,
        X: Array,
        Y: Array,
        weights: Array,
        likelihood: Likelihood,
        copies: float | Array = 1.0,
    ) -> Fit:
        recipe, is_even = self._recipe(), np.all(weights == 1)
        recipe.check_size(len(X), X.shape[1], Y.shape[1])
        scaling = Scaling.of(X, None if is_even else weights)
        likelihood = likelihood if is_even else Weighted(likelihood, weights, copies + 0 * weights)
        race = Race(recipe, scaling.for_training(X), Y, weights, likelihood)
        committee = race.run(generator(self.random_state), self.n_jobs, self.verbose)
        return Fit(committee, scaling, race.X, weights)

    def _adopt(self, table: ArrayLike, fit: Fit, wild: dict[Any, Integers], **own: Any) -> None:
        """Become the fitted estimator. `wild` is by column, with None for the target.

        That happens last and at once, so that a warning which is raised leaves an earlier fit.
        """
        new = copy(self)
        validate_data(new, table, skip_check_array=True)  # records the columns' number and names
        new.__dict__.update({"_remarks": ()} | own)
        new._labels = list(getattr(table, "columns", []))
        new._committee, new.members_ = fit.committee, fit.committee.members
        new._scaling, new._domain = fit.scaling, Domain.of(fit.X)
        contrasts = is_classifier(self) and new.members_[0].network.n_outputs > 1
        new.relevances_ = fit.committee.relevances(contrasts) * fit.scaling.varies
        new.distrusted_rows_ = np.unique(np.concatenate([np.empty(0, np.intp), *wild.values()]))
        columns = [None if j is None else new._column(j) for j in wild]
        new._remarks = (*map(diagnosis.distrust, wild.values(), columns), *new._remarks)
        for problem in [*new._remarks, *diagnosis.problems(fit.committee, new._remarks)]:
            warn(problem, depth=2)
        self.__dict__ = new.__dict__

    def _column(self, j: int) -> str:
        is_named = hasattr(self, "feature_names_in_")
        return f"column {j}" + f" ({diagnosis.as_text(self.input_names()[j])})" * is_named

    def _table(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        check_columns(X, "X")
        names, given = (list(map(str, own)) for own in (self._labels, getattr(X, "columns", [])))
        if names != given and len(names) == len(given) and set(names) == set(given):
            raise ValueError(
                "The feature names should match those that were passed during fit.\n"
                "Feature names must be in the same order as they were in fit.\n"
                f"Select them as X[{self._labels}]."
            )
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _novel(self, table: Array) -> np.ndarray:
        """Mark the values that differ from a column which never varied in training."""
        scaling = self._scaling
        return ~scaling.varies & ~np.isclose(table, scaling.centre, rtol=1e-6, atol=0)

    def _inputs(self, X: ArrayLike) -> Array:
        table = self._table(X)
        if len(columns := np.flatnonzero(self._novel(table).any(axis=0))):
            names = ", ".join(map(self._column, columns[:10])) + " and more" * (len(columns) > 10)
            warn(
                f"The training rows never varied in {names}, but these rows differ there. The "
                "effect is unknown, and neither the predictions nor their spread allow for it.",
                depth=2,
            )
        return self._scaling.apply(table)


def generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(check_random_state(seed).randint(2**31 - 1))
