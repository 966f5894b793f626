"""A thread for each connection. The gateway owns every deadline, and closes what it no longer wants."""

import contextlib
import os
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator

from .connection import Connection
from .messages import Call, failure_response
from .tagged_output import CallScope
from .traces import log_error

ACCEPT_RETRY_SECONDS = 0.1


class Server:
    def __init__(self, listener: socket.socket, call: Call, keeps_connections: Callable[[], bool]) -> None:
        self._listener = listener
        self._call = call
        self._keeps_connections = keeps_connections
        self._calls_in_flight = 0
        self._call_ended = threading.Condition()
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._stop_reader, self._stop_writer = os.pipe()
        self._stopped = False

    def start(self) -> None:
        self._listener.setblocking(False)
        self._accepting.start()

    def stop_accepting(self) -> None:
        """Another server that has a copy of the listener gets all the connections from now on."""
        self._stopped = True
        os.write(self._stop_writer, b"\n")
        self._accepting.join()
        self._listener.close()

    def drain(self) -> None:
        """Refuses new connections, and returns once no call is in flight."""
        # A forked process may have a copy of the listener. Outside Linux, shutting one down is an error.
        self._stopped = True
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self.stop_accepting()
        with self._call_ended:
            self._call_ended.wait_for(lambda: self._calls_in_flight == 0)

    def _accept(self) -> None:
        while not self._stopped:
            select.select([self._listener, self._stop_reader], [], [])
            try:
                if not self._stopped:
                    threading.Thread(target=self._serve, args=self._listener.accept(), daemon=True).start()
            except BlockingIOError:
                # The caller has left, or an app's server was quicker.
                pass
            except (OSError, RuntimeError) as error:
                # Out of descriptors or threads, perhaps only for now.
                if not self._stopped:
                    log_error("A connection could not be accepted", error)
                    time.sleep(ACCEPT_RETRY_SECONDS)

    def _serve(self, stream: socket.socket, address: tuple[str, int] | str) -> None:
        connection = Connection(stream, peer=None if stream.family == socket.AF_UNIX else address[0])
        with contextlib.closing(connection), contextlib.suppress(OSError):
            # The function may have set a default timeout for its own sockets.
            stream.settimeout(None)
            while connection.await_request():
                with self._in_flight():
                    self._exchange(connection)

    def _exchange(self, connection: Connection) -> None:
        scope = CallScope()
        try:
            request = connection.read_request()
            scope.begin(request.headers.get("x-request-id", ""), request.headers.get("x-fission-call", ""))
            response = self._call(request)
            connection.keep_alive &= self._keeps_connections() and not self._stopped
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
