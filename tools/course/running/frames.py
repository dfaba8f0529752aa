"""Take pandas' objects apart into plainer values, and put them together again.

pandas is slow to load and seldom needed, so each function imports it.
"""

from contextlib import suppress
from typing import Any

import numpy as np


def parts(value: Any) -> tuple[str, list[Any]] | None:
    """Return the name of a maker and its arguments, or nothing for what is not data."""
    import pandas as pd

    match value:
        case pd.DataFrame():
            columns = [_values(column) for _, column in value.items()]
            return "frame", [columns, value.index, value.columns]
        case pd.Series():
            return "series", [_values(value), value.index, value.name]
        case pd.MultiIndex():
            return "levels", [list(value.levels), list(value.codes), list(value.names)]
        case pd.RangeIndex():
            return "range", [value.start, value.stop, value.step, value.name]
        case pd.DatetimeIndex() | pd.TimedeltaIndex():
            return "times", [_values(value), value.name, value.freqstr]
        case pd.Index():
            return "index", [_values(value), value.name]
        case pd.Categorical():
            return "categories", [value.codes, value.categories, value.ordered]
        case pd.arrays.DatetimeArray() if value.tz:
            return "zoned", [value.tz_convert(None).to_numpy(), value.tz]
        case pd.api.extensions.ExtensionArray():
            return "column", [list(value), str(value.dtype)]
        case pd.Timestamp():
            return "moment", [value.to_datetime64(), value.tz]
        case pd.Timedelta():
            return "duration", [value.to_timedelta64()]
        case pd.Period():
            return "period", [value.ordinal, value.freqstr]
        case pd.Interval():
            return "interval", [value.left, value.right, value.closed]
    return ("missing", [value is pd.NaT]) if value is pd.NA or value is pd.NaT else None


def make(kind: str, given: list[Any]) -> Any:
    """Undo `parts`."""
    import pandas as pd

    match kind, given:
        case "frame", [columns, index, names]:
            series = {n: pd.Series(values, dtype=values.dtype) for n, values in enumerate(columns)}
            return pd.DataFrame(series, range(len(index))).set_axis(index).set_axis(names, axis=1)
        case "series", [values, index, name]:
            return pd.Series(values, index, values.dtype, name)
        case "levels", [levels, codes, names]:
            return pd.MultiIndex(levels, codes, names=names)
        case "range", [start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case "times", [values, name, step]:
            index = pd.Index(values, name=name)
            with suppress(ValueError):  # a step with its own holidays is more than its name
                index.freq = step
            return index
        case "index", [values, name]:
            return pd.Index(values, values.dtype, name=name, tupleize_cols=False)
        case "categories", [codes, names, ordered]:
            return pd.Categorical.from_codes(codes, names, ordered)
        case "zoned", [universal, zone]:
            return pd.array(universal).tz_localize("UTC").tz_convert(zone)
        case "column", [items, dtype]:
            return pd.array(items, dtype)
        case "moment", [universal, zone]:
            return pd.Timestamp(universal).tz_localize("UTC").tz_convert(zone)
        case "duration", [length]:
            return pd.Timedelta(length)
        case "period", [ordinal, step]:
            return pd.Period(ordinal=ordinal, freq=step)
        case "interval", [left, right, closed]:
            return pd.Interval(left, right, closed)
        case "missing", [is_a_time]:
            return pd.NaT if is_a_time else pd.NA
    raise ValueError("this is nothing of pandas'")


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
