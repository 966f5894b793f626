"""Puts a WSGI app on a2wsgi, which by itself neither measures a chunked body nor notices that a caller has left."""

import asyncio
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from a2wsgi import WSGIMiddleware

from .app_server import Asgi, Message, Receive, Send

Environ = dict[str, Any]
Wsgi = Callable[[Environ, Callable[..., object]], Iterable[bytes]]

# Threads are made as they are needed, and the gateway limits the calls that an instance has.
MAX_THREADS = 10_000
MAX_BYTES_IN_MEMORY = 1024 * 1024
EXCHANGE_KEY = "tenantry.exchange"


class Exchange:
    """One request's messages. It listens all the time, since uvicorn takes an answer that nobody reads in silence."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self.is_over = False
        self.failure: Exception | None = None
        self._receive = receive
        self._send = send
        self._received: asyncio.Queue[Message] = asyncio.Queue(1)

    async def listen(self) -> None:
        while not self.is_over:
            message = await self._receive()
            self.is_over |= message["type"] == "http.disconnect"
            await self._received.put(message)

    async def receive(self) -> Message:
        if not (self.is_over and self._received.empty()):
            message = await self._received.get()
            if message["type"] == "http.request":
                return message
        # Or half an upload would pass for a whole one.
        raise ConnectionResetError("The caller left before it had sent the whole body.")

    async def send(self, message: Message) -> None:
        # If this raised, the app's thread would wait for ever to hand over its next piece.
        try:
            if not self.failure:
                await self._send(message)
        except Exception as error:
            self.is_over, self.failure = True, error


def as_asgi(app: Wsgi) -> Asgi:
    # Werkzeug reads a body to its end. Django, like WSGI itself, takes one of no stated length to be empty.
    needs_length = "werkzeug" not in sys.modules or "django" in sys.modules

    def run(environ: Environ, start_response: Callable[..., object]) -> Iterator[bytes]:
        scope = environ["asgi.scope"]
        exchange = scope[EXCHANGE_KEY]
        # The scope's path has lost the bytes that are not UTF-8.
        path = unquote(scope["raw_path"].decode("latin-1"), "latin-1")
        environ["PATH_INFO"] = path.removeprefix(scope["root_path"].encode().decode("latin-1"))
        environ["wsgi.errors"] = sys.stderr
        with contextlib.ExitStack() as stack:
            if environ.pop("HTTP_TRANSFER_ENCODING", None):
                environ["wsgi.input_terminated"] = True
                if needs_length:
                    copy = stack.enter_context(tempfile.SpooledTemporaryFile(MAX_BYTES_IN_MEMORY))
                    shutil.copyfileobj(environ["wsgi.input"], copy)
                    environ.update({"CONTENT_LENGTH": str(copy.tell()), "wsgi.input": copy})
                    copy.seek(0)
            body = app(environ, start_response)
            stack.callback(getattr(body, "close", lambda: None))
            for piece in body:
                if exchange.is_over:
                    return
                yield piece

    adapter = WSGIMiddleware(run, workers=MAX_THREADS)

    async def adapted(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await adapter(scope, receive, send)
            return
        exchange = scope[EXCHANGE_KEY] = Exchange(receive, send)
        listening = asyncio.create_task(exchange.listen())
        try:
            await adapter(scope, exchange.receive, exchange.send)
        finally:
            listening.cancel()
        if exchange.failure:
            raise exchange.failure

    return adapted
