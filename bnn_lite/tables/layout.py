"""How a table's columns became a model's inputs. The model carries this, so `save` stores it."""

from typing import TypedDict

import pandas as pd

from bnn_lite.spreadsheets import TableError

DAYS, TRUTH = "days since 1970", "1 for TRUE and 0 for FALSE"  # the units that are not written


class Layout(TypedDict):
    """Plain values only. These keys are part of the saved file's format."""

    target: str
    units: dict[str, str]  # of each numeric input; in brackets if it came from a row of units
    ranges: dict[str, list[float]]
    categories: dict[str, list[str]]
    missing: list[str]
    match_case: bool


def encoded(values: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Return the numeric inputs, and then zeros and ones for each category, or NaN for a gap."""
    parts = [values[list(layout["units"])].astype(float)]
    for name, known in layout["categories"].items():
        ones = pd.get_dummies(values[name].astype(pd.CategoricalDtype(known)), name, dtype=float)
        parts.append(ones.mask(values[name].isna(), axis=0))
    X = pd.concat(parts, axis=1)
    if len(twice := X.columns[X.columns.duplicated()]):
        raise TableError(f"A category and a column would both be {twice[0]!r}. Rename the column.")
    return pd.DataFrame(X.to_numpy(), columns=X.columns)  # in one block, however many columns
