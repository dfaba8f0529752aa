"""Read a model file of format 1 into today's records, so that it gives the answers that it gave."""

from typing import Any

import numpy as np

from bnn_lite._arrays import Array, Integers
from bnn_lite.estimators.committee import Committee
from bnn_lite.estimators.domain import Domain
from bnn_lite.estimators.encoding import Encoding
from bnn_lite.estimators.fitted import Fitted, Targets
from bnn_lite.estimators.scaling import Scaling
from bnn_lite.estimators.spread import Curve, Spread
from bnn_lite.inference.factors import GaussNewton
from bnn_lite.inference.linearised import Predictor
from bnn_lite.model.deep import DeepNetwork
from bnn_lite.model.likelihoods import GaussianNoise, Logistic, Softmax


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    shares, voters = zip(*state["_committee"], strict=True)
    n_inputs, n_outputs = state["n_features_in_"], voters[0].model.n_outputs
    noise = np.zeros(n_outputs)
    if "_errors" in state:
        spreads, least_scale, heavy_tails = state["_errors"]
        noise += sum(w / voter.likelihood.beta for w, voter in state["_committee"])
        noise = noise.clip(least_scale**2)
        plain = (0.0, (), 3.0 if least_scale else np.inf, 0.0)
        parts = [spread or plain for spread in spreads or [None] * n_outputs]
        spreads = tuple(Spread(a, b, nu if heavy_tails else np.inf, c) for a, b, nu, c in parts)
        bounds = np.outer([-np.inf, np.inf], np.ones(n_outputs))
        flags = state["_is_logged"], state["_flat"]
        state["_targets"] = Targets(state["_target_scaling"], spreads, bounds, *flags)
    # With no range, nothing is added to the bars beyond it, as nothing was.
    zeros = np.zeros(n_inputs)
    encoding = Encoding(zeros.astype(int), np.empty(0, int), state["_scaling"], zeros, zeros)
    committee = Committee(np.array(shares), voters, len(voters), noise)
    relevances = np.tile(state["relevances_"], (n_outputs, 1))
    return state | {"_fitted": Fitted({}, encoding, committee, relevances, state["_domain"])}


def _spread(
    columns: Integers,
    low: Array,
    high: Array,
    scaling: Scaling,
    theta: Array,
    nu: float,
    familiar: float,
) -> tuple[float, tuple[Curve, ...], float, float]:
    """The factor's logarithm was a parabola in each column: a B-spline with no inner knot."""
    slopes = theta[:-1] * scaling.varies / scaling.scale
    level, curves = theta[-1] - slopes @ scaling.centre, []
    for j, lo, hi, a, b in zip(
        [*columns.tolist(), -1], low, high, *slopes.reshape(2, -1), strict=True
    ):
        points = [a * lo + b * lo**2, a * (lo + hi) / 2 + b * lo * hi, a * hi + b * hi**2]
        if lo < hi:
            curves.append(Curve(j, np.repeat([lo, hi], 3), np.array(points)))
    return level, tuple(curves), nu, familiar


_UNCHANGED = Predictor, DeepNetwork, GaussNewton, Scaling, Domain, GaussianNoise, Logistic, Softmax
RECORDS: dict[str, Any] = {
    **{kind.__name__: kind for kind in _UNCHANGED},
    "Voters": tuple,
    "Errors": lambda *fields: fields,
    "Spread": _spread,
}
