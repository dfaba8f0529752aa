# The checks below call `expect`. Run this cell; there is no need to read it.
import numpy as np
from numpy.typing import ArrayLike


class CheckFailed(AssertionError):
    """An answer is wrong. The message never holds the expected value."""


def expect(
    got: ArrayLike,
    wanted: ArrayLike,
    what: str,
    mistakes: dict[str, ArrayLike] | None = None,
    tolerance: float = 1e-6,
) -> None:
    """Compare with `wanted`. `mistakes` maps a hint to the value that earns it."""
    if got is None:
        raise CheckFailed(f"{what} is None: is a `return` missing?")
    value, shape = np.asarray(got, dtype=float), np.shape(wanted)

    def equals(other: ArrayLike) -> bool:
        same_shape = value.shape == np.shape(other)
        return same_shape and np.allclose(value, other, tolerance, tolerance)

    if equals(wanted):
        return
    for hint, mistaken in (mistakes or {}).items():
        if equals(mistaken):
            raise CheckFailed(f"{what}: {hint}")
    if value.shape != shape:
        raise CheckFailed(f"{what} has shape {value.shape}, but should have {shape}.")
    if not np.isfinite(value).all():
        raise CheckFailed(f"{what} holds nan or inf: does something overflow?")
    raise CheckFailed(f"{what} has the wrong value.")
