"""Runs a handler inside a Flask request, with whichever Flask the function imports."""

import io
import logging
import sys
from pathlib import Path
from urllib.parse import unquote

from .envelope import is_envelope, open_envelope
from .handler import Invoke
from .messages import Call, Request, Response

REQUEST_KEY = "tenantry.request"


def create_flask_call(invoke: Invoke, root: Path) -> Call:
    import flask

    app = flask.Flask("function", root_path=str(root), static_folder=None)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    app.logger.setLevel(logging.DEBUG)

    # Answering before any route is sought gives the handler every path and method.
    @app.before_request
    def answer() -> flask.Response:
        result = invoke(flask.request.environ[REQUEST_KEY])
        if is_envelope(result):
            status, headers, body = open_envelope(result)
            result = body, status, headers
        return app.make_response(result)

    def call(request: Request) -> Response:
        head = []
        body = app(create_environ(request), lambda status, headers, _error=None: head.extend((status, headers)))
        status, headers = head
        # A body of known length leaves in one write, unless it is a file, which may be large.
        names = {name.lower() for name, _ in headers}
        if "content-length" in names and "content-disposition" not in names:
            pieces, body = body, b"".join(body)
            if hasattr(pieces, "close"):
                pieces.close()
        return Response(int(status.partition(" ")[0]), headers, body)

    return call


def create_environ(request: Request) -> dict[str, object]:
    environ: dict[str, object] = {
        f"HTTP_{name.upper().replace('-', '_')}": value
        # Names with underscores go first, so that none can pass for a header that the gateway set.
        for name, value in sorted(request.headers.items(), key=lambda header: "_" not in header[0])
        if name not in ("content-length", "content-type", "transfer-encoding")
    }
    return environ | {
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(request.path, "latin-1"),
        "QUERY_STRING": request.query,
        "CONTENT_TYPE": request.headers.get("content-type", ""),
        "CONTENT_LENGTH": str(len(request.body)),
        "REMOTE_ADDR": request.peer or "127.0.0.1",
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "SERVER_PROTOCOL": "HTTP/1.1",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(request.body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
        REQUEST_KEY: request,
    }
