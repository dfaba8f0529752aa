"""Cholesky factorisations of A = H + diag(d), in the smaller of two spaces.

H is the data's curvature and d the prior's precisions. Neither factorisation forms A's inverse or
its determinant. BLAS is called directly, because SciPy's wrappers cost more than a small solve.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.blas import dtrmm, dtrsm, dtrsv
from scipy.linalg.lapack import dpotrf

from bnn_lite._arrays import Array
from bnn_lite.inference.posterior import Posterior


def _cholesky(matrix: Array, diagonal: float | Array, semidefinite: bool = True) -> Array:
    """Return L, with L L' = matrix + diag(diagonal). What lies above its diagonal is not used."""
    # Past a condition number of 1e16 the prior is lost in rounding; a second try restores as much.
    for margin in [0, 4 * len(matrix) * 2.0**-52] if semidefinite else [0]:
        A = np.array(matrix, dtype=np.float64, order="C")
        A.ravel()[:: len(A) + 1] = (matrix.diagonal() + diagonal) * (1 + margin)
        lower, failed = dpotrf(A.T, lower=True, clean=False, overwrite_a=True)
        if not failed:
            return lower
    raise np.linalg.LinAlgError("The curvature is not positive definite.")


def _solve(lower: Array, b: Array, transposed: bool = False) -> Array:
    """Solve L x = b, or L' x = b."""
    if b.size == len(b):
        return dtrsv(lower, b.ravel(), lower=True, trans=transposed).reshape(b.shape)
    return dtrsm(1.0, lower, b, lower=True, trans_a=transposed)


def _inverse(lower: Array) -> Array:
    """Invert L by halves. Matrix products make this twice as fast as LAPACK's routine."""
    if len(lower) <= 64:
        return _solve(lower, np.eye(len(lower)))
    k, R = len(lower) // 2, np.zeros(lower.shape, order="F")
    R[:k, :k], R[k:, k:] = first, last = _inverse(lower[:k, :k]), _inverse(lower[k:, k:])
    R[k:, :k] = dtrmm(-1.0, last, dtrmm(1.0, first, lower[k:, :k], side=1, lower=True), lower=True)
    return R


class WeightSpace:
    """A, factorised as a matrix with one row per weight."""

    def __init__(self, H: Array, precisions: Array, semidefinite: bool = True) -> None:
        self.precisions, self.lower = precisions, _cholesky(H, precisions, semidefinite)

    def solve(self, vector: Array) -> Array:
        """Return A^-1 v."""
        return _solve(self.lower, _solve(self.lower, vector), transposed=True)

    def root(self, rows: Array) -> Array:
        """Return R with R R' = rows A^-1 rows', so that variances are sums of squares."""
        return _solve(self.lower, rows.T).T

    def determined(self, by_weight: bool) -> Array:
        """Return shares that add up to gamma. If `by_weight`, they must be 1 - d_w (A^-1)_ww."""
        root = _inverse(self.lower)
        shares = 1 - self.precisions * np.einsum("ij,ij->j", root, root)
        return shares * (abs(shares) > 1e-15)  # Less than this is rounding.

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        """Draw n vectors with covariance A^-1."""
        return _solve(self.lower, rng.standard_normal((n, len(self.lower))).T, transposed=True).T

    def log_determinant(self) -> float:
        """Return ln(det A / det diag(d))."""
        return 2 * float(np.log(self.lower.diagonal() / np.sqrt(self.precisions)).sum())


class DataSpace:
    """The same for H = J'J, by the Woodbury identity, with one row per target value."""

    unit = 1.0  # `unit * J` is the root when weights are measured in the prior's deviations.

    def __init__(self, H: "GaussNewton", precisions: Array) -> None:
        self.scale = precisions**-0.5
        if (precisions == precisions[0]).all():  # Then one product J J' serves for any damping.
            self.J, self.unit, gram = H.matrix, self.scale[0], H.gram / precisions[0]
        else:
            self.J = H.matrix * self.scale
            gram = self.J @ self.J.T
        self.lower = _cholesky(gram, 1.0)

    def solve(self, vector: Array) -> Array:
        return self.scale * self._split(self.scale * vector)[0]

    def root(self, rows: Array) -> Array:
        return np.concatenate(self._split((rows * self.scale).T)).T

    def determined(self, by_weight: bool) -> Array:
        root = _inverse(self.lower)
        if not by_weight:
            return 1 - np.einsum("ij,ij->j", root, root)  # the targets' leverages
        root = dtrmm(self.unit, root, self.J, lower=True)
        return np.einsum("ij,ij->j", root, root)

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        prior, data = (rng.standard_normal((size, n)) for size in self.J.T.shape)
        return self._split(prior + self.J.T @ (self.unit * data))[0].T * self.scale

    def log_determinant(self) -> float:
        return 2 * float(np.log(self.lower.diagonal()).sum())

    def _split(self, b: Array) -> tuple[Array, Array]:
        """Return v = (I + J'J)^-1 b and u = J v, for which b'v = v'v + u'u."""
        u = _solve(self.lower, _solve(self.lower, self.unit * (self.J @ b)), transposed=True)
        return b - self.J.T @ (self.unit * u), u


Factor = WeightSpace | DataSpace


@dataclass(frozen=True)
class GaussNewton:
    """The data's Gauss-Newton curvature at one point: H, or a root J of it if that is smaller."""

    matrix: Array
    is_root: bool

    @classmethod
    def at(cls, posterior: Posterior, theta: Array, outputs: Array) -> "GaussNewton":
        if posterior.Y.size >= len(theta):
            return cls(posterior.data_curvature(theta, False, outputs), is_root=False)
        return cls(posterior.curvature_root(theta, outputs), is_root=True)

    @cached_property
    def gram(self) -> Array:
        """J J', or H itself: their eigenvalues differ only by zeros."""
        return self.matrix @ self.matrix.T if self.is_root else self.matrix

    def factorise(self, precisions: Array) -> Factor:
        return DataSpace(self, precisions) if self.is_root else WeightSpace(self.matrix, precisions)

    def diagonal(self) -> Array:
        M = self.matrix
        return np.einsum("iw,iw->w", M, M) if self.is_root else np.diag(M)
