"""Serve the marking pages to this computer alone, at an address that others cannot guess."""

import getpass
import json
import os
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from markupsafe import escape

from tools.course import CourseError
from tools.course.commands import update
from tools.course.marks import sheets
from tools.course.marks.given import Marks
from tools.course.pages import marking
from tools.course.store import tables
from tools.course.store.folder import Course

_SCRIPT = Path(marking.__file__).with_name("templates") / "marking.js"


class MarkingServer(ThreadingHTTPServer):
    """It comes back at the same address, so that a page which was left open can still save."""

    allow_reuse_address = os.name != "nt"  # there it would let two servers share a port

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        path = course.root / f".marking-{assignment}-{getpass.getuser()}.json"
        path.touch(mode=0o600)
        last = tables.read_json(path) if path.stat().st_size else {}
        self.secret = str(last.get("secret") or secrets.token_hex(16))
        try:
            super().__init__(("127.0.0.1", last.get("port", 0)), _Handler)
        except OSError:  # another program has the port, and may have been sent the secret
            self.secret = secrets.token_hex(16)
            super().__init__(("127.0.0.1", 0), _Handler)
        tables.write_json(path, {"port": self.server_port, "secret": self.secret})

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        if (path := self._path()) is None:
            return None
        if path == [_SCRIPT.name]:
            return self._send("text/javascript", _SCRIPT.read_bytes())
        try:
            with self.server.course.lock:
                page = self._page(path)
        except marking.NoSuchPage:
            return self.send_error(HTTPStatus.NOT_FOUND)
        except (CourseError, OSError) as error:
            page = f"<!doctype html><pre>{escape(error)}</pre>".encode()
        return self._send("text/html", page)

    def do_POST(self) -> None:
        if not (path := self._path()):
            return
        edits = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        reply: dict[str, Any] = {}
        try:
            with self.server.course.lock:
                reply["students"] = marking.save(self._marks(), path[0], edits)
                update.export(self.server.course)
        except (CourseError, OSError) as error:
            reply["warning"] = f"grades.csv is behind. {error}" if reply else str(error)
        self._send("application/json", json.dumps(reply).encode())

    def log_message(self, format: str, *args: object) -> None:
        """A line for each request would bury the address, and repeat its secret."""

    def _path(self) -> list[str] | None:
        secret, *path = urlsplit(self.path).path.strip("/").split("/")
        if secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            return path
        self.send_error(HTTPStatus.FORBIDDEN, "Use the address that `mark` printed")
        return None

    def _marks(self) -> Marks:
        sheets.read(given := Marks(self.server.course, self.server.assignment))
        return given

    def _page(self, path: list[str]) -> bytes:
        match path:
            case []:
                return marking.questions(self._marks())
            case [part]:
                return marking.question(self._marks(), part)
            case [_, student]:
                return marking.notebook(self._marks(), student)
        raise marking.NoSuchPage

    def _send(self, kind: str, content: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)
