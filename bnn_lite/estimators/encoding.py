"""Turn a table of amounts, categories and gaps into a network's inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators.scaling import Scaling

Levels = dict[int, list[Any]]  # the categories of each column that has them


@dataclass(frozen=True, eq=False)
class Encoding:
    """A category becomes a column of 0 and 1 for each level, and then all are scaled.

    The table holds categories as their levels' positions. A gap becomes its column's centre. Each
    of the `gappy` columns, which had gaps in training, gets a further input that marks them.
    `low` and `high` are the inputs' ranges before scaling.
    """

    n_levels: Integers
    gappy: Integers
    scaling: Scaling
    low: Array
    high: Array

    @classmethod
    def of(cls, table: Array, levels: Levels, weights: Array) -> "Encoding":
        n_levels = np.array([len(levels.get(j, ())) for j in range(table.shape[1])])
        gappy = np.flatnonzero(np.isnan(table).any(axis=0))
        wide = _widened(table, n_levels, gappy)
        low, high = np.fmin.reduce(wide), np.fmax.reduce(wide)
        return cls(n_levels, gappy, Scaling.of_inputs(wide, weights), low, high)

    @property
    def sources(self) -> Integers:
        """The table's column from which each input comes."""
        columns = np.arange(len(self.n_levels))
        return np.r_[np.repeat(columns, self.n_levels.clip(1)), self.gappy]

    def apply(self, table: Array) -> Array:
        return np.nan_to_num(self.scaling.apply(self._widened(table)))

    def doubt(self, table: Array, relevances: Array) -> Array:
        """Return the variance that the networks cannot know of, for each row and output.

        `relevances` is how far each output moves for a standard deviation of each input. A gap
        hides one such move. And beyond an input's range the output may go on as it did within it,
        where a network levels off.
        """
        wide, span = self._widened(table), self.high - self.low
        beyond = np.fmax(np.fmax(wide - self.high, self.low - wide), 0)
        # An evenly filled range is sqrt(12) standard deviations long.
        beyond = np.divide(12**0.5 * beyond, span, out=np.zeros_like(beyond), where=span > 0)
        drift = np.column_stack([(beyond * own).max(axis=1) for own in relevances])
        # A change of category moves two of its inputs at once, so their own variances fall short.
        n = self.n_levels[self.sources]
        hidden = np.isnan(wide) * np.where(n > 1, n / (n - 1).clip(1), 1)
        return hidden @ relevances.T**2 + drift.clip(0, 1e100) ** 2

    def novel(self, table: Array) -> np.ndarray:
        """Mark the table's values that differ from a column which never varied in training."""
        wide, scaling = self._widened(table), self.scaling
        differs = ~scaling.varies & ~np.isnan(wide) & ~np.isclose(wide, scaling.centre, 1e-6, 0)
        marks = np.zeros(table.shape, bool)
        rows, inputs = differs.nonzero()
        marks[rows, self.sources[inputs]] = True
        return marks

    def _widened(self, table: Array) -> Array:
        return _widened(table, self.n_levels, self.gappy)


def _widened(table: Array, n_levels: Integers, gappy: Integers) -> Array:
    parts = [
        np.where(np.isnan(column), np.nan, column == np.arange(n)) if n else column
        for column, n in zip(table.T[:, :, None], n_levels, strict=True)
    ]
    return np.hstack([*parts, np.isnan(table[:, gappy])])
