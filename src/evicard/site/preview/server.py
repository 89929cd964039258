"""An HTTP server for this machine only. It reads no files: each request waits in a queue until the caller answers."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from queue import SimpleQueue
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple
from urllib.parse import unquote

from evicard.base.findings import UsageError

_LOOPBACK = "127.0.0.1"
_HOSTS = (_LOOPBACK, "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Without it, any site could include a card or a page of cards as an image or a script.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "DENY",
}


class Reply(NamedTuple):
    body: bytes
    type: str = "text/plain; charset=utf-8"
    status: int = 200
    policy: str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"
    """The default keeps an SVG inert even when it is opened by itself."""


NOT_FOUND = Reply(b"The preview has nothing at this address.\n", status=404)


class Request(NamedTuple):
    name: str
    """The path, without its first slash."""
    reply: "Future[Reply]"


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows the option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.requests: SimpleQueue[Request] = SimpleQueue()
        self.url = f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignores a dropped connection, which every reload of the page causes."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        reply = self._reply()
        self.send_response(reply.status)
        own = {"Content-Type": reply.type, "Content-Length": len(reply.body), "Content-Security-Policy": reply.policy}
        for key, value in (own | _HEADERS).items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(reply.body)

    do_HEAD = do_GET

    def _reply(self) -> Reply:
        # Guards against DNS rebinding: a site that points its own name at 127.0.0.1 still sends that name as the Host.
        # Any port is accepted, because an SSH tunnel may use another one.
        host, _, port = ",".join(self.headers.get_all("Host", ())).lower().partition(":")
        if host not in _HOSTS or not (port or "80").isdecimal():
            return Reply(f"The preview answers only at {self.server.url}\n".encode(), status=403)
        request = Request(unquote(self.path.partition("?")[0]).removeprefix("/"), Future())
        self.server.requests.put(request)
        return request.reply.result()

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, because the page polls several times a second."""


@contextmanager
def listening(*ports: int) -> Iterator[Server]:
    """Runs a server on the first of these ports that is free."""
    for port in ports:
        try:
            server = Server(port)
            break
        except OSError as error:
            reason = error.strerror
    else:
        raise UsageError("usage", f"cannot listen on port {port}: {reason}", fix="--port 0 picks a free one")
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
