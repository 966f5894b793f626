"""The Python function host: starts empty, is specialized to one function, and then serves it."""

import contextlib
import importlib
import os
import signal
import socket
import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue

from tenantry_host.load import App
from tenantry_host.server import Server
from tenantry_host.sibling_calls import mark_sibling_calls
from tenantry_host.specialization import Specialization
from tenantry_host.tagged_output import tag_output
from tenantry_host.termination import Termination

RUNTIME_PORT = 8888
READINESS_DESCRIPTOR = 3
SIGNAL_CHECK_SECONDS = 0.25
# Imported while the host is idle, so that they delay neither its start nor a function's.
OFTEN_NEEDED = ("typing", "logging", "tenantry_host.request_body")


def listen(socket_path: str | None) -> socket.socket:
    if socket_path:
        return socket.create_server(socket_path, family=socket.AF_UNIX, backlog=socket.SOMAXCONN)
    dual = socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if dual else socket.AF_INET
    listener = socket.create_server(("", RUNTIME_PORT), family=family, dualstack_ipv6=dual, backlog=socket.SOMAXCONN)
    # Connections inherit it. asyncio does not set it on those of a socket that it did not make.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def signal_readiness() -> None:
    # When started by hand, nobody is waiting for the signal.
    with contextlib.suppress(OSError):
        os.write(READINESS_DESCRIPTOR, b"\n")
        os.close(READINESS_DESCRIPTOR)


def run_jobs(jobs: SimpleQueue[Callable[[], None] | None]) -> None:
    """Until None is queued. A signal does not always interrupt a wait, and its handler runs only between waits."""
    often_needed = list(OFTEN_NEEDED)
    while True:
        try:
            job = jobs.get(timeout=SIGNAL_CHECK_SECONDS)
        except Empty:
            while often_needed:
                importlib.import_module(often_needed.pop())
            continue
        if job is None:
            return
        often_needed.clear()
        job()


def main() -> None:
    tag_output()
    mark_sibling_calls()
    # Instances may share the function's folder.
    sys.dont_write_bytecode = True

    socket_path = os.environ.pop("TENANTRY_HOST_SOCKET", None)
    jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
    termination = Termination(on_signal=lambda: jobs.put(None))
    listener = listen(socket_path)

    def serve_app(app: App, on_started: Callable[[], None]) -> None:
        def hand_over() -> None:
            server.stop_accepting()
            on_started()
            # The app's server has heard of no signal that came while the code was loading.
            if termination.was_signalled:
                signal.raise_signal(signal.SIGTERM)

        with listener.dup() as copy:
            app.serve(copy, hand_over)
        jobs.put(None)

    specialization = Specialization(jobs.put, termination.take_signal_back, serve_app)
    # A connection that was kept before an app was loaded would never reach the app's server.
    server = Server(listener, specialization.answer, keeps_connections=specialization.has_handler)
    server.start()
    if socket_path:
        signal_readiness()

    run_jobs(jobs)
    termination.call_own_handler()
    server.drain()
    termination.exit()


if __name__ == "__main__":
    main()
