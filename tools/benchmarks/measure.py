"""Fit a model, time it and score it."""

import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from tools.benchmarks.problems import Split


class Result(NamedTuple):
    rmse: float
    log_likelihood: float
    coverage: float
    seconds: float


def cpu_seconds(work: Callable[[], object]) -> float:
    """Time by the processor, which other programs disturb less than they do the clock."""
    start = time.process_time()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the baselines', at their defaults
        work()
    return time.process_time() - start


def score(mean: np.ndarray, std: np.ndarray, y: np.ndarray, seconds: float) -> Result:
    rmse, inside = np.sqrt(np.mean((mean - y) ** 2)), np.abs(mean - y) <= 1.96 * std
    return Result(rmse, norm.logpdf(y, mean, std).mean(), inside.mean(), seconds)


def regress(model: Any, split: Split) -> Result:
    grouping = {} if split.groups is None else {"groups": split.groups}
    seconds = cpu_seconds(lambda: model.fit(split.X, split.y, **grouping))
    X, y = split.X_test, split.y_test
    mean, std = model.predict(X, return_std=True)
    result = score(mean, std, y, seconds)
    if not hasattr(model, "predict_interval"):
        return result
    lower, upper = model.predict_interval(X)
    inside = (lower <= y) & (y <= upper)
    return result._replace(log_likelihood=model.log_density(X, y).mean(), coverage=inside.mean())


def elsewhere(python: Path, worker: str, split: Split, *arguments: str) -> Result:
    """Score a method that a script fits in an environment of its own, on standardised data."""
    centre, scale, y_mean, y_std = split.X.mean(0), split.X.std(0), split.y.mean(), split.y.std()
    with tempfile.TemporaryDirectory() as scratch:
        file, script = Path(scratch) / "data.npz", Path(__file__).with_name(worker)
        X, X_test = (split.X - centre) / scale, (split.X_test - centre) / scale
        np.savez(file, X=X, y=(split.y - y_mean) / y_std, X_test=X_test)
        subprocess.run([str(python), "-Wignore", str(script), str(file), *arguments], check=True)
        with np.load(file) as reply:
            mean, std = y_mean + y_std * reply["mean"], y_std * reply["std"]
            return score(mean, std, split.y_test, float(reply["seconds"]))


def mean_of(results: list[Result]) -> Result:
    return Result(*np.mean(results, axis=0))


def gaussian_process(n_inputs: int) -> Pipeline:
    """A Matern 5/2 kernel with a length scale per input, and a noise term."""
    kernel = ConstantKernel() * Matern(np.full(n_inputs, n_inputs**0.5), nu=2.5) + WhiteKernel(0.1)
    return make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))
