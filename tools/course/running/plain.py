"""Write values as plain data, and read them back without running anything that they name."""

import base64
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset, deque)}
_MAPPINGS: dict[type, type] = {
    dict: dict,
    defaultdict: dict,
    OrderedDict: OrderedDict,
    Counter: Counter,
}
_MADE_FROM_PARTS: dict[type, Callable[[Any], list[Any]]] = {
    complex: lambda number: [number.real, number.imag],
    Fraction: lambda number: [number.numerator, number.denominator],
    Decimal: lambda number: [str(number)],
    range: lambda span: [span.start, span.stop, span.step],
    slice: lambda span: [span.start, span.stop, span.step],
}
_BY_NAME: dict[str, Any] = {k.__name__: k for k in (*_MAPPINGS.values(), *_MADE_FROM_PARTS)}
_ARRAY_KINDS = "biufcmMSU"  # every kind of array that holds no pointer
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


def encode(value: Any, refer: Callable[[Any], Any]) -> Any:
    """Return what JSON can hold. `refer` gives a stand-in for anything that is not data."""

    def each(items: Any) -> list[Any]:
        return [encode(item, refer) for item in items]

    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is list:
        return each(value)
    if issubclass(kind, np.ndarray | np.generic) and not np.ma.isMaskedArray(value):
        array = np.asarray(value)
        if array.dtype.kind in _ARRAY_KINDS:
            is_scalar = issubclass(kind, np.generic)
            return {"array": [array.dtype.str, array.shape, _text(array.tobytes()), is_scalar]}
        if array.dtype.kind == "O":
            return {"objects": [array.shape, each(array.flat)]}
    if kind in _COLLECTIONS.values():
        return {"collection": [kind.__name__, each(value)]}
    if kind in _MAPPINGS:
        return {"mapping": [_MAPPINGS[kind].__name__, each(value), each(value.values())]}
    if kind in _MADE_FROM_PARTS:
        return {"parts": [kind.__name__, each(_MADE_FROM_PARTS[kind](value))]}
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return {"named": [kind.__name__, value._fields, each(value)]}
    if kind is bytes:
        return {"bytes": [_text(value)]}
    if issubclass(kind, Path):
        return {"path": [str(value)]}
    if value is Ellipsis:
        return {"ellipsis": []}
    if kind is np.random.Generator:
        return {"generator": each([value.bit_generator.state])}
    if kind is np.random.RandomState:
        return {"legacy": each([value.get_state()])}
    if kind.__module__.startswith("pandas") and kind.__name__ == "Series":
        return {"series": each([value.to_numpy(), list(value.index), value.name])}
    if kind.__module__.startswith("pandas") and kind.__name__ == "DataFrame":
        columns = {name: column.to_numpy() for name, column in value.items()}
        return {"frame": each([columns, list(value.index)])}
    return {"reference": [refer(value)]}


def decode(data: Any, resolve: Callable[[Any], Any]) -> Any:
    """Undo `encode`. `data` may come from anyone: what is malformed raises an exception."""

    def each(items: list[Any]) -> list[Any]:
        return [decode(item, resolve) for item in items]

    match data:
        case list():
            return each(data)
        case {"array": [dtype, shape, content, is_scalar]} if np.dtype(dtype).kind in _ARRAY_KINDS:
            array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
            return array[()] if is_scalar else array
        case {"objects": [shape, items]}:
            return np.fromiter(each(items), object, len(items)).reshape(shape)
        case {"collection": [name, items]}:
            return _COLLECTIONS[name](each(items))
        case {"mapping": [name, keys, values]}:
            return _BY_NAME[name](dict(zip(each(keys), each(values), strict=True)))
        case {"parts": [name, parts]}:
            return _BY_NAME[name](*each(parts))
        case {"named": [name, fields, items]}:
            return namedtuple(name, fields, rename=True)(*each(items))
        case {"bytes": [content]}:
            return base64.b64decode(content)
        case {"path": [text]}:
            return Path(text)
        case {"ellipsis": []}:
            return Ellipsis
        case {"generator": [state]}:
            return _generator(decode(state, resolve))
        case {"legacy": [state]}:
            (legacy := np.random.RandomState()).set_state(decode(state, resolve))
            return legacy
        case {"series": [_, _, _] as parts}:
            import pandas as pd  # slow to load, and seldom needed

            values, index, name = each(parts)
            return pd.Series(values, index, name=name)
        case {"frame": [_, _] as parts}:
            import pandas as pd

            return pd.DataFrame(*each(parts))
        case {"reference": [reference]}:
            return resolve(reference)
        case dict():
            raise ValueError("this is not plain data")
    return data


def overwrite(original: Any, changed: Any) -> None:
    """Repeat on our own argument what a function did to its copy."""
    if type(original) is np.random.Generator:
        original.bit_generator.state = changed.bit_generator.state
    elif type(original) is np.random.RandomState:
        original.set_state(changed.get_state())
    elif isinstance(original, np.ndarray):
        original[...] = changed
    elif isinstance(original, tuple):
        for item, changed_item in zip(original, changed, strict=True):
            overwrite(item, changed_item)
    elif isinstance(original, list | deque):
        original.clear()
        original.extend(changed)
    elif isinstance(original, dict | set):
        original.clear()
        original.update(changed)
    elif type(original).__module__.startswith("pandas"):
        original.__init__(changed)


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _generator(state: dict[str, Any]) -> np.random.Generator:
    if state["bit_generator"] not in _BIT_GENERATORS:
        raise ValueError("this is no generator of NumPy's")
    source = getattr(np.random, state["bit_generator"])()
    source.state = state
    return np.random.Generator(source)
