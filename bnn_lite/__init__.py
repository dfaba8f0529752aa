"""Bayesian neural networks by MacKay's evidence framework: the library behind the book.

The public names are those in `__all__`, here and in the modules `datasets`, `kocadagli`,
`plotting`, `report`, `sampling` and `tables`. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bnn_lite.estimators.committee import Member
from bnn_lite.inference.evidence import (
    Configuration,
    Hyperparameters,
    Process,
    maximise_evidence,
    reestimate,
)
from bnn_lite.inference.failures import EvidenceWarning
from bnn_lite.inference.laplace import EvidenceTerms, Laplace
from bnn_lite.inference.optimizers import (
    DivergenceError,
    Run,
    bfgs,
    conjugate_gradients,
    gradient_descent,
    levenberg_marquardt,
    stochastic_descent,
)
from bnn_lite.inference.posterior import Posterior, empirical_risk
from bnn_lite.inference.stopping import Search, StoppingRule, hoeffding_interval, train_by_evidence
from bnn_lite.model.activations import RELU, TANH, Activation
from bnn_lite.model.deep import DeepNetwork
from bnn_lite.model.likelihoods import GaussianNoise, Likelihood, Logistic, Prediction, Softmax
from bnn_lite.model.models import LinearModel, Model
from bnn_lite.model.network import Network
from bnn_lite.model.priors import GaussianPrior, input_groups, layer_groups

if TYPE_CHECKING:
    from bnn_lite.estimators import BayesianMLPClassifier, BayesianMLPRegressor, load, save

__all__ = [
    "RELU",
    "TANH",
    "Activation",
    "BayesianMLPClassifier",
    "BayesianMLPRegressor",
    "Configuration",
    "DeepNetwork",
    "DivergenceError",
    "EvidenceTerms",
    "EvidenceWarning",
    "GaussianNoise",
    "GaussianPrior",
    "Hyperparameters",
    "Laplace",
    "Likelihood",
    "LinearModel",
    "Logistic",
    "Member",
    "Model",
    "Network",
    "Posterior",
    "Prediction",
    "Process",
    "Run",
    "Search",
    "Softmax",
    "StoppingRule",
    "bfgs",
    "conjugate_gradients",
    "empirical_risk",
    "gradient_descent",
    "hoeffding_interval",
    "input_groups",
    "layer_groups",
    "levenberg_marquardt",
    "load",
    "maximise_evidence",
    "reestimate",
    "save",
    "stochastic_descent",
    "train_by_evidence",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import these on first use: the mathematics need not wait for scikit-learn or pyplot."""
        if name in ("datasets", "kocadagli", "plotting", "report", "sampling", "tables"):
            return import_module(f"bnn_lite.{name}")
        if name in ("BayesianMLPClassifier", "BayesianMLPRegressor", "load", "save"):
            return getattr(import_module("bnn_lite.estimators"), name)
        raise AttributeError(f"module 'bnn_lite' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
