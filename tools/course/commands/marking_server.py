"""Serve the marking pages to this computer alone, at an address that others cannot guess."""

import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from markupsafe import escape

from tools.course import CourseError
from tools.course.commands import update
from tools.course.marks import sheets
from tools.course.marks.given import Marks
from tools.course.pages import marking
from tools.course.store.folder import Course


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, course: Course, assignment: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.course, self.assignment, self.secret = course, assignment, secrets.token_hex(16)

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._respond(is_saving=False)

    def do_POST(self) -> None:
        self._respond(is_saving=True)

    def log_message(self, format: str, *args: object) -> None:
        """A line for each request would bury the address, and repeat its secret."""

    def _respond(self, is_saving: bool) -> None:
        secret, *path = urlsplit(self.path).path.strip("/").split("/")
        if not secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            return self.send_error(HTTPStatus.FORBIDDEN, "Use the address that `mark` printed")
        try:
            with self.server.course.lock:
                page = self._save(*path[:1]) if is_saving and path else self._show(path)
        except LookupError:
            return self.send_error(HTTPStatus.NOT_FOUND)
        except CourseError as error:
            page = f"<!doctype html><pre>{escape(error)}</pre>".encode()
        self.send_response(HTTPStatus.OK if page else HTTPStatus.SEE_OTHER)
        if not page:  # so that reloading does not send the form again
            self.send_header("Location", "?saved")
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(page)

    def _show(self, path: list[str]) -> bytes:
        where = self.server.course, self.server.assignment
        match path:
            case []:
                return marking.questions(*where)
            case [part]:
                return marking.question(*where, part, saved=self.path.endswith("?saved"))
        return marking.notebook(*where, path[1])

    def _save(self, part: str) -> bytes:
        where = self.server.course, self.server.assignment, part
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        typed = dict(parse_qsl(body, keep_blank_values=True))
        try:
            marking.save(*where, typed)
        except CourseError as error:
            return marking.question(*where, typed, str(error))
        try:
            sheets.write(Marks(self.server.course, self.server.assignment))
            update.export(self.server.course)
        except CourseError as error:
            raise CourseError(f"Your marks are saved, but grades.csv is behind.\n{error}") from None
        return b""
