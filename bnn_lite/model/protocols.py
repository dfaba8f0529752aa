"""Call the optional methods of `Model` and `Likelihood`, which a reader's class may lack."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

_Owner = TypeVar("_Owner")
_Result = TypeVar("_Result")
_Rest = ParamSpec("_Rest")


def ask(
    owner: _Owner,
    default: Callable[Concatenate[_Owner, _Rest], _Result],
    *args: _Rest.args,
    **kwargs: _Rest.kwargs,
) -> _Result:
    """Call the owner's method of the same name as `default`, or `default` if it has none."""
    # Looking at the class keeps a wrapper's __getattr__ from answering for the wrapped object.
    if hasattr(type(owner), default.__name__):
        return getattr(owner, default.__name__)(*args, **kwargs)
    return default(owner, *args, **kwargs)


def has_shortcut(owner: object, shortcut: str, *originals: str) -> bool:
    """Say whether the owner has the method, and no subclass has since redefined its originals."""
    for cls in type(owner).__mro__:
        if shortcut in vars(cls):
            return True
        if any(name in vars(cls) for name in originals):
            break
    return False


def check_instance(value: object, name: str, method: str, example: str) -> None:
    """Refuse a class, a string, or an argument that is in another's place."""
    if isinstance(value, type) or not callable(getattr(value, method, None)):
        given = f"the class {value.__name__}" if isinstance(value, type) else type(value).__name__
        raise TypeError(f"{name} must be an object such as {example}, but got {given}.")
