"""The training rows, and which of them count."""

from dataclasses import dataclass, replace

import numpy as np

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators.encoding import Levels


@dataclass(frozen=True, eq=False)
class Sample:
    """A checked table, with categories as numbers. `positions` are its rows' in the user's."""

    table: Array
    levels: Levels
    Y: Array
    weights: Array
    groups: Integers
    positions: Integers

    @property
    def has_groups(self) -> bool:
        return bool(self.groups.max() + 1 < len(self.groups))

    def take(self, rows: np.ndarray) -> "Sample":
        groups = np.unique(self.groups[rows], return_inverse=True)[1]
        table, Y, weights = self.table[rows], self.Y[rows], self.weights[rows]
        return Sample(table, self.levels, Y, weights, groups, self.positions[rows])

    def without_copies(self) -> tuple["Sample", Integers]:
        """Count exact copies once, and return which of the remaining rows each row is.

        Two measurements that agree exactly say that there is no noise, and the evidence believes
        them. But if any rows with the same inputs disagree, or each row comes more often than there
        are different ones, the repeats are coarse readings, and all count.
        """
        n_rows, table = len(self.Y), np.nan_to_num(self.table, nan=np.inf)
        inputs = np.column_stack([table, self.groups]) if self.has_groups else table
        _, first, which = np.unique(inputs, axis=0, return_index=True, return_inverse=True)
        original = first[which.ravel()]
        if len(first) ** 2 <= n_rows or np.any(self.Y[original] != self.Y):
            return self, np.arange(n_rows)
        kept, which = np.unique(original, return_inverse=True)
        weights = np.bincount(which, self.weights) / np.bincount(which)
        return replace(self.take(kept), weights=weights), which
