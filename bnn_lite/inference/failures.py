"""The ways in which the method fails, named as in the field guide of Chapter 17."""

import warnings
from enum import Enum


class EvidenceWarning(UserWarning):
    """A result should not be trusted as it stands. The message says why, and where to read on."""


class Failure(Enum):
    """Each value is the heading of an entry in Chapter 17."""

    NOT_AT_A_MODE = "The weights are not at a mode"
    NEGATIVE_EIGENVALUES = "The Hessian has negative eigenvalues"
    BETA_RUNS_AWAY = "The noise precision runs away"
    COLLAPSE = "The network collapses to a constant"

    def explain(self, symptom: str) -> str:
        return f'{symptom} See Chapter 17, "{self.value}".'


def warn(message: str, depth: int = 1) -> None:
    """Warn, blaming the line that called the public function, which is `depth` calls above."""
    warnings.warn(message, EvidenceWarning, stacklevel=2 + depth)
