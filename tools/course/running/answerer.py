"""The student's process. It runs their notebook, and answers calls to what they defined."""

import inspect
import io
import linecache
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display

from tools.course.running.channel import Channel
from tools.course.running.namespace import Namespace
from tools.course.running.peer import Peer
from tools.course.running.shell import Shell

_LONGEST_PRINT = 100_000


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _LONGEST_PRINT else len(text)


@contextmanager
def _brought_out(files: dict[Path, Path]) -> Iterator[None]:
    for path, hidden in files.items():
        with suppress(OSError):
            hidden.replace(path)
    yield
    for path, hidden in files.items():
        with suppress(OSError):
            path.replace(hidden)


class Answerer(Peer):
    def __init__(self, channel: Channel, shell: Shell) -> None:
        self._shell, self._lecturers = shell, Namespace(shell)
        self._side_effects: dict[str, Any] = {}
        self._put_away: dict[Path, Path] = {}
        super().__init__(channel, self._lecturers)

    def put_away(self, names: list[str]) -> dict[str, Any]:
        """Hide files from a cell that reads every `*.csv`. A search would still find them."""
        paths = [Path(name).absolute() for name in names]
        self._put_away = {path: path.replace(path.with_name(f".{path.name}~")) for path in paths}
        return {}

    def run(
        self, source: str, is_lecturers: bool, answered: list[str], is_hidden: bool
    ) -> dict[str, Any]:
        self._shell.outputs.take()
        if is_lecturers:
            with _brought_out(self._put_away if is_hidden else {}):
                self._run_lecturers(source)
        elif source:
            self._shell.run_cell(source, store_history=True)
        self._lecturers.give_up(answered)
        return {"outputs": self._shell.outputs.take()}

    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        match operation, arguments:
            case "find", [name]:
                return self._shell.user_ns[name]
            case "assign", [values]:
                for name, value in values.items():
                    self._lecturers[name] = value
            case "store", [name, content]:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)
            case "locate", [function]:
                code = inspect.unwrap(function).__code__
                cell = "".join(linecache.getlines(code.co_filename))
                return cell, code.co_name, code.co_firstlineno
            case "seterr", [settings]:
                np.seterr(**settings)
            case _:
                return self._observed(operation, arguments, keywords)
        return None

    def reply_to(self, request: dict[str, Any]) -> dict[str, Any]:
        reply = super().reply_to(request)
        side_effects, self._side_effects = self._side_effects, {}
        return reply | side_effects

    def _observed(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """A check may look at what a function prints, or at its warnings."""
        perform, printed = super().perform, _Printed()
        with redirect_stdout(printed), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            try:
                return self._lecturers.forgiving(lambda: perform(operation, arguments, keywords))
            finally:
                warned = [(each.category.__name__, str(each.message)) for each in caught]
                self._side_effects = {"printed": printed.getvalue(), "warned": warned}

    def _run_lecturers(self, source: str) -> None:
        try:
            value = self._lecturers.forgiving(lambda: self._lecturers.execute(source))
            if value is not None:
                display(value)
        except BaseException as error:  # the time limit comes as Ctrl-C
            self._shell.outputs.fail(error)
        self._shell.events.trigger("post_execute")  # which shows the figures
