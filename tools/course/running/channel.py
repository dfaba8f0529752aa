"""Messages between the grader and a sandboxed process. They are JSON, and never pickles."""

import json
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

LARGEST = 200 * 2**20
_HEADER = struct.Struct("!?I")


@dataclass(frozen=True)
class Frame:
    """A frame `for_peer` goes from one sandbox to another, and the grader passes it on unread."""

    for_peer: bool
    content: bytes

    @classmethod
    def of(cls, message: dict[str, Any], for_peer: bool = False) -> "Frame":
        return cls(for_peer, json.dumps(message).encode())

    def message(self) -> dict[str, Any]:
        return dict(json.loads(self.content))


@dataclass(frozen=True)
class Channel:
    reader: BinaryIO
    writer: BinaryIO

    def send(self, frame: Frame) -> None:
        self.writer.write(_HEADER.pack(frame.for_peer, len(frame.content)) + frame.content)
        self.writer.flush()

    def receive(self) -> Frame:
        for_peer, size = _HEADER.unpack(self._read(_HEADER.size))
        if size > LARGEST:
            raise EOFError("the message is too long")
        return Frame(for_peer, self._read(size))

    def _read(self, size: int) -> bytes:
        if len(content := self.reader.read(size)) < size:
            raise EOFError("the other side has gone")
        return content
