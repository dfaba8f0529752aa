"""Call functions and use objects that live in another process.

Data crosses as a copy. Anything else stays where it is, and the other side gets a `Remote`.
"""

import copy
import json
import operator
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tools.course.running import plain
from tools.course.running.channel import Channel, Frame

_BINARY = ["add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and_", "or_"]
_OTHERS = ["eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert", "index"]
_OTHERS += ["getitem", "setitem", "delitem", "contains"]
_SPECIAL: dict[str, Callable[..., Any]] = {
    **{name.rstrip("_"): getattr(operator, name) for name in _BINARY + _OTHERS},
    **{f.__name__: f for f in (bool, int, float, str, repr, format, len, iter, next, hash)},
    "copy": copy.copy,
    "setattr": setattr,
    "instancecheck": lambda kind, thing: isinstance(thing, kind),
}
_OPERATIONS: dict[str, Callable[..., Any]] = _SPECIAL | {
    "call": operator.call,
    "getattr": getattr,
    "array": np.asarray,
    "deepcopy": copy.deepcopy,
}


class Raised(Exception):
    """A second base of every exception that the other process raised."""

    _number: Any = None


class Remote:
    """Stands for an object of the other process."""

    __slots__ = ("_lineage", "_number", "_peer")
    __array_priority__ = 1  # so that an array on the left of an operator leaves it to us

    def __init__(self, peer: "Peer", number: int, lineage: list[list[str]]) -> None:
        for name, value in {"_peer": peer, "_number": number, "_lineage": lineage}.items():
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name == "__wrapped__":
            return self._peer.as_written(self)
        # NumPy would take a memory address from an attribute such as `__array_interface__`.
        if name.startswith("__") and name not in ("__name__", "__qualname__", "__dict__"):
            raise AttributeError(name)
        return self._peer.ask("getattr", self, name)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        if type(array := self._peer.ask("array", self)) is not np.ndarray:
            raise TypeError("this object is no array")
        return np.asarray(array, dtype)

    def __deepcopy__(self, memo: object) -> Any:
        return self._peer.ask("deepcopy", self)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Let `isinstance` recognise a subclass of a class that both processes have."""
        return self._peer.nearest(self._lineage, object)


class RemoteFunction(Remote):
    __slots__ = ()
    __doc__ = property(lambda self: self._peer.ask("getattr", self, "__doc__"))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._peer.ask("call", self, *arguments, **keywords)


def _forward(name: str) -> None:
    setattr(Remote, f"__{name}__", lambda self, *rest: self._peer.ask(name, self, *rest))
    if name in _BINARY or f"{name}_" in _BINARY:
        setattr(Remote, f"__r{name}__", lambda self, other: self._peer.ask(name, other, self))


for _name in _SPECIAL:
    _forward(_name)


class Peer:
    """One end of the conversation. A call may be answered by a call back, to any depth."""

    def __init__(self, channel: Channel, own_names: Mapping[str, Any]) -> None:
        self._channel, self._own_names = channel, own_names
        self._lent: dict[int, Any] = {}
        self._borrowed: dict[int, Remote] = {}
        self._raised: dict[int, BaseException] = {}

    def ask(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        given = [*arguments, *keywords.values()]
        values = plain.encode(given, self.hand_over)
        request = {"operation": operation, "values": values, "keywords": [*keywords]}
        reply = self.exchange(request)
        while "operation" in reply:
            reply = self.exchange(self.reply_to(reply))
        return self.conclude(reply, given)

    def serve(self, frame: Frame) -> None:
        self._channel.send(Frame.of(self.reply_to(frame.message()), for_peer=True))

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        self._channel.send(Frame.of(message, for_peer=True))
        return self._channel.receive().message()

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        return _OPERATIONS[operation](*arguments, **keywords)

    def conclude(self, reply: dict[str, Any], given: list[Any]) -> Any:
        """Repeat what was done to the arguments, and return the result or raise the error."""
        for place, changed in reply["changed"]:
            plain.overwrite(given[place], self.decode(changed))
        if "error" in reply:
            raise self._error(reply["error"])
        return given[reply["same"]] if "same" in reply else self.decode(reply["value"])

    def encode(self, value: Any) -> Any:
        return plain.encode(value, self.refer)

    def decode(self, data: Any) -> Any:
        return plain.decode(data, self._resolve)

    def refer(self, thing: Any) -> dict[str, Any]:
        if is_remote(thing):
            return {"yours": thing._number}
        self._lent[id(thing)] = thing
        return {"mine": id(thing), "callable": callable(thing), "lineage": _lineage(thing)}

    def hand_over(self, thing: Any) -> dict[str, Any]:
        """Refer to something that we pass as an argument."""
        return self.refer(thing)

    def nearest(self, lineage: list[list[str]], base: type) -> type:
        """Return the first of these classes that this process has loaded, or else `base`."""
        for module, name in lineage:
            loaded = vars(sys.modules[module]) if sys.modules.get(module) else {}
            found = (self._own_names if module == "__main__" else loaded).get(name)
            if issubclass(type(found), type) and issubclass(found, base):  # type: ignore[arg-type]
                return found  # type: ignore[return-value]
        return base

    def as_written(self, function: Remote) -> Any:
        """Return a function whose source `inspect` may show in place of this one's."""
        raise AttributeError("__wrapped__")

    def _resolve(self, reference: dict[str, Any]) -> Any:
        if "yours" in reference:
            return self._lent[reference["yours"]]
        if (number := reference["mine"]) not in self._borrowed:
            kind = RemoteFunction if reference["callable"] else Remote
            self._borrowed[number] = kind(self, number, reference["lineage"])
        return self._borrowed[number]

    def reply_to(self, request: dict[str, Any]) -> dict[str, Any]:
        reply: dict[str, Any] = {}
        given, before = [], []
        try:
            given = self.decode(request["values"])
            before = [json.dumps(self.encode(value)) for value in given]
            n_positional = len(given) - len(request["keywords"])
            keywords = dict(zip(request["keywords"], given[n_positional:], strict=True))
            result = self.perform(request["operation"], given[:n_positional], keywords)
            reply["value"] = self.encode(result)
            if same := [place for place, value in enumerate(given) if value is result]:
                reply["same"] = same[0]
        except (Exception, SystemExit) as error:
            reply["error"] = self._describe(error)
        after = enumerate(map(self.encode, given[: len(before)]))
        return reply | {"changed": [(n, now) for n, now in after if json.dumps(now) != before[n]]}

    def _describe(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, Raised):
            return {"yours": error._number}
        self._raised[id(error)] = error
        simple = [a for a in error.args if type(a) in (str, int, float)]
        said = {"message": message_of(error), "arguments": self.encode(simple)}
        return {"mine": id(error), "lineage": _lineage(error), **said}

    def _error(self, said: dict[str, Any]) -> BaseException:
        """An exception that comes back is the very one that left."""
        if "yours" in said:
            return self._raised[said["yours"]]
        lineage, message = said["lineage"], str(said["message"])
        bases = Raised, self.nearest(lineage, Exception)
        own = {"__str__": lambda _: message, "_number": said["mine"]}
        kind: Any = type(str(lineage[0][1]), bases, own)
        error: BaseException = kind.__new__(kind)
        error.args = self.decode(said["arguments"])
        return error


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # as for an integer of many thousand digits
        return ""


def is_remote(thing: Any) -> bool:
    return issubclass(type(thing), Remote)


def _lineage(thing: Any) -> list[list[str]]:
    return [[kind.__module__, kind.__name__] for kind in type(thing).__mro__]
