"""Which networks the estimators fit, and how each one starts. Chapter 14 gives the reasons."""

from dataclasses import dataclass

import numpy as np

from bnn_lite._arrays import Array, check_count, check_positive
from bnn_lite.estimators.shares import Judge
from bnn_lite.model.deep import DeepNetwork, Layers
from bnn_lite.model.network import Network
from bnn_lite.model.priors import GaussianPrior

_MAX_MATRIX_ENTRIES = 25_000_000  # 200 MB
_MAX_OUTPUTS = 100
_DEEP_WIDTHS = (8, 12, 16, 24)
_ROWS_FOR_DEPTH = 400  # With fewer, deep members made the committee worse on validation rows.


@dataclass(frozen=True)
class Task:
    """What differs between regression and classification.

    `coarse_prior` is tried beside an alpha per input. Changes in the log evidence and in gamma
    below `tolerance`, per row, no longer affect predictions. `tries_depth` says whether
    hidden_layers="auto" includes two.
    """

    judge: Judge
    coarse_prior: str
    tolerance: float
    tries_depth: bool


@dataclass(frozen=True)
class Design:
    """One kind of network. A `cautious` one starts by assuming ten times the noise variance.

    The first layer starts as steps, spread along each of the `sharp` inputs.
    """

    widths: tuple[int, ...]
    prior: str
    cautious: bool = False
    sharp: tuple[int, ...] = ()

    def network(self, n_inputs: int, n_outputs: int) -> Network | DeepNetwork:
        if len(self.widths) == 1:
            return Network(n_inputs, self.widths[0], n_outputs)
        return DeepNetwork(n_inputs, self.widths, n_outputs)

    def start(
        self, network: Layers, X: Array, alpha: float | None, rng: np.random.Generator
    ) -> tuple[Array, GaussianPrior]:
        """Draw the weights. With groups, a unit's inputs have a total prior variance of one."""
        theta = network.random_weights(rng)
        if self.prior == "single":
            return theta, GaussianPrior(alpha or 1.0)
        groups = network.layer_groups() if self.prior == "layer" else network.input_groups()
        alphas = np.ones(groups.max() + 1)
        alphas[groups[network.layer_groups() == 0]] = network.n_inputs
        if self.sharp:
            (W1, b1), *_ = network.layers(theta)
            W1 /= 10
            for k, j in enumerate(self.sharp):
                units = np.arange(k, len(b1), len(self.sharp))
                centres = np.quantile(X[:, j], (np.arange(len(units)) + 0.5) / len(units))
                W1[units, j] = len(units) / 3  # so that neighbouring steps just overlap
                b1[units] = -W1[units, j] * centres
            alphas = np.minimum(alphas, np.bincount(groups) / np.bincount(groups, theta**2))
        return theta, GaussianPrior(alphas, groups)


@dataclass(frozen=True)
class Recipe:
    """The estimators' parameters, checked. They work on standardised data."""

    task: Task
    hidden_units: int | str
    hidden_layers: int | str
    n_networks: int
    prior: str
    weight_precision: float | None
    max_cycles: int
    race: bool
    fix_beta: bool = False

    def __post_init__(self) -> None:
        if self.hidden_layers != "auto":
            check_count(self.hidden_layers, 'hidden_layers, unless it is "auto",')
        if self.hidden_units != "auto":
            check_count(self.hidden_units, 'hidden_units, unless it is "auto",')
        check_count(self.n_networks, "n_networks")
        check_count(self.max_cycles, "max_cycles")
        if self.prior not in ("auto", "single", "layer", "input"):
            raise ValueError(
                f'prior must be "auto", "single", "layer" or "input", not {self.prior!r}.'
            )
        if self.weight_precision is not None:
            check_positive(self.weight_precision, "weight_precision")
            if np.ndim(self.weight_precision) or self.prior not in ("auto", "single"):
                raise ValueError(
                    'weight_precision is one number for every weight, so prior must be "auto" or '
                    '"single".'
                )

    def check_size(self, n_rows: int, n_inputs: int, n_outputs: int) -> None:
        """Refuse a problem whose matrices would be too large, from its shape alone."""
        if n_outputs > _MAX_OUTPUTS:
            raise ValueError(
                f"There are {n_outputs:,} targets or classes, and the limit is {_MAX_OUTPUTS}. "
                "Merge rare classes, or fit the targets a few at a time."
            )
        width = 1 if self.hidden_units == "auto" else int(self.hidden_units)
        W = DeepNetwork(max(n_inputs, 1), (width,) * self._depth, n_outputs).n_weights
        if W * min(W, n_rows * n_outputs) > _MAX_MATRIX_ENTRIES:
            raise ValueError(
                f"This problem is too large: {W:,} weights on {n_rows:,} rows. The number of "
                "weights, times the smaller of that and the number of target values, may be at "
                f"most {_MAX_MATRIX_ENTRIES:,}. Use fewer hidden units, fewer inputs (by PCA, "
                "say), or a method made for large networks (Chapter 19)."
            )

    def designs(self, X: Array, Y: Array) -> list[Design]:
        """Return the first round: one network of each shape and prior."""
        priors = [self.prior]
        if self.prior == "auto":
            is_free = self.weight_precision is None
            priors = [self.task.coarse_prior, "input"] if is_free else ["single"]
        if self.hidden_units != "auto":
            shape = (int(self.hidden_units),) * self._depth
            return [Design(shape, prior) for prior in priors][: self.n_networks]
        (n, m), r = X.shape, Y.shape[1]
        most = 1000 if n * r >= 4000 else 600  # weights, so that the time stays moderate
        shapes = _ladder(n, m, r, self._depth, most)
        if (
            self.hidden_layers == "auto"
            and self.task.tries_depth
            and n >= _ROWS_FOR_DEPTH
            and r <= 4
        ):
            # A second layer needs a row for each weight before it pays (Chapter 20).
            deep = [(width, width) for width in _DEEP_WIDTHS]
            shapes += [s for s in deep if DeepNetwork(m, s, r).n_weights <= min(n, most)]
        return [Design(shape, prior) for shape in shapes for prior in priors]

    def sharp_designs(self, X: Array, Y: Array, residuals: Array) -> list[Design]:
        """Return new starts for the inputs along which neighbouring rows still err alike."""
        widest = [d for d in self.designs(X, Y) if d.prior == "input" and len(d.widths) == 1][-2:]
        r = (residuals - residuals.mean(axis=0)) / (residuals.std(axis=0) + 1e-300)
        r = np.clip(r, -2, 2)  # or two large residuals side by side would decide it
        in_order = (r[np.argsort(column, kind="stable")] for column in X.T)
        likeness = np.array([np.mean(s[1:] * s[:-1], axis=0).max() for s in in_order])
        # Chance gives 1 / sqrt(N). Two columns are as many as a few dozen units can cover.
        found = [j for j in np.argsort(-likeness)[:2] if likeness[j] > 0.1 + 3 / np.sqrt(len(X))]
        designs = [Design(d.widths, "input", sharp=tuple(found)) for d in widest if d.widths[0] > 1]
        return designs if found else []

    @property
    def _depth(self) -> int:
        return 1 if self.hidden_layers == "auto" else int(self.hidden_layers)


def _ladder(n: int, n_inputs: int, n_outputs: int, depth: int, most: int) -> list[tuple[int, ...]]:
    """Double the width while n rows could use the weights."""
    sizes = {2**k: DeepNetwork(n_inputs, (2**k,) * depth, n_outputs).n_weights for k in range(1, 7)}
    wider = [p for p, W in sizes.items() if min(max(2 * n * n_outputs, 50), most) >= W]
    # However many inputs there are, a few units are needed to bend at all.
    needed = [p for p in (2, 4) if sizes[p] * min(sizes[p], n * n_outputs) < 10**6]
    return [(width,) * depth for width in sorted({1, *needed, *wider})]
