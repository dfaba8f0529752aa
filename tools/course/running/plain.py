"""Write values as plain data, and read them back without running anything that they name."""

import base64
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from tools.course.running import frames

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset, deque)}
_MAPPINGS = (dict, OrderedDict, Counter)
_MADE_FROM_PARTS: dict[type, Callable[[Any], list[Any]]] = {
    complex: lambda number: [number.real, number.imag],
    Fraction: lambda number: [number.numerator, number.denominator],
    Decimal: lambda number: [str(number)],
    range: lambda span: [span.start, span.stop, span.step],
    slice: lambda span: [span.start, span.stop, span.step],
    date: lambda day: [day.year, day.month, day.day],
    time: lambda at: [at.hour, at.minute, at.second, at.microsecond, at.tzinfo],
    datetime: lambda at: [*at.timetuple()[:6], at.microsecond, at.tzinfo],
    timedelta: lambda span: [span.days, span.seconds, span.microseconds],
    timezone: lambda zone: [zone.utcoffset(None)],
    ZoneInfo: lambda zone: [zone.key],
}
_BY_NAME: dict[str, Any] = {kind.__name__: kind for kind in (*_MAPPINGS, *_MADE_FROM_PARTS)}
# Both processes have these, and they can only compute.
_COMMON: dict[str, Any] = {k.__name__: k for k in (bool, int, float, str, list, dict, set, tuple)}
_COMMON |= {f"np.{name}": f for name, f in vars(np).items() if type(f) is np.ufunc}
_COMMON_NAMES = {id(thing): name for name, thing in _COMMON.items()}
_ARRAY_KINDS = "biufcmMSU"  # every kind of array that holds no pointer
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


def encode(value: Any, refer: Callable[[Any], Any]) -> Any:
    """Return what JSON can hold. `refer` gives a stand-in for anything that is not data."""

    def each(items: Any) -> list[Any]:
        return [encode(item, refer) for item in items]

    kind = type(value)
    if kind is int and value.bit_length() > 64:  # Python limits a decimal's length
        return {"integer": [hex(value)]}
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
        return {"mapping": [kind.__name__, each(value), each(value.values())]}
    if kind is defaultdict:
        return {"defaults": each([value.default_factory, dict(value)])}
    if id(value) in _COMMON_NAMES:
        return {"common": [_COMMON_NAMES[id(value)]]}
    if kind in _MADE_FROM_PARTS:
        return {"parts": [kind.__name__, each(_MADE_FROM_PARTS[kind](value))]}
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        if "_original" in vars(kind):
            return {"reference": [refer(value._original[0])]}
        added = {name for name in dir(kind) if name[0] != "_"} - {*dir(tuple), *value._fields}
        original = [{"reference": [refer(value)]}] if added else []
        return {"named": [kind.__name__, value._fields, each(value), original]}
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
    if kind.__module__.startswith("pandas") and (found := frames.parts(value)):
        return {"pandas": [found[0], each(found[1])]}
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
        case {"integer": [digits]}:
            return int(digits, 16)
        case {"defaults": [_, _] as parts}:
            return defaultdict(*each(parts))
        case {"common": [name]}:
            return _COMMON[name]
        case {"named": [name, fields, items, original]}:
            return _named(name, fields, each(original))(*each(items))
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
        case {"pandas": [name, parts]}:
            return frames.make(name, each(parts))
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


def _named(name: str, fields: list[str], original: list[Any]) -> Any:
    """Make a named tuple's class. Any methods of its own stay with the `original`."""

    def fetch(_: Any, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return original[0].__getattr__(attribute)  # which only a stand-in has

    kind = namedtuple(name, fields, rename=True)  # type: ignore[misc]
    return type(name, (kind,), {"_original": original, "__getattr__": fetch}) if original else kind


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _generator(state: dict[str, Any]) -> np.random.Generator:
    if state["bit_generator"] not in _BIT_GENERATORS:
        raise ValueError("this is no generator of NumPy's")
    source = getattr(np.random, state["bit_generator"])()
    source.state = state
    return np.random.Generator(source)
