"""The lecturer's process. It runs the checks, and none of the student's code.

A name that the student was asked to define is fetched from their process. So their functions run
there, and what they return is compared here.
"""

import ast
import inspect
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tools.course.running import plain
from tools.course.running.channel import Channel
from tools.course.running.loans import Loans, withheld
from tools.course.running.namespace import Namespace
from tools.course.running.peer import Peer, Raised, Remote, is_remote, message_of
from tools.course.running.shell import Shell

# These only fetch a value. Any other operation, such as `==`, lets an object judge itself.
_FETCHING = {"find", "assign", "store", "seterr", "call", "setattr", "array", "getitem", "len"}
_FETCHING |= {"iter", "next", "int", "float", "index", "str", "repr", "format", "hash", "locate"}
_LONGEST_MESSAGE = 100_000
_GENERATORS = (np.random.Generator, np.random.RandomState)


class _Checks(Namespace):
    def __init__(self, shell: Shell, examiner: "Examiner") -> None:
        super().__init__(shell)
        self.examiner = examiner
        self.unshared: dict[str, Any] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.unshared[name] = value

    def __missing__(self, name: str) -> Any:
        if name in self.answers:
            return self.examiner.ask("find", name)
        return super().__missing__(name)


class Examiner(Peer):
    """With `repeats_changes`, what a function does to its arguments is done to the check's own."""

    _failure: BaseException | None

    def __init__(self, channel: Channel, shell: Shell, repeats_changes: bool) -> None:
        self._shell, self._names = shell, _Checks(shell, self)
        self._repeats_changes, self._errors = repeats_changes, np.geterr()
        self._cells: list[str] = []
        self._files = {path.name for path in Path().rglob("*")}
        self._loans = Loans()
        self._begin("given", is_alone=False)
        super().__init__(channel, self._names)

    def note_answer(self, source: str, imports: str, answered: list[str]) -> dict[str, Any]:
        """Take a student's cell as text. A check may rely on what its model answer imports."""
        self._cells.append(source)
        with suppress(ImportError):
            self._names.execute(imports)
        self._names.unshared.clear()
        self._names.give_up(answered)
        return {}

    def examine(self, source: str, part: str, is_alone: bool) -> dict[str, Any]:
        """Run a cell that is `given`, or the `shown` or `hidden` part of a check.

        `is_alone` keeps it from the student's code, which has already crashed or looped there.
        """
        self._begin(part, is_alone)
        try:
            self._names.execute(source)
        except (Exception, SystemExit) as error:
            self._failure = self._failure or error
        with suppress(Exception):
            self._share()
        self._shell.outputs.take()
        report: dict[str, Any] = {"uses": sorted(self._uses), "has_changes": self._has_changes}
        if (failure := self._failure) is None:
            return report | {"passed": True}
        report |= {
            "error": type(failure).__name__,
            "is_the_checks": not isinstance(failure, Raised),
        }
        return report | {"message": message_of(failure)[:_LONGEST_MESSAGE]}

    def ask(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        if self._is_alone:
            raise RuntimeError("the student's code is not run in this cell")
        if operation == "getattr":
            self._uses.add(f".{arguments[1]}")
        elif operation not in _FETCHING:
            self._uses.add(operation)
        if operation == "call":
            self._share()
            self._send_files([*arguments, *keywords.values()])
        return super().ask(operation, *arguments, **keywords)

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        reply = super().exchange(message)
        if self._files:  # the student must not choose which file a check hands over
            said = str([reply.get("value"), reply.get("values"), reply.get("changed")])
            self._files = {name for name in self._files if name not in said}
        return reply

    def conclude(self, reply: dict[str, Any], given: list[Any]) -> Any:
        print(reply.get("printed", ""), end="")
        for name, message in reply.get("warned", []):
            warnings.warn(str(message), self.nearest([["builtins", name]], Warning), stacklevel=1)
        draws = [change for change in reply["changed"] if type(given[change[0]]) in _GENERATORS]
        if draws != reply["changed"]:
            self._has_changes = True
            if not self._repeats_changes:
                reply = {key: reply[key] for key in reply if key != "same"} | {"changed": draws}
        return super().conclude(reply, given)

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Let the student's code use what a check has handed to it, and nothing beyond."""
        if operation == "getattr" and type(arguments[1]) is str and arguments[1] == "__dict__":
            return {}  # `functools.wraps` insists on one
        if not self._loans.allows(operation, arguments):
            raise AttributeError("this cannot be done to a check's object in grading")
        try:
            result = super().perform(operation, arguments, keywords)
        except AssertionError as error:  # it counts, even if the student's code catches it
            if not isinstance(error, Raised):
                self._failure = self._failure or error
            raise
        if operation == "getattr":
            self._loans.note_read(arguments[0], result)
        return result

    def hand_over(self, thing: Any) -> dict[str, Any]:
        # What their code came upon and returned must not gain rights by being passed on.
        if not is_remote(thing) and id(thing) not in self._lent:
            self._loans.note_passed(thing)
        return self.refer(thing)

    def refer(self, thing: Any) -> dict[str, Any]:
        if type(thing) is ModuleType:
            raise TypeError("a module cannot be handed to an answer in grading")
        return super().refer(thing if is_remote(thing) else self._loans.lendable(thing))

    def as_written(self, function: Remote) -> Any:
        """Find the definition in the notebook's text, which its code cannot alter."""
        cell, name, line = self.ask("locate", function)
        for source in self._cells:
            with suppress(SyntaxError, ValueError):
                code = self._shell.transform_cell(source)
                if code.split() == str(cell).split():
                    whole = compile(ast.parse(code), self._shell.compile.cache(code), "exec")
                    for part in _definitions(whole):
                        if (part.co_name, part.co_firstlineno) == (name, line):
                            return _without_its_body(part)
        raise AttributeError("__wrapped__")

    def _begin(self, part: str, is_alone: bool) -> None:
        self._part, self._is_alone = part, is_alone
        self._uses: set[str] = set()
        self._has_changes = False
        self._failure = None

    def _share(self) -> None:
        """Give the student's code the variables and settings that it would see in a notebook."""
        unshared, self._names.unshared = self._names.unshared, {}
        if self._is_alone:
            return
        if values := {name: value for name, value in unshared.items() if self._is_shared(value)}:
            super().ask("assign", values)
        if self._errors != np.geterr():
            self._errors = np.geterr()
            super().ask("seterr", self._errors)

    def _is_shared(self, value: Any) -> bool:
        """Their process defines the cells' functions and classes for itself, so none is lent."""
        objects: list[Any] = []
        plain.encode(value, objects.append)
        return all(map(is_remote, objects)) and self._part != "hidden"

    def _send_files(self, arguments: list[Any]) -> None:
        """A hidden file reaches the student's process only if a check hands over its name."""
        for name in (str(a) for a in arguments if type(a) is str or issubclass(type(a), Path)):
            with suppress(OSError, ValueError):
                if Path(name).name in self._files:
                    super().ask("store", name, Path(name).read_bytes())


def _definitions(code: CodeType) -> Iterator[CodeType]:
    for part in code.co_consts:
        if type(part) is CodeType:
            yield part
            yield from _definitions(part)


def _without_its_body(code: CodeType) -> FunctionType:
    """Keep the place and the parameters. A check that calls it must run no student's code here."""
    kept = ["name", "filename", "firstlineno", "argcount", "posonlyargcount", "kwonlyargcount"]
    outline = {f"co_{name}": getattr(code, f"co_{name}") for name in kept}
    empty, starred = withheld.__code__, inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    outline["co_flags"] = empty.co_flags & ~starred | code.co_flags & starred
    names = code.co_varnames
    return FunctionType(empty.replace(co_varnames=names, co_nlocals=len(names), **outline), {})
