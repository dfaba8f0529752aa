"""How well the estimators predict with their defaults."""

import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bnn_lite import BayesianMLPClassifier, BayesianMLPRegressor, EvidenceWarning
from bnn_lite.report import Prose, table
from tools.benchmarks import problems
from tools.benchmarks.measure import cpu_seconds, elsewhere, gaussian_process, mean_of, regress

_N_SPLITS = dict.fromkeys(problems.UCI_SETS, 20) | {"power": 2}
_CLASSIFICATION_RUNS = {
    "iris": 10,
    "wine": 10,
    "breast_cancer": 10,
    "waveforms": 10,
    "Cancer": 5,
    "Satellite": 1,
}


def uci(folder: Path) -> Prose:
    rows = []
    for name, n_splits in _N_SPLITS.items():
        results = [
            regress(BayesianMLPRegressor(random_state=split), problems.uci(folder, name, split))
            for split in range(n_splits)
        ]
        mean, error = mean_of(results), np.std(results, axis=0, ddof=1) / np.sqrt(n_splits)
        scores = [f"{mean[k]:.3f} ± {error[k]:.3f}" for k in range(2)]
        rows.append([name, *scores, f"{mean.coverage:.1%}", f"{mean.seconds:.1f}"])
    return table(["data", "RMSE", "log-likelihood", "95% interval covers", "seconds"], rows)


def tables(folder: Path) -> Prose:
    rows = []
    for name in problems.TABLES:
        splits, model = problems.published(folder, name), BayesianMLPRegressor(random_state=0)
        model.set_params(log_target=name == "planets")  # whose periods span seven powers of ten
        with warnings.catch_warnings(action="ignore", category=EvidenceWarning):
            mean = mean_of([regress(model, split) for split in splits])
        n_rows = len(splits[0].y) + len(splits[0].y_test)
        rows.append([name, n_rows, mean.rmse, mean.log_likelihood, f"{mean.coverage:.0%}"])
    return table(["table", "rows", "RMSE", "log-likelihood", "95% interval covers"], rows)


def boosting(folder: Path, python: Path) -> Prose:
    """Compare with CatBoost and NGBoost at their defaults, on the first quarter of the splits."""
    rows = []
    for name, n_splits in _N_SPLITS.items():
        splits = [problems.uci(folder, name, split) for split in range(max(n_splits // 4, 1))]
        means = [mean_of([regress(BayesianMLPRegressor(random_state=0), s) for s in splits])]
        for method in ("CatBoost", "NGBoost"):
            means += [mean_of([elsewhere(python, "boosting_worker.py", s, method) for s in splits])]
        cells = [f"{m.rmse:.3f} / {m.log_likelihood:.2f} / {m.seconds:.1f}" for m in means]
        rows.append([name, len(splits), *cells])
    return table(["RMSE / log-likelihood / seconds", "splits", "ours", "CatBoost", "NGBoost"], rows)


def generated() -> Prose:
    rows = []
    for name, (n_rows, n_inputs, *_) in problems.GENERATED.items():
        splits = [problems.generated(name, draw) for draw in range(5 if n_rows < 1000 else 1)]
        ours = mean_of([regress(BayesianMLPRegressor(random_state=0), split) for split in splits])
        theirs = mean_of([regress(gaussian_process(n_inputs), split) for split in splits])
        ratios = [f"{ours.rmse / theirs.rmse:.2f}", f"{ours.seconds / theirs.seconds:.2f}"]
        rows.append([name, n_rows, n_inputs, len(splits), f"{ours.coverage:.0%}", *ratios])
    return table(["problem", "rows", "inputs", "draws", "covers", "RMSE ratio", "time ratio"], rows)


def classifiers() -> Prose:
    rows = []
    for name, n_runs in _CLASSIFICATION_RUNS.items():
        runs = [_classify(problems.classification(name, seed), seed) for seed in range(n_runs)]
        accuracy, seconds, ours, *peers = np.mean(runs, axis=0)
        ratio = f"{ours / min(peers):.2f}"
        rows.append([name, n_runs, f"{accuracy:.1%}", ours, *peers, ratio, f"{seconds:.1f}"])
    header = ["data", "runs", "accuracy", "log loss", "logistic's", "MLP's", "ratio", "seconds"]
    return table(header, rows)


def _classify(split: problems.Split, seed: int) -> list[float]:
    peers = LogisticRegressionCV(scoring="neg_log_loss"), MLPClassifier(random_state=seed)
    ours = BayesianMLPClassifier(random_state=seed)
    models = [ours, *(make_pipeline(StandardScaler(), peer) for peer in peers)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # about the baselines' coming defaults
        seconds = [cpu_seconds(partial(model.fit, split.X, split.y)) for model in models]
    losses = [log_loss(split.y_test, model.predict_proba(split.X_test)) for model in models]
    return [ours.score(split.X_test, split.y_test), seconds[0], *losses]
