"""What the two estimators share: they check the user's table, and answer in its units."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators import diagnosis, inputs
from bnn_lite.estimators.committee import Member
from bnn_lite.estimators.encoding import Levels
from bnn_lite.estimators.fitted import Fitted
from bnn_lite.estimators.race import Race
from bnn_lite.estimators.recipe import Recipe
from bnn_lite.estimators.rows import Sample
from bnn_lite.estimators.scaling import strays
from bnn_lite.inference.failures import warn
from bnn_lite.report import Prose

Seed = int | np.random.RandomState | np.random.Generator | None
_AS_TABLE: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class BayesianMLP(BaseEstimator):
    _fitted: Fitted
    _labels: list[Any]
    _summary: str
    members_: tuple[Member, ...]
    relevances_: Array
    distrusted_rows_: Integers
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
    verbose: bool | None

    def summary(self) -> Prose:
        """Describe the fit in words and tables. Print it, or end a notebook's cell with it."""
        check_is_fitted(self)
        return Prose(self._summary)

    def input_names(self) -> list[str]:
        """Return the columns' names as they were in `fit`, or else x0, x1 and so on."""
        default = [f"x{j}" for j in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", default))

    def standardise(self, X: ArrayLike) -> Array:
        """Return these rows as the networks in `members_` take them: encoded, filled and scaled."""
        table = self._table(X)[0]
        return self._fitted.encoding.apply(table)

    def outside_data(self, X: ArrayLike) -> np.ndarray:
        """Return True for each row that lies outside the training data, where nothing was tested.

        That is beyond a column's range by a tenth of it (more with few rows or many columns), deep
        in a wide gap in a column, of a new category, or further from every cluster of the training
        rows than any of those rows was. Narrow holes in the data go unnoticed.
        """
        table, novel = self._table(X)
        return self._fitted.domain.excludes(self._fitted.encoding.apply(table)) | novel.any(axis=1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "members_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _recipe(self) -> Recipe:
        for name in ("robust", "calibrate", "race", "log_target"):
            if not isinstance(value := getattr(self, name, False), bool | np.bool_):
                raise ValueError(f"{name} must be True or False, not {value!r}.")
        return Recipe(
            is_regressor(self),
            self.hidden_units,
            self.hidden_layers,
            self.n_networks,
            self.prior,
            self.weight_precision,
            self.max_cycles,
            race=getattr(self, "race", False),
        )

    def _checked(self, X: ArrayLike, y: ArrayLike, **options: bool) -> tuple[Array, Levels, Any]:
        """Check the data on a blank copy, so that a refusal leaves an earlier fit as it was."""
        recipe = self._recipe()
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if len(shape) == 2 and not issparse(X):
            recipe.check_size(shape[0], shape[1], n_outputs=1)
        levels = inputs.find_levels(X)
        numbers = inputs.coded(X, levels)[0]
        table, y = validate_data(
            clone(self), numbers, y, ensure_min_samples=2, **_AS_TABLE, **options
        )
        recipe.check_size(len(table), table.shape[1] + sum(map(len, levels.values())), n_outputs=1)
        return table, levels, y

    def _run(self, race: Race) -> tuple[Member, ...]:
        race.recipe.check_size(len(race.X), race.X.shape[1], race.Y.shape[1])
        return race.run(generator(self.random_state), self.n_jobs, self.verbose)

    def _adopt(
        self, X: ArrayLike, sample: Sample, report: diagnosis.Report, **attributes: Any
    ) -> None:
        """Become the fitted estimator.

        That happens last and at once, so that a warning which is raised leaves an earlier fit.
        """
        new = copy(self)
        validate_data(new, X, skip_check_array=True)  # records the columns' number and names
        new.__dict__.update(
            attributes, members_=report.members, _labels=list(getattr(X, "columns", []))
        )
        new.relevances_, new.distrusted_rows_ = (
            new._fitted.relevances_by_column(),
            report.distrusted,
        )
        problems = report.problems(self.max_cycles)
        for j, column in enumerate(sample.table.T if self.robust else []):
            if j not in sample.levels and (far := strays(column)).any():
                problems.append(diagnosis.stray(sample.positions[far], new._column(j)))
        new._summary = report.describe(new.input_names(), new.relevances_, problems)
        for problem in problems:
            warn(problem, depth=2)
        self.__dict__ = new.__dict__

    def _column(self, j: int) -> str:
        if hasattr(self, "feature_names_in_"):
            return f"column {j} ({diagnosis.as_text(self.input_names()[j])})"
        return f"column {j}"

    def _table(self, X: ArrayLike) -> tuple[Array, np.ndarray]:
        """Return the table as numbers, and mark the values of a kind that training never showed."""
        check_is_fitted(self)
        names, given = (list(map(str, own)) for own in (self._labels, getattr(X, "columns", [])))
        if names != given and len(names) == len(given) and set(names) == set(given):
            raise ValueError(
                "The feature names should match those that were passed during fit.\n"
                "Feature names must be in the same order as they were in fit.\n"
                f"Select them as X[{self._labels}]."
            )
        if self._fitted.levels and given:  # first, or another column would be read as categories
            validate_data(self, X, skip_check_array=True, reset=False)
        numbers, unseen = inputs.coded(X, self._fitted.levels)
        table = validate_data(self, numbers, reset=False, **_AS_TABLE)
        novel = self._fitted.encoding.novel(table)
        for j, rows in unseen.items():
            novel[:, j] |= rows
        return table, novel

    def _new_rows(self, X: ArrayLike) -> Array:
        table, novel = self._table(X)
        if len(columns := np.flatnonzero(novel.any(axis=0))):
            warn(diagnosis.novelty([self._column(j) for j in columns.tolist()]), depth=2)
        return table


def generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(check_random_state(seed).randint(2**31 - 1))
