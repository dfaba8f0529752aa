"""The estimator for measurements."""

from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import Tags

from bnn_lite._arrays import Array, Integers, as_table, check_count, check_positive
from bnn_lite.estimators import screening
from bnn_lite.estimators.base import BayesianMLP, Fit, Seed, generator
from bnn_lite.estimators.diagnosis import FEW_ROWS
from bnn_lite.estimators.errors import Errors, left_out
from bnn_lite.estimators.inputs import Scaling, as_row_weights, check_columns
from bnn_lite.estimators.predictive import LogNormal, Student
from bnn_lite.estimators.recipe import Task
from bnn_lite.estimators.shares import SquaredError
from bnn_lite.estimators.trust import distrusted
from bnn_lite.model.likelihoods import GaussianNoise, Prediction

# Start by assuming little noise: an overfitted network recovers more often than a collapsed one.
_STARTING_BETA = 100.0
_MOST_FITS = 8
_MOST_COVARIANCES = 25_000_000  # 200 MB


class BayesianMLPRegressor(RegressorMixin, BayesianMLP):
    """Regression with error bars and nothing to tune: a committee of Bayesian networks.

    The inputs and targets are standardised for you. The evidence sets each network's weight decay
    and noise level, and the committee weighs the networks without a validation set (Chapter 14).
    Wild rows are left out, and the error bars are fitted to left-out residuals (Chapter 21).
    `hidden_layers=1, robust=False, calibrate=False, race=False` gives MacKay's plain committee.

    Parameters
    ----------
    hidden_units : "auto" or int
        The width of every hidden layer. "auto" tries 1, 2, 4 and so on, as far as the data allow.
    hidden_layers : "auto" or int
        "auto" tries one, and also two if the widths are "auto" and there are 400 rows or more.
    n_networks : int
        The size of the committee. Once each shape and prior has been tried, the remaining places
        go to new starts of those that did best.
    prior : "auto", "single", "layer" or "input"
        One alpha for all weights, one for each layer's weights and biases, or one for each input
        as well. "auto" tries "single" and "input".
    weight_precision : float, optional
        Fixes alpha for every weight, in the units of the standardised inputs and targets.
    noise_std : float or one per target, optional
        Fixes Gaussian noise of this standard deviation, in the units of what is modelled.
    log_target : bool
        Models the logarithm of a positive target, with Gaussian errors. Answers are in the
        target's own units, and `predict` gives the mean, which is above the median.
    robust : bool
        Leaves out the rows that have a wild input or a wild target, with a warning.
    calibrate : bool
        Corrects left-out residuals for their optimism, and fits to them a Student's t whose scale
        depends on the input. Otherwise a new target is Gaussian, with the committee's moments.
    race : bool
        Stops the networks that have little more to give, and adds sharp starts where the residuals
        show a pattern. Otherwise each network runs until it settles.
    max_cycles : int
        The most cycles of minimisation and re-estimation that a network may take.
    n_jobs : int, optional
        How many networks joblib fits at once. The result does not depend on it.
    random_state : int, RandomState or Generator, optional
        Decides the starting weights.
    verbose : bool
        Shows a progress bar.

    Attributes
    ----------
    members_ : tuple of Member
        The networks, by falling weight in the committee. They work in standardised units.
    noise_std_ : float or one per target
        The noise's standard deviation over all trusted rows, in the units of what is modelled.
    relevances_ : array with one value per input
        The root mean square slope of the prediction along each input, in standard deviations of
        the target per standard deviation of the input.
    distrusted_rows_ : array of int
        The positions of the rows that were left out as wild.

    Examples
    --------
    >>> from bnn_lite import datasets
    >>> X, Y = datasets.make_wave(100, np.random.default_rng(0), noise=0.2)
    >>> model = BayesianMLPRegressor(n_networks=4, random_state=0).fit(X, Y[:, 0])
    >>> mean, std = model.predict([[0.5], [5.0]], return_std=True)
    >>> round(model.noise_std_, 1), bool(std[1] > 2 * std[0])
    (0.2, True)
    """

    _RELEASED: ClassVar[dict[str, Any]] = BayesianMLP._RELEASED | {
        "log_target": False,
        "race": False,
    }
    _errors = Errors()
    _is_logged = False
    _n_copies = 0
    _flat: bool
    _target_scaling: Scaling
    noise_std_: float | Array

    def __init__(
        self,
        hidden_units: int | str = "auto",
        *,
        hidden_layers: int | str = "auto",
        n_networks: int = 16,
        prior: str = "auto",
        weight_precision: float | None = None,
        noise_std: ArrayLike | None = None,
        log_target: bool = False,
        robust: bool = True,
        calibrate: bool = True,
        race: bool = True,
        max_cycles: int = 100,
        n_jobs: int | None = None,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.hidden_units, self.hidden_layers = hidden_units, hidden_layers
        self.n_networks, self.prior, self.weight_precision = n_networks, prior, weight_precision
        self.noise_std, self.log_target = noise_std, log_target
        self.robust, self.calibrate, self.race = robust, calibrate, race
        self.max_cycles = max_cycles
        self.n_jobs, self.random_state, self.verbose = n_jobs, random_state, verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        tags.target_tags.positive_only = bool(self.log_target)
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to a table X and one target or several. Predictions will be shaped like `y`.

        A row of weight w pulls on the fit as w rows would, and one of weight 0 is dropped. But it
        is still one measurement of the noise, so unless `noise_std` is fixed only the weights'
        ratios matter, and the table is worth (sum w)^2 / sum w^2 rows. Rows that really are
        repeated count once if they are exact copies.
        """
        check_columns(y, "y")
        inputs, targets = self._checked(X, y, multi_output=True, y_numeric=True)
        Y = np.asarray(targets, dtype=np.float64).reshape(len(inputs), -1)
        weights = as_row_weights(sample_weight, len(Y))
        Y = _logarithms(Y, weights > 0) if self.log_target else Y
        counted = np.flatnonzero(weights > 0)
        original = np.arange(len(Y))
        original[counted] = counted[screening.originals(inputs[counted], Y[counted])]
        copies = np.bincount(original, minlength=len(Y))
        weights = np.bincount(original, weights, len(Y)) / np.maximum(copies, 1)
        absurd = np.zeros(len(Y), bool)
        if self.robust:
            absurd[weights > 0] = np.any([screening.absurd(y) for y in Y[weights > 0].T], axis=0)
        rows, wild_inputs = self._screened(inputs, Y, weights * ~absurd)
        trusted, fit, scaling = self._fit_trusted(inputs[rows], Y[rows], weights[rows])
        wild: dict[Any, Integers] = {**wild_inputs, None: np.r_[rows[~trusted], *absurd.nonzero()]}
        is_fitted = self.calibrate and self.noise_std is None
        errors = Errors.of(fit, not self.log_target) if is_fitted else Errors()
        noise_std = np.sqrt(fit.committee.predict(fit.X[:1]).noise_variance[0]) * scaling.scale
        self._adopt(
            X,
            fit,
            {j: np.flatnonzero(np.isin(original, at)) for j, at in wild.items() if len(at)},
            noise_std_=noise_std if len(noise_std) > 1 else float(noise_std[0]),
            _errors=errors,
            _remarks=(FEW_ROWS,) * bool(errors.least_scale),
            _target_scaling=scaling,
            _flat=targets.ndim == 1,
            _is_logged=bool(self.log_target),
            _n_copies=int(np.sum(copies == 0)),
        )
        return self

    def predict(
        self, X: ArrayLike, return_std: bool = False, return_cov: bool = False
    ) -> Array | tuple[Array, Array]:
        """Return the mean, and if asked new targets' standard deviation or covariance.

        Both include the noise. The covariance has shape (rows, rows), with a last axis for several
        targets, which are taken as independent. It is limited to 25 million numbers.
        """
        if return_std and return_cov:
            raise RuntimeError("At most one of return_std or return_cov can be requested.")
        inputs = self._inputs(X)
        if not (return_std or return_cov or self._is_logged):
            scaling = self._target_scaling
            return self._shaped(self._committee.outputs(inputs) * scaling.scale + scaling.centre)
        new = self._predictive(inputs, squared=return_cov)
        if return_cov:
            return self._shaped(new.mean), self._shaped(new.covariance(self._between(inputs, new)))
        mean = self._shaped(new.mean)
        return (mean, self._shaped(new.std)) if return_std else mean

    def predict_distribution(self, X: ArrayLike) -> Prediction:
        """Return the mean, with the variances due to the weights and to the noise kept apart."""
        parts = self._predictive(self._inputs(X), squared=True).parts()
        return Prediction(*map(self._shaped, vars(parts).values()))

    def predict_interval(self, X: ArrayLike, coverage: float = 0.95) -> tuple[Array, Array]:
        """Return (lower, upper), which leave equal shares of a new target's probability outside."""
        if not 0 < coverage < 1:
            raise ValueError(f"coverage must lie between 0 and 1, such as 0.95, not {coverage!r}.")
        new, tail = self._predictive(self._inputs(X)), (1 - coverage) / 2
        return self._shaped(new.quantile(tail)), self._shaped(new.quantile(1 - tail))

    def log_density(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Return the log predictive density of each row's targets, in their own units."""
        new = self._predictive(self._inputs(X))
        Y = as_table(y, "y", new.centre.shape[1])
        if len(Y) != len(new.centre):
            raise ValueError(f"X has {len(new.centre)} rows but y has {len(Y)}.")
        return new.log_density(Y).sum(axis=1)

    def sample_y(self, X: ArrayLike, n_samples: int = 1, random_state: Seed = 0) -> Array:
        """Draw new targets for all the rows together, with the draws along the last axis.

        They include the noise, and have the covariance that `predict` gives, with its limit.
        """
        check_count(n_samples, "n_samples")
        inputs = self._inputs(X)
        new = self._predictive(inputs)
        draws = new.sample(self._between(inputs, new), n_samples, generator(random_state))
        return draws[:, 0] if self._flat else draws

    def _task(self) -> Task:
        # Standardised targets put all layers on one scale, so a single alpha will do.
        return Task(SquaredError(wary=bool(self.calibrate)), "single", 5e-5, tries_depth=True)

    def _notes(self) -> list[str]:
        X = self.members_[0].gaussian.posterior.X
        levels = ", ".join(f"{level:.3g}" for level in np.atleast_1d(self.noise_std_))
        copies = f"Exact copies of a row were not counted again: {self._n_copies:,} in all."
        noise = f"The noise has standard deviation {levels}{' in logarithms' * self._is_logged}."
        shape = self._errors.notes(X, self._committee.outputs(X))
        return [copies] * bool(self._n_copies) + [noise, *shape]

    def _fit_trusted(self, X: Array, Y: Array, weights: Array) -> tuple[np.ndarray, Fit, Scaling]:
        """Fit, leave out the wild targets, and repeat until the same rows are trusted twice."""
        trusted, tried = np.ones(len(X), bool), {}
        while True:
            fit, scaling = self._fit_rows(X[trusted], Y[trusted], weights[trusted])
            tried[trusted.tobytes()] = trusted, fit, scaling
            if not self.robust or len(tried) == _MOST_FITS:
                return trusted, fit, scaling
            if self.noise_std is not None:
                return self._fit_with_known_noise(X, Y, weights, fit, scaling)
            peel = len(tried) < _MOST_FITS - 2  # so that the doubtful have time to come back
            standard, zeros = ((v - scaling.centre) / scaling.scale for v in (Y, 0.0))
            following = ~distrusted(fit, trusted, X, standard, zeros, peel)
            for member in fit.committee.members * (not np.array_equal(following, trusted)):
                member.gaussian.release()
            if following.tobytes() in tried:
                return tried[following.tobytes()]
            trusted = following

    def _fit_with_known_noise(
        self, X: Array, Y: Array, weights: Array, fit: Fit, scaling: Scaling
    ) -> tuple[np.ndarray, Fit, Scaling]:
        """A fixed noise forces the networks through a wild target, so a free one looks for them."""
        seen, trusted = left_out(fit), np.ones(len(X), bool)
        if np.any((scaling.apply(Y) - seen.mean) ** 2 > 25 * seen.noise_variance):
            trusted = copy(self).set_params(noise_std=None)._fit_trusted(X, Y, weights)[0]
        if not trusted.all():
            fit, scaling = self._fit_rows(X[trusted], Y[trusted], weights[trusted])
        return trusted, fit, scaling

    def _fit_rows(self, X: Array, Y: Array, weights: Array) -> tuple[Fit, Scaling]:
        ratios, n_counted = weights / weights.max(), None
        scaling = Scaling.of(Y, None if np.all(ratios == 1) else ratios)
        beta = np.full(Y.shape[1], _STARTING_BETA)
        if self.noise_std is None:
            # Kish's effective number of rows, so that a weight near zero acts as zero does.
            weights = ratios * (ratios.sum() / (ratios @ ratios))
            if (n_counted := round(weights.sum()) * len(beta)) == len(beta):
                raise ValueError("One row holds nearly all of sample_weight. At least two must.")
        else:
            check_positive(self.noise_std, "noise_std")
            if np.shape(self.noise_std) not in [(), beta.shape]:
                raise ValueError(f"noise_std must be one number, or one per target ({len(beta)}).")
            beta = (scaling.scale / np.asarray(self.noise_std, dtype=float)) ** 2
        noise = GaussianNoise(beta if len(beta) > 1 else beta[0], n_counted)
        return self._raced(X, scaling.for_training(Y), weights, noise), scaling

    def _predictive(self, inputs: Array, squared: bool = False) -> Student:
        own, nu = self._errors.apply(inputs, self._committee.predict(inputs))
        unit, kind = self._target_scaling.scale, LogNormal if self._is_logged else Student
        centre = own.mean * unit + self._target_scaling.centre
        new = kind(centre, unit, own.weight_variance, own.noise_variance, nu)
        if squared and not np.all((new.std > 1e-145) & (new.std < 1e145)):
            raise ValueError(
                "The squares of these targets are too large or too small for floating point. "
                "Rescale them, or use predict(X, return_std=True)."
            )
        return new

    def _between(self, inputs: Array, new: Student) -> Array:
        """Return the committee's covariance between rows, rescaled to the variances of `new`."""
        if len(inputs) * new.centre.size > _MOST_COVARIANCES:
            raise ValueError(
                f"The covariance of {len(inputs):,} rows would hold more than "
                f"{_MOST_COVARIANCES:,} numbers. Ask for fewer rows at a time."
            )
        between = self._committee.covariance(inputs).transpose(1, 2, 0)
        ratio = np.sqrt(new.weight_variance / np.einsum("iit->it", between).clip(1e-300))
        return between * (ratio * ratio[:, None])

    def _shaped(self, values: Array) -> Array:
        return values[..., 0] if self._flat else values


def _logarithms(Y: Array, counted: np.ndarray) -> Array:
    if len(rows := np.flatnonzero(counted & np.any(Y <= 0, axis=1))):
        raise ValueError(
            f"log_target needs targets above zero, but row {rows[0]} has {Y[rows[0]].min():g}."
        )
    return np.log(np.where(Y > 0, Y, 1))
