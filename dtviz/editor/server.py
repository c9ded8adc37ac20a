"""The editor's page, served to this machine alone."""

import json
from contextvars import copy_context
from hmac import compare_digest
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_urlsafe
from socketserver import TCPServer
from threading import Lock
from typing import Any
from urllib.parse import parse_qs

from markupsafe import Markup

from dtviz.bundled import template_path
from dtviz.editor.session import Session
from dtviz.errors import OptionError
from dtviz.export.templating import fill
from dtviz.options import option_text

_LOOPBACK = "127.0.0.1"
_LONGEST_MESSAGE = 10_000_000


class EditorServer(ThreadingHTTPServer):
    """Serves one session at `url`, which holds a random token. Port 0 takes any that is free."""

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session, self.token = session, token_urlsafe(24)
        # Each request has a thread of its own, in which messages must still name options as flags.
        self._context, self._turn = copy_context(), Lock()
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            raise OptionError(f"Cannot listen on port {port}: {error}. Give another {option_text('port')}.") from None

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer would also look up the host's name, which can take seconds

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        self.reply_to({"action": "open"})  # the first page's counting is done while the browser starts
        super().serve_forever(poll_interval)

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/?token={self.token}"

    def reply_to(self, message: dict[str, Any]) -> dict[str, Any]:
        with self._turn:
            return self._context.run(self.session.reply_to, message)

    def server_close(self) -> None:
        with self._turn:  # a step that is being saved finishes first
            super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: EditorServer

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if self._admits("/", path, parse_qs(query).get("token", [""])[0]):
            session, nonce = self.server.session, token_urlsafe(16)
            values = {
                "lang": session.words.lang,
                "title": session.name,
                "nonce": nonce,
                "script": Markup(session.script()),
            }
            self._send(fill(template_path("editor", "page.html").read_text("utf-8"), values), "text/html", nonce)

    def do_POST(self) -> None:
        if not self._admits("/message", self.path, self.headers.get("Authorization", "").removeprefix("token ")):
            return
        try:
            length = int(self.headers.get("Content-Length", ""))
            message = json.loads(self.rfile.read(length)) if 0 < length <= _LONGEST_MESSAGE else None
        except (ValueError, RecursionError):
            message = None
        if isinstance(message, dict):
            self._send(json.dumps(self.server.reply_to(message), allow_nan=False), "application/json")
        else:
            self.send_error(HTTPStatus.BAD_REQUEST)

    def _admits(self, known_path: str, path: str, token: str) -> bool:
        """Refuses what Jupyter does: a Host that is not local, against DNS rebinding; another site's page; no token."""
        host = self.headers.get("Host", "")
        is_local = host.lower().partition(":")[0] in (_LOOPBACK, "localhost")
        is_own_page = self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not (is_local and is_own_page and compare_digest(token.encode(), self.server.token.encode())):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that dtviz edit printed")
        elif path != known_path:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            return True
        return False

    def _send(self, text: str, kind: str, nonce: str = "") -> None:
        content = text.encode("utf-8", "replace")
        policy = "default-src 'none'; frame-ancestors 'none'"
        if nonce:
            policy += f"; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; connect-src 'self'"
            policy += "; font-src data:; img-src data:"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Says nothing, since a request's line holds the token."""
