"""Checks of the book's claims: errors in a build or a test, and remarks for a reader."""

import os

import numpy as np
from numpy.typing import ArrayLike


def check(holds: ArrayLike, claim: str) -> None:
    """Test a claim of the text. `holds` is a truth value, or an array that must be all true.

    A false claim prints one sentence, and the notebook goes on. Under pytest, or with the
    environment variable BNN_LITE_STRICT=1 as in `make book`, it raises AssertionError.

    >>> check(0.1 < 0.2, "the penalty lowers the test error")
    """
    truth = np.asarray(holds)
    if truth.dtype != bool:
        raise TypeError(f"check needs truth values, such as a < b, but was given {truth.dtype}.")
    if truth.size == 0 or not truth.all():
        _object(claim, "" if truth.size else "There was nothing to check.")


def check_close(
    actual: ArrayLike, expected: ArrayLike, claim: str, *, rtol: float = 1e-7, atol: float = 0.0
) -> None:
    """Test, as `check` does, that no entry is off by more than `atol + rtol * abs(expected)`.

    The shapes must be equal, unless one side is a single number. NaN is close to nothing.

    >>> check_close(0.1 + 0.2, 0.3, "the two sums agree")
    """
    a, b = np.asarray(actual), np.asarray(expected)
    try:
        np.testing.assert_allclose(a, b, rtol, atol, equal_nan=False)
    except AssertionError as difference:
        detail = str(difference)
    else:
        if a.size and b.size and (a.shape == b.shape or 1 in (a.size, b.size)):
            return
        detail = f"The shapes are {a.shape} and {b.shape}."
    _object(claim, detail)


def _object(claim: str, detail: str) -> None:
    # pytest sets its variable in the process that starts nbval's kernels, which inherit it.
    if os.environ.get("BNN_LITE_STRICT") == "1" or "PYTEST_CURRENT_TEST" in os.environ:
        raise AssertionError(f"This claim does not hold: {claim}.\n{detail}".strip())
    print(f"With your numbers, this claim of the text does not hold: {claim}.")
