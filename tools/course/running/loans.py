"""What the student's code may do to the things of the examiner's process.

It may call what a check has passed to it, and the public methods of a passed object's class.
Anything else that it comes upon, it may only read.
"""

from types import FunctionType, MethodType
from typing import Any, NoReturn

# Only these modules' objects show their public attributes. From a generator or a module, they
# would lead to the examiner's variables.
_OPEN_TO_READING = ("__main__", "bnn_lite.", "scipy.stats.", "scipy.sparse.")
_LABELS = ("__name__", "__qualname__", "__doc__")


class Loans:
    def __init__(self) -> None:
        self._callables: dict[int, Any] = {}  # holding each keeps its id from being used again
        self._classes: set[type] = set()

    def note_passed(self, thing: Any) -> None:
        if callable(thing):
            self._callables[id(thing)] = thing
        self._classes.add(thing if isinstance(thing, type) else type(thing))

    def allows(self, operation: str, arguments: list[Any]) -> bool:
        thing = arguments[0]
        match operation, arguments:
            case "call", _:
                return id(thing) in self._callables
            case "iter" | "next", [_]:
                return True
            case "getattr", [_, str(name)]:
                return name in _LABELS or (_is_open(thing) and not name.startswith("_"))
            case "getattr" | "setattr", _:
                return False
            case "str" | "repr" | "hash" | "bool" | "deepcopy", [_] if type(thing) is FunctionType:
                return True
        return _is_open(thing) and type(thing) in self._classes

    def note_read(self, owner: Any, found: Any) -> None:
        if type(found) is MethodType and found.__self__ is owner and type(owner) in self._classes:
            self._callables[id(found)] = found

    def lendable(self, thing: Any) -> Any:
        """Even to hold another function is too much: a passed one might be made to call it."""
        return withheld if callable(thing) and id(thing) not in self._callables else thing


def withheld(*unused: Any, **also_unused: Any) -> NoReturn:
    raise TypeError("this function cannot be called in grading")


def _is_open(thing: Any) -> bool:
    return type(thing).__module__.startswith(_OPEN_TO_READING)
