"""A thread for each connection. The gateway owns every deadline, and closes what it no longer wants."""

import contextlib
import socket
import threading
import time
from collections.abc import Iterator

from .connection import Connection
from .messages import Call, failure_response, log_error
from .tagged_output import CallScope

ACCEPT_RETRY_SECONDS = 0.1


class Server:
    def __init__(self, listener: socket.socket, call: Call) -> None:
        self._listener = listener
        self._call = call
        self._calls_in_flight = 0
        self._call_ended = threading.Condition()
        self._draining = False

    def start(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()

    def drain(self) -> None:
        """Stops accepting connections, and returns once no call is in flight."""
        self._draining = True
        # On Linux, closing alone does not interrupt accept(). Elsewhere, shutting a listener down is an error.
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        with self._call_ended:
            self._call_ended.wait_for(lambda: self._calls_in_flight == 0)

    def _accept(self) -> None:
        while not self._draining:
            try:
                threading.Thread(target=self._serve, args=self._listener.accept(), daemon=True).start()
            except (OSError, RuntimeError) as error:
                # Out of descriptors or threads, perhaps only for now.
                if not self._draining:
                    log_error("A connection could not be accepted", error)
                    time.sleep(ACCEPT_RETRY_SECONDS)

    def _serve(self, stream: socket.socket, address: tuple[str, int] | str) -> None:
        is_tcp = stream.family != socket.AF_UNIX
        connection = Connection(stream, peer=address[0] if is_tcp else None)
        with contextlib.closing(connection), contextlib.suppress(OSError):
            # The function may have set a default timeout for its own sockets.
            stream.settimeout(None)
            if is_tcp:
                stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while connection.await_request():
                with self._in_flight():
                    self._exchange(connection)

    def _exchange(self, connection: Connection) -> None:
        scope = CallScope()
        try:
            request = connection.read_request()
            scope.begin(request.headers.get("x-request-id", ""))
            response = self._call(request)
            connection.keep_alive &= not self._draining
            connection.send(response)
        # Even sys.exit() ends only its own call.
        except BaseException as error:
            if not connection.is_answering:
                connection.send(failure_response(error))
                return
            # Too late for a status. A broken connection at least keeps half a body from passing as whole.
            connection.keep_alive = False
            if not isinstance(error, BrokenPipeError | ConnectionResetError):
                log_error("The function failed", error)
        finally:
            scope.end()

    @contextlib.contextmanager
    def _in_flight(self) -> Iterator[None]:
        with self._call_ended:
            self._calls_in_flight += 1
        try:
            yield
        finally:
            with self._call_ended:
                self._calls_in_flight -= 1
                self._call_ended.notify()
