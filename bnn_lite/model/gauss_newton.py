"""J' B J for a network with several outputs, without forming J (see Perrotta's experiments).

A weight joins a source (an input or a hidden unit) to a destination, and its derivative is the
source's value times a factor that depends on the destination alone. So each entry of J' B J is
a sum over rows of (a product of two sources) times (a number for two destinations). The outputs
are summed inside that number, once per row, and the rest is one matrix product per block.
"""

import numpy as np

from bnn_lite._arrays import Array, Integers, row_blocks


def layered_gauss_newton(inputs: Array, hidden: Array, slopes: Array, W2: Array, B: Array) -> Array:
    """Return J' B J, unit by unit. `inputs` and `hidden` end with a column of ones."""
    (n, n_sources), (r, p) = inputs.shape, W2.shape
    first = np.zeros((p * (p + 1) // 2, n_sources * (n_sources + 1) // 2))
    second = np.zeros((r * (r + 1) // 2, (p + 1) * (p + 2) // 2))
    cross = np.zeros((p * n_sources, r * (p + 1)))
    units, outputs = _pairs(p), _pairs(r)
    through_outputs = (W2[:, None, units[0]] * W2[None, :, units[1]]).reshape(r * r, -1)
    for rows in row_blocks(n, max(*first.shape, *cross.shape)):
        x, z, s, b = inputs[rows].T.copy(), hidden[rows].T.copy(), slopes[rows].T.copy(), B[rows]
        between_units = _pair_products(s) * (through_outputs.T @ b.reshape(-1, r * r).T)
        first += between_units @ _pair_products(x).T
        second += b[:, outputs[0], outputs[1]].T @ _pair_products(z).T
        unit_to_output = np.einsum("ntk,kn->ktn", b @ W2, s, order="C")
        for k in range(p):
            sources = (unit_to_output[k][:, None] * z).reshape(r * (p + 1), -1)
            cross[k * n_sources : (k + 1) * n_sources] += x @ sources.T
    return np.block([[_unfold(first, p, n_sources), cross], [cross.T, _unfold(second, r, p + 1)]])


def _pairs(size: int) -> tuple[Integers, ...]:
    return np.nonzero(np.arange(size)[:, None] <= np.arange(size))


def _pair_products(values: Array) -> Array:
    """Multiply row i by row j, for i <= j. Symmetry supplies the other half."""
    return np.concatenate([values[i] * values[i:] for i in range(len(values))])


def _pair_index(size: int) -> Integers:
    index = np.empty((size, size), dtype=np.intp)
    i, j = _pairs(size)
    index[i, j] = index[j, i] = np.arange(len(i))
    return index


def _unfold(sums: Array, n_destinations: int, n_sources: int) -> Array:
    """Spread sums indexed by (pair of destinations, pair of sources) over a square block."""
    block = sums[:, _pair_index(n_sources)][_pair_index(n_destinations)]
    return block.transpose(0, 2, 1, 3).reshape(n_destinations * n_sources, -1)
