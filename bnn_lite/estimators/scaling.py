"""Put columns in standard units."""

from dataclasses import dataclass

import numpy as np

from bnn_lite._arrays import Array
from bnn_lite.estimators import constants


@dataclass(frozen=True, eq=False)
class Scaling:
    """(x - centre) / scale, growing as a logarithm beyond `knee`. A constant column becomes 0."""

    centre: Array
    scale: Array
    varies: np.ndarray
    knee: float = np.inf

    @classmethod
    def of(cls, table: Array, weights: Array) -> "Scaling":
        """Use each column's mean and standard deviation."""
        size = np.abs(table).max(axis=0)
        size[size == 0] = 1
        small = table / size  # dividing first keeps the squares from overflowing
        centre = np.average(small, 0, weights)
        spread = np.sqrt(np.average((small - centre) ** 2, 0, weights))
        varies = (spread > 1e-14) & (np.ptp(small, axis=0) > 0)
        return cls(centre * size, np.where(varies, spread, 1) * size, varies)

    @classmethod
    def of_inputs(cls, table: Array, weights: Array) -> "Scaling":
        """Use those of the winsorised columns, so that one far value cannot flatten the rest."""
        parts = [_column_scaling(column, weights) for column in table.T]
        centre, scale, varies = map(np.array, zip(*parts, strict=True))
        return cls(centre, scale, varies, constants.KNEE)

    def apply(self, table: Array) -> Array:
        z = (table - self.centre) / self.scale * self.varies
        inner = z.clip(-self.knee, self.knee)
        return inner + np.sign(z) * np.log1p(np.abs(z - inner))

    def undo(self, standard: Array) -> Array:
        """Return targets, which have no knee, to their own units."""
        return standard * self.scale + self.centre


def _column_scaling(column: Array, weights: Array) -> tuple[float, float, bool]:
    is_known = ~np.isnan(column)
    values, weights = column[is_known], weights[is_known]
    levels = np.unique(values)
    if len(levels) < 2:
        return levels.sum(), 1.0, False
    middle = np.median(values)
    reach = constants.FAR * np.median(np.abs(values - middle)[values != middle])
    own = Scaling.of(values.clip(middle - reach, middle + reach)[:, None], weights)
    # A rare category is no larger a change than a common one.
    scale = np.ptp(levels) / 2 if len(levels) == 2 else own.scale[0]
    return own.centre[0], scale, own.varies[0]


def strays(column: Array) -> np.ndarray:
    """Mark the values beyond a gap that dwarfs the rest of the column, as 9999 for "missing" is."""
    known = column[~np.isnan(column)]
    if len(known) < constants.FEW_ROWS:
        return np.zeros(len(column), bool)
    distances = np.abs(column - np.median(known))
    ordered = np.unique(distances[distances >= np.nanquantile(distances, 0.75, method="lower")])
    ordered = ordered[ordered > 0]
    beyond = ordered[1:][ordered[1:] / constants.FAR > ordered[:-1]]
    return distances >= beyond.min(initial=np.inf)


def rounded(table: Array) -> Array:
    """Drop the last digits, which a change of units alters and training would amplify."""
    return np.ascontiguousarray(np.round(table * 2.0**20) / 2.0**20)
