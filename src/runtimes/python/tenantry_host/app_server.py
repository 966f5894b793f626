"""Runs an app on uvicorn, with what the router says of each request in its scope."""

import asyncio
import functools
import importlib.util
import logging
import logging.config
import re
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

import uvicorn

from .messages import ALREADY_SPECIALIZED, SPECIALIZE_PATHS, LoadError
from .tagged_output import CallScope
from .traces import log_error

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Asgi = Callable[[Message, Receive, Send], Awaitable[None]]

# The gateway closes the connections that it no longer wants. One that closed here could lose it a call.
KEEP_ALIVE_SECONDS = 365 * 24 * 3600
SERVER_SOURCE = re.compile(r"/(uvicorn|websockets)/")
PORT = re.compile(r"(.*):(\d+)", re.ASCII)


def serve(app: Asgi, listener: socket.socket, on_started: Callable[[], None]) -> None:
    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                on_started()

    routed = RoutedApp(app)
    config = uvicorn.Config(
        routed,
        interface="asgi3",
        ws=websocket_implementation(),
        workers=1,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
        backlog=socket.SOMAXCONN,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
    )
    server = Server(config)
    try:
        server.run([listener])
    except SystemExit:
        # How some versions of uvicorn report a failed start.
        if not routed.start_failure:
            raise
    if not server.started:
        raise routed.start_failure or LoadError("The instance was stopped while the app was starting.")


class RoutedApp:
    def __init__(self, app: Asgi) -> None:
        self.start_failure: BaseException | None = None
        self._app = app
        # FastAPI would put the prefix that it had at home in place of the one that it has here.
        if isinstance(getattr(app, "root_path", None), str) and hasattr(app, "openapi_url"):
            app.root_path = ""
        # Before 0.33, Starlette routes on the whole path, and puts the prefix before it for links.
        starlette = getattr(sys.modules.get("starlette"), "__version__", "1.0")
        self._path_has_prefix = [int(part) for part in re.findall(r"\d+", starlette)[:2]] >= [0, 33]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(scope, receive, send)
        if scope["path"] in SPECIALIZE_PATHS and scope.get("method") == "POST":
            await send({"type": "http.response.start", "status": ALREADY_SPECIALIZED.status})
            return await send({"type": "http.response.body", "body": ALREADY_SPECIALIZED.body})

        headers = dict(scope["headers"])
        call = CallScope()
        call.begin(*(headers.get(name, b"").decode("latin-1") for name in (b"x-request-id", b"x-fission-call")))
        # Not before, as the server logs a failure once the app has returned.
        asyncio.current_task().add_done_callback(lambda _task: call.end())

        is_secure = headers.get(b"x-forwarded-proto") == b"https"
        if is_secure:
            scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        scope["server"] = server_address(headers.get(b"host", b"localhost"), is_secure)
        if address := headers.get(b"x-real-ip"):
            scope["client"] = (address.decode("latin-1"), 0)
        if prefix := headers.get(b"x-forwarded-prefix"):
            scope["root_path"] = unquote(prefix.decode("latin-1"))
            if self._path_has_prefix:
                scope["path"] = scope["root_path"] + scope["path"]
                scope["raw_path"] = prefix + scope["raw_path"]
        await self._app(scope, receive, send)
        return None

    async def _live(self, scope: Message, receive: Receive, send: Send) -> None:
        """Keeps the cause of a failed start, which uvicorn would only log."""

        async def note_failure(message: Message) -> None:
            if message["type"] == "lifespan.startup.failed":
                cause = message.get("message", "").strip().rpartition("\n")[2]
                self.start_failure = LoadError(f"The app failed to start. {cause}".strip())
                message = {"type": message["type"]}
            await send(message)

        try:
            await self._app(scope, receive, note_failure)
        except BaseException as error:
            # Unless the app has said that it failed, an exception only means that it knows no lifespan.
            if self.start_failure:
                self.start_failure = error
            raise


@functools.lru_cache(maxsize=16)
def server_address(host: bytes, is_secure: bool) -> tuple[str, int]:
    name = host.decode("latin-1")
    with_port = PORT.fullmatch(name)
    return (with_port[1], int(with_port[2])) if with_port else (name, 443 if is_secure else 80)


def websocket_implementation() -> str:
    """A project may have a `websockets` that is too old for the uvicorn that the build brought."""
    try:
        import uvicorn.protocols.websockets.auto  # noqa: F401
    except ImportError:
        return "wsproto" if importlib.util.find_spec("wsproto") else "none"
    return "auto"


def configure_logging() -> None:
    """Apps write to uvicorn's loggers too, so those are set up as usual, and only uvicorn's own chatter is dropped."""
    logging.config.dictConfig(uvicorn.config.LOGGING_CONFIG)
    logging.getLogger("uvicorn.error").addFilter(is_worth_logging)


def is_worth_logging(record: logging.LogRecord) -> bool:
    if not SERVER_SOURCE.search(record.pathname):
        return True
    if record.exc_info and record.levelno >= logging.ERROR:
        log_error("The app failed", record.exc_info[1])
        return False
    return record.levelno >= logging.WARNING
