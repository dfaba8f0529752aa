"""Bayesian neural networks by MacKay's evidence framework: the library behind the book.

The public names are those in `__all__`, here and in the modules `datasets`, `kocadagli`,
`plotting`, `report`, `sampling` and `tables`. Everything else is private.

A name is imported on first use, so the mathematics does not wait for scikit-learn, nor a
spreadsheet for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_MODULES = ("datasets", "kocadagli", "plotting", "report", "sampling", "tables")
_PUBLIC = {
    "model.activations": "Activation RELU TANH",
    "model.deep": "DeepNetwork",
    "model.likelihoods": "GaussianNoise Likelihood Logistic Prediction Softmax",
    "model.models": "LinearModel Model",
    "model.network": "Network",
    "model.priors": "GaussianPrior input_groups layer_groups",
    "inference.evidence": "Configuration Hyperparameters Process maximise_evidence reestimate",
    "inference.failures": "EvidenceWarning",
    "inference.laplace": "EvidenceTerms Laplace",
    "inference.optimizers": """DivergenceError Run bfgs conjugate_gradients gradient_descent
        levenberg_marquardt stochastic_descent""",
    "inference.posterior": "Posterior empirical_risk",
    "inference.stopping": "Search StoppingRule hoeffding_interval train_by_evidence",
    "estimators": "BayesianMLPClassifier BayesianMLPRegressor load save",
    "estimators.committee": "Member",
}

if TYPE_CHECKING:
    # Type checkers and editors do not run `__getattr__`.
    # ruff: noqa: F403
    from bnn_lite.estimators import *
    from bnn_lite.estimators.committee import *
    from bnn_lite.inference.evidence import *
    from bnn_lite.inference.failures import *
    from bnn_lite.inference.laplace import *
    from bnn_lite.inference.optimizers import *
    from bnn_lite.inference.posterior import *
    from bnn_lite.inference.stopping import *
    from bnn_lite.model.activations import *
    from bnn_lite.model.deep import *
    from bnn_lite.model.likelihoods import *
    from bnn_lite.model.models import *
    from bnn_lite.model.network import *
    from bnn_lite.model.priors import *
else:
    _HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"bnn_lite.{name}")
        if name in _HOMES:
            return getattr(import_module(f"bnn_lite.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'bnn_lite' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES, *__all__})
