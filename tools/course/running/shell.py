"""IPython without a kernel. It runs cells, and gathers their outputs in a notebook's form."""

import base64
import io
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tools import ROOT
from tools.course.running.peer import message_of

_LONGEST_TEXT = 100_000  # characters, for each cell
_MOST_DISPLAYS = 200
_CUT = "\n[The rest of this cell's output is left out.]\n"


class Outputs(io.TextIOBase):
    """One cell's outputs. It also stands in for both standard streams."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.take()

    def take(self) -> list[dict[str, Any]]:
        taken = getattr(self, "items", [])
        self.items: list[dict[str, Any]] = []
        self.room = _LONGEST_TEXT
        return taken

    def write(self, text: str) -> int:
        if self.room > 0 and text:
            if not self.items or "text" not in self.items[-1]:
                self.items.append({"text": ""})
            self.items[-1]["text"] += text[: self.room]
            self.room -= len(text)
            if self.room <= 0:
                self.items[-1]["text"] += _CUT
        return len(text)

    def show(self, bundle: dict[str, Any]) -> None:
        if len(self.items) >= _MOST_DISPLAYS:
            self.write(" " * self.room)
            return
        data = {kind: value for kind, value in bundle.items() if isinstance(value, str)}
        for kind, value in bundle.items():
            if isinstance(value, bytes):
                data[kind] = base64.b64encode(value).decode()
        self.items.append({"data": data})

    def fail(self, error: BaseException) -> None:
        report = traceback.TracebackException.from_exception(error)
        ours = str(ROOT / "tools"), sys.modules["IPython"].__path__[0]
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        text = "".join(report.format())[-_LONGEST_TEXT:]
        self.items.append({"error": [type(error).__name__, message_of(error)[:1000], text]})


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *unused: Any, **also_unused: Any) -> None:
        Shell.outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        Shell.outputs.take()


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        """A page shows no prompts."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.outputs.show(format_dict)


class Shell(InteractiveShell):
    outputs = Outputs()

    def showtraceback(self, *unused: Any, **also_unused: Any) -> None:
        if error := sys.exception():
            self.outputs.fail(error)

    showsyntaxerror = showindentationerror = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, cmd: str) -> None:
        print("Shell commands are not run in grading.")

    def getoutput(self, cmd: str, *unused: Any, **also_unused: Any) -> list[str]:
        self.system(cmd)
        return []

    def ask_exit(self) -> None:
        """The other cells still count."""

    def _tee(self, channel: str) -> AbstractContextManager[None]:  # type: ignore[override]
        """IPython would keep a copy of all that an endless loop prints."""
        return nullcontext()


def start() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config,
        display_pub_class=_Publisher,
        displayhook_class=_Hook,
        separate_out="",
        separate_out2="",
    )
    shell.enable_matplotlib()
    return shell
