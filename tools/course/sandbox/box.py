"""The grader's end of one sandboxed process."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from tools.course.running.channel import Channel, Frame
from tools.course.sandbox.limits import Limits

TIME = "time"
_LOOK_EVERY = 0.05
_GRACE = 2  # seconds in which to obey Ctrl-C


class Lost(Exception):
    """The process has ended. The message names the limit that it passed, if it passed one."""


class Box:
    """Nothing that the process sends is trusted, and a watchdog ends any wait for it."""

    def __init__(
        self, pid: int, channel: Channel, scratch: Path, limits: Limits, data: list[int]
    ) -> None:
        self._process, self._channel = psutil.Process(pid), channel
        self._scratch, self._limits, self._data = scratch, limits, data
        self._deadline, self._may_interrupt, self._limit = float("inf"), False, ""
        self.was_interrupted = False
        self._closed = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()

    @contextmanager
    def within(self, seconds: float, may_interrupt: bool = False) -> Iterator[None]:
        """An interrupted process keeps its variables. Otherwise it is killed when time is up."""
        self.was_interrupted, self._may_interrupt = False, may_interrupt and os.name != "nt"
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = float("inf")
        self._look()  # so that the blame falls on the right cell
        if self._limit:
            raise Lost(self._limit)

    def order(self, do: str, peer: "Box | None" = None, /, **details: Any) -> dict[str, Any]:
        """Return the reply. Until it comes, pass the process's calls to `peer` and back."""
        frame = self._exchange(Frame.of({"do": do, **details}))
        while frame.for_peer:
            if not peer:
                raise Lost("")
            frame = self._exchange(Frame(True, peer._exchange(frame).content))
        return self._read(frame)

    def greeting(self) -> dict[str, Any]:
        return self._read(self._exchange(None))

    def close(self) -> None:
        self._closed.set()
        self._watchdog.join()
        self.kill()
        for pipe in (self._channel.reader, self._channel.writer):
            with suppress(OSError):
                pipe.close()

    def kill(self, limit: str = "") -> None:
        self._limit = self._limit or limit
        with suppress(psutil.Error):
            self._process.kill()

    def _exchange(self, frame: Frame | None) -> Frame:
        try:
            if frame:
                self._channel.send(frame)
            return self._channel.receive()
        except (OSError, EOFError):
            raise Lost(self._limit or (TIME if self.was_interrupted else "")) from None

    @staticmethod
    def _read(frame: Frame) -> dict[str, Any]:
        try:
            return frame.message()
        except (ValueError, TypeError, RecursionError):
            raise Lost("") from None

    def _watch(self) -> None:
        while not self._closed.wait(_LOOK_EVERY):
            self._look()
            if (overdue := time.monotonic() - self._deadline) < 0:
                continue
            if overdue > _GRACE or not self._may_interrupt:
                self.kill(TIME)
            elif not self.was_interrupted:
                self.was_interrupted = True
                with suppress(psutil.Error):
                    self._process.send_signal(signal.SIGINT)

    def _look(self) -> None:
        if limit := self._limits.exceeded(self._process, self._scratch, self._data):
            self.kill(limit)
